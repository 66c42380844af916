"""Runs the rules that need only one module, and applies rule levels and silencing comments to any findings."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from typing import get_args

from irlens.checks import descriptors, interfaces, ir, libraries, lifetimes, memory
from irlens.checks.descriptors import dimension
from irlens.checks.finding import Finding, Rule, Severity
from irlens.checks.ir import index_range
from irlens.checks.silencing import silences
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.function import Function
from irlens.ir.module import Module
from irlens.pausing import give_way
from irlens.settings import Settings
from irlens.syntax.entities import EntityKind

RULES: dict[str, Rule] = {
    rule.code: rule for group in (descriptors, memory, lifetimes, interfaces, libraries, ir) for rule in group.RULES
}
_SEVERITIES: dict[str, Severity] = {severity: severity for severity in get_args(Severity)}
LEVELS = ("off", *_SEVERITIES)
# Strings, named constants and type-info tables: numerous, slow to parse, and never a variable.
_FLANG_TABLE = re.compile(r"@_QQcl|@_Q\w*E[CX.]")


def check_function(
    analyzer: Analyzer, function: Function, *, syntax: bool = True, is_valid: bool = False
) -> list[Finding]:
    """One definition's findings, before `select`. Without `syntax`, the IR is taken to be well formed."""
    groups = (ir, descriptors, memory, lifetimes) if syntax else (descriptors, memory, lifetimes)
    wanted = (group for group in groups if any(analyzer.settings.rules.get(rule.code) != "off" for rule in group.RULES))
    checks = (
        partial(ir.check_function, analyzer, function, is_valid)
        if group is ir
        else partial(group.check_function, analyzer, function)
        for group in wanted
    )
    findings = [finding for check in checks for finding in _guarded(analyzer, function.name, check)]
    return findings if analyzer.settings.rules.get(index_range.RULE.code) == "off" else _joined(findings)


def _joined(findings: list[Finding]) -> list[Finding]:
    """A dimension that a descriptor's type lacks is invalid IR: it stays an error, told in the descriptor's terms."""
    invalid = {each.span.line for each in findings if each.code == index_range.RULE.code}
    beyond = {it.span.line: it for it in findings if it.code == dimension.RULE.code and it.span.line in invalid}
    joined = []
    for finding in findings:
        other = beyond.get(finding.span.line)
        if other and finding.code == index_range.RULE.code:
            joined.append(replace(finding, message=f"{finding.message}: {other.message}", source=other.source))
        elif finding is not other:
            joined.append(finding)
    return joined


def check_globals(analyzer: Analyzer, *, syntax: bool = True) -> list[Finding]:
    """The findings outside function bodies, before `select`."""
    findings = _guarded(analyzer, "the module", partial(ir.check_module, analyzer)) if syntax else []
    findings += _guarded(analyzer, "the module", partial(descriptors.check_module, analyzer))
    names = (entity.name for entity in analyzer.module.entities(EntityKind.GLOBAL))
    for variable in filter(None, map(analyzer.module.global_variable, filterfalse(_FLANG_TABLE.match, names))):
        give_way()
        findings += _guarded(analyzer, variable.name, partial(descriptors.check_global, analyzer, variable))
    return findings


def _guarded(analyzer: Analyzer, name: str, check: Callable[[], Iterable[Finding]]) -> list[Finding]:
    try:
        return list(check())
    except Exception as fault:  # It costs these rules on this entity, and is counted.
        analyzer.faults.append(f"{name}: checking it: {fault!r}")
        return []


def select(findings: Iterable[Finding], module: Module, settings: Settings) -> list[Finding]:
    """What the user is to see, in order of position: graded, unsilenced, and each once."""
    return [
        finding
        for finding in grade(findings, settings)
        if not silences(module.buffer.line(finding.span.line).decode(errors="replace"), finding.code, RULES)
    ]


def grade(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """`select`, for when the module is no longer at hand."""
    distinct = {(finding.span, finding.code, finding.message): finding for finding in findings}
    graded = (
        replace(finding, severity=_SEVERITIES[level]) if level in _SEVERITIES else finding
        for finding in distinct.values()
        if (level := settings.rules.get(finding.code, "")) != "off"
    )
    return sorted(graded, key=lambda finding: (finding.span.line, finding.span.start or 0))
