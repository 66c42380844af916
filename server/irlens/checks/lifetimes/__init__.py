"""Rules on whether an array or argument is there when it is used. Most of them rest on procedures' summaries."""

import re
from collections.abc import Iterator

from irlens.checks.finding import Finding
from irlens.checks.lifetimes import absent, allocated, constant, dangling, lost, unallocated
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.study import study_of
from irlens.ir.module import Function

RULES = (unallocated.RULE, allocated.RULE, dangling.RULE, absent.RULE, constant.RULE)

_C_DESCRIPTOR = re.compile(rb"CFI_|Cdesc|%struct\.anon")


def check_function(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    """What needs no summary. The rest comes from `linking`, once the callees are known."""
    unit = analyzer.unit
    is_worth_it = unit.is_fortran or (unit.has_c_descriptors and _C_DESCRIPTOR.search(function.text))
    if unit.info.language == "other":
        is_worth_it = b"i32, i8, i8, i8, i8" in function.text
    if function.is_definition and is_worth_it and (study := study_of(analyzer, function)):
        yield from lost.check(study)
