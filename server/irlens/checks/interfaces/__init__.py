"""Rules that compare one unit with another: calls against definitions, and common blocks against each other."""

from irlens.checks.interfaces import call_interface, common_size, descriptor_argument, descriptor_header, type_layout
from irlens.checks.interfaces.model import Procedure, Unit
from irlens.checks.interfaces.summary import assemble, summarize, summarize_function, summarize_globals

__all__ = ["RULES", "Procedure", "Unit", "assemble", "summarize", "summarize_function", "summarize_globals"]

RULES = (descriptor_argument.RULE, call_interface.RULE, type_layout.RULE, common_size.RULE, descriptor_header.RULE)
