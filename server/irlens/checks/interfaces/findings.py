"""Turns a unit's calls into findings, given the definitions that each may reach."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from irlens.checks.finding import Finding, Related, Span
from irlens.checks.interfaces.compare import mismatches
from irlens.checks.interfaces.model import Call, Interface, Mismatch, Unit
from irlens.checks.interfaces.passed import Belief
from irlens.checks.libraries.calls import library_mismatches
from irlens.checks.libraries.tables import is_library


@dataclass(frozen=True, slots=True)
class Definition:
    file: str
    line: int
    interface: Interface


# Whether a call that suits the first definition may be linked to the second.
AreRivals: TypeAlias = Callable[[Definition, Definition], bool]


def check_calls(
    unit: Unit, definitions_of: Callable[[str], Sequence[Definition]], are_rivals: AreRivals
) -> Iterator[Finding]:
    calls: dict[str, list[Call]] = defaultdict(list)
    for first_line, procedure in unit.definitions.values():
        for call in procedure.calls:
            calls[call.symbol].append(replace(call, span=replace(call.span, line=first_line + call.span.line)))
    for symbol, group in calls.items():
        if definitions := definitions_of(symbol):
            yield from _check_callee(unit, symbol, group, definitions, are_rivals)
        elif is_library(symbol):
            yield from _check_library(group)


def _check_library(calls: list[Call]) -> Iterator[Finding]:
    reported = set()
    for call in calls:
        for found in library_mismatches(call):
            if (cause := _cause(call, found)) not in reported:
                reported.add(cause)
                yield Finding(found.code, found.severity, found.message, call.span, call.source, subject=found.subject)


def _check_callee(
    unit: Unit, symbol: str, calls: list[Call], definitions: Sequence[Definition], are_rivals: AreRivals
) -> Iterator[Finding]:
    line, declaration = unit.declarations.get(symbol, (0, None))
    declared = declaration.interface if declaration else None
    belief = Belief(declared, calls)
    reported = set()
    # An inlined copy passes its host's variables, of which the call's source line knows nothing.
    originals = {call.source for call in calls}
    for call in calls:
        if call.source and call.source.inlined_at and replace(call.source, inlined_at=None) in originals:
            continue
        passed = belief.passed_by(call)
        found, definition = _against_all(call, passed, definitions) if passed else ([], definitions[0])
        suited = None if found else definition
        if passed and suited:
            found, definition = _against_rivals(call, passed, suited, definitions, are_rivals)
        if not found:
            continue
        elsewhere = None if definition.file == unit.file else definition.file
        name, source = definition.interface.name, definition.interface.source
        related = [Related(f"{name} is defined here", Span(definition.line), source, elsewhere)]
        if suited:
            where = None if suited.file == unit.file else suited.file
            related.append(
                Related("the definition that the call suits", Span(suited.line), suited.interface.source, where)
            )
        if declared and declared.source and not belief.is_implicit:
            where = ", as its module file has it" if declared.source.file.endswith(".mod") else ""
            related.append(Related(f"the caller's declaration of {name}{where}", Span(line), declared.source))
        for code in dict.fromkeys(mismatch.code for mismatch in found):
            first, *rest = (mismatch for mismatch in found if mismatch.code == code)
            if (cause := _cause(call, first)) not in reported:
                reported.add(cause)
                further = (Related(f"also, {mismatch.message}", call.span, call.source) for mismatch in rest)
                notes = (*related, *further)
                yield Finding(code, first.severity, first.message, call.span, call.source, notes, subject=first.subject)


def _cause(call: Call, mismatch: Mismatch) -> object:
    if not call.source or not call.source.line:
        return mismatch.code, call.span
    if mismatch.is_about_variable:
        return mismatch.message, call.source.function
    return mismatch.code, replace(
        call.source, inlined_at=None
    )  # The optimiser copies a call as it inlines and unrolls.


def _against_all(call: Call, passed: Interface, definitions: Sequence[Definition]) -> tuple[list[Mismatch], Definition]:
    """The call is taken to reach the definition that it suits best."""
    judged = []
    for definition in definitions:
        found = mismatches(call, passed, definition.interface)
        if not found:
            return found, definition
        judged.append((found, definition))
    return min(judged, key=lambda pair: (pair[0][0].severity == "warning", len(pair[0])))


def _against_rivals(
    call: Call, passed: Interface, suited: Definition, definitions: Sequence[Definition], are_rivals: AreRivals
) -> tuple[list[Mismatch], Definition]:
    """A stale object that happens to suit a call must not vouch for it."""
    for other in definitions:
        found = mismatches(call, passed, other.interface) if other is not suited and are_rivals(suited, other) else []
        if found and found[0].severity == "warning":
            both = f"{other.interface.name} is defined differently in {suited.file} and {other.file} (is one stale?)"
            return [replace(found[0], message=f"{both}; in the second, {found[0].message}")], other
    return [], suited
