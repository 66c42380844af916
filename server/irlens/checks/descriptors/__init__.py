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
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.study import study_of
from irlens.engine.facts.headers.causes import Causes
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
    if not function.is_definition or not _may_have_descriptors(analyzer) or not _SIGN.search(function.text):
        return
    if study := study_of(analyzer, function):
        subject = Subject(study)
        causes, bad_copies = Causes(study), dict(copy.check(subject))
        yield from bad_copies.values()
        yield from headers.check(subject, causes, set(bad_copies))
        yield from attribute.check_calls(subject, causes)
        for rule in (dimension, field, debug_info):
            yield from rule.check(subject)


def check_global(analyzer: Analyzer, variable: GlobalVariable) -> Iterator[Finding]:
    if _may_have_descriptors(analyzer):
        yield from headers.check_global(analyzer, variable)
        yield from debug_info.check_global(analyzer, variable)


def check_module(analyzer: Analyzer) -> Iterator[Finding]:
    if analyzer.unit.is_fortran:
        yield from debug_info.check_module(analyzer)


def _may_have_descriptors(analyzer: Analyzer) -> bool:
    """In another language, a struct with the same fields is the user's own."""
    unit = analyzer.unit
    return unit.is_fortran or unit.has_c_descriptors or unit.info.language == "other"
