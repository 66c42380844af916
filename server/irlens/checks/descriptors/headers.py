"""Runs the rules on a descriptor's fields, and reports each wrong value once, where it was written."""

from collections.abc import Iterator

from irlens.checks.descriptors import addendum, attribute, elem_len, rank, stride, type_code, version
from irlens.checks.descriptors.complaint import Complaint
from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Span
from irlens.checks.literals import literal_span, replacement
from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.headers.causes import Cause, Causes, route_in
from irlens.engine.facts.headers.sightings import Sighting, Sightings, initial_sightings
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
    for sighting, blame in Sightings(subject.study, causes).all(bad_copies):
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
            is_explained = follows_from_type and blame(sighting.unit.header.type_at, 1) in blamed
            if cause not in blamed and not is_explained and cause.instruction not in bad_copies:
                blamed[cause] = _finding(complaint, subject.span(*cause), subject.source(cause.instruction))
    return blamed


def check_global(analyzer: Analyzer, variable: GlobalVariable) -> Iterator[Finding]:
    module, line = analyzer.module, analyzer.module.line_of(variable)
    for start, sighting in initial_sightings(analyzer, variable):
        for complaint in complaints(sighting):
            assert variable.initializer is not None
            route = route_in(
                module.layout, variable.initializer, variable.type, start + complaint.offset, complaint.size
            )
            span = literal_span(module, line, [variable.initializer], [variable.type], (0, *(route or ())))
            owner = sighting.found.place.variable if sighting.found.place else None
            yield _finding(complaint, span, owner.declaration if owner else None)


def _finding(complaint: Complaint, span: Span, source: Location | None) -> Finding:
    rule, fixes = complaint.rule, replacement(span, complaint.field, complaint.right)
    return Finding(rule.code, rule.severity, complaint.message, span, source, complaint.related, fixes)
