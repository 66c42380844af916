"""Rules on allocations, subscripts and shapes."""

from collections.abc import Iterator

from irlens.checks.finding import Finding
from irlens.checks.memory import allocation_size, shape_mismatch, subscript_range
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Function

RULES = (allocation_size.RULE, subscript_range.RULE, shape_mismatch.RULE)


def check_function(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    """Each rule looks at the instructions first, and asks the engine only about those that could be wrong."""
    if function.is_definition:
        yield from allocation_size.check(analyzer, function)
        yield from subscript_range.check(analyzer, function)
        yield from shape_mismatch.check(analyzer, function)
