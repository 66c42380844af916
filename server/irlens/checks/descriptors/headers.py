"""Runs the rules on a descriptor's fields, and reports each wrong value once, where it was written."""

from collections.abc import Iterator
from functools import partial

from irlens.checks.descriptors import addendum, attribute, elem_len, rank, stride, type_code, version
from irlens.checks.descriptors.causes import Cause, Causes, route_in
from irlens.checks.descriptors.declarations import declared_of
from irlens.checks.descriptors.sightings import Complaint, Sighting, Sightings
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Span
from irlens.checks.literals import literal_span, replacement
from irlens.debuginfo.locations import Location
from irlens.engine.facts.globals import initial_descriptors, outside_functions
from irlens.engine.facts.naming import Namer
from irlens.engine.languages import language_named
from irlens.engine.unit import Unit
from irlens.ir.module import GlobalVariable
from irlens.ir.values import Instruction


def complaints(sighting: Sighting) -> list[Complaint]:
    """A wrong type code explains an element length or addendum flag that does not go with it."""
    found = [rule.judge(sighting) for rule in (version, rank, attribute)]
    wrong_type = type_code.judge(sighting)
    found += [wrong_type] if wrong_type else [elem_len.judge(sighting), addendum.judge(sighting)]
    return [complaint for complaint in found if complaint]


def check(subject: Subject, causes: Causes, bad_copies: set[Instruction]) -> Iterator[Finding]:
    """A value that is no constant where it is written was copied from one, which is reported in its place."""
    blamed = _blamed(subject, causes, bad_copies)
    at_constants = {finding.code for finding in blamed.values() if finding.span.start is not None}
    return (each for each in blamed.values() if each.span.start is not None or each.code not in at_constants)


def _blamed(subject: Subject, causes: Causes, bad_copies: set[Instruction]) -> dict[Cause, Finding]:
    blamed: dict[Cause, Finding] = {}
    for sighting, blame in Sightings(subject, causes).all(bad_copies):
        assert sighting.point is not None
        found = complaints(sighting)
        verdict = None if found else stride.judge(subject, sighting)
        if isinstance(verdict, Complaint):
            found = [verdict]
        elif verdict:
            blamed.setdefault(*verdict)
        for complaint in found:
            cause = blame(complaint.offset, complaint.size) or Cause(sighting.point.instruction)
            follows_from_type = complaint.rule in (elem_len.RULE, addendum.RULE)
            is_explained = follows_from_type and blame(subject.unit.header.type_at, 1) in blamed
            if cause not in blamed and not is_explained and cause.instruction not in bad_copies:
                blamed[cause] = _finding(complaint, subject.span(*cause), subject.source(cause.instruction))
    return blamed


def check_global(unit: Unit, variable: GlobalVariable) -> Iterator[Finding]:
    resolver, line = outside_functions(unit), unit.module.line_of(variable)
    for start, found in initial_descriptors(resolver, variable):
        declared = declared_of(resolver, found, partial(Namer, resolver, None, language_named(unit.info.language)))
        for complaint in complaints(Sighting(unit, found, declared)):
            assert variable.initializer is not None
            route = route_in(unit.layout, variable.initializer, variable.type, start + complaint.offset, complaint.size)
            span = literal_span(unit.module, line, [variable.initializer], [variable.type], (0, *(route or ())))
            owner = found.place.variable if found.place else None
            yield _finding(complaint, span, owner.declaration if owner else None)


def _finding(complaint: Complaint, span: Span, source: Location | None) -> Finding:
    rule, fixes = complaint.rule, replacement(span, complaint.field, complaint.right)
    return Finding(rule.code, rule.severity, complaint.message, span, source, complaint.related, fixes)
