"""Rules on one descriptor: its fields against each other, its storage and its declaration."""

import re
from collections.abc import Iterator

from irlens.checks.descriptors import (
    addendum,
    attribute,
    copy,
    debug_info,
    dimension,
    elem_len,
    field,
    headers,
    rank,
    stride,
    type_code,
    version,
)
from irlens.checks.descriptors.causes import Causes
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.unit import Unit
from irlens.ir.module import Function, GlobalVariable

RULES = tuple(
    rule.RULE
    for rule in (
        *(rank, type_code, elem_len, attribute, version, addendum),
        *(dimension, field, stride, copy, debug_info),
    )
)

# Every rule needs a descriptor's IR type, a version, a store to one of its fields, or a call that is given one.
_SIGN = re.compile(
    rb"i32, i8, i8, i8, i8|i32 20\d{6}|store <4 x i8>|@_FortranA(?:Alloca|Pointer|MoveAl)|CFI_|Cdesc|%struct\.anon"
)


def check_function(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    unit = analyzer.unit
    if not function.is_definition or not _may_have_descriptors(unit) or not _SIGN.search(function.text):
        return
    if questions := analyzer.facts(function).questions:
        subject = Subject(questions)
        causes, bad_copies = Causes(subject), dict(copy.check(subject))
        yield from bad_copies.values()
        yield from headers.check(subject, causes, set(bad_copies))
        yield from attribute.check_calls(subject, causes)
        for rule in (dimension, field, debug_info):
            yield from rule.check(subject)


def check_global(analyzer: Analyzer, variable: GlobalVariable) -> Iterator[Finding]:
    if _may_have_descriptors(analyzer.unit):
        yield from headers.check_global(analyzer.unit, variable)
        yield from debug_info.check_global(analyzer.unit, variable)


def check_module(analyzer: Analyzer) -> Iterator[Finding]:
    if analyzer.unit.is_fortran:
        yield from debug_info.check_module(analyzer.unit)


def _may_have_descriptors(unit: Unit) -> bool:
    """In another language, a struct with the same fields is the user's own."""
    return unit.is_fortran or unit.has_c_descriptors or unit.info.language == "other"
