"""Settles what a call passes, from what was seen at the call and from the caller's declaration of the callee.

An explicit interface holds for every call, and an actual that differs from it was let through by `ignore_tkr`. An
implicit one is made up from the first call and says nothing of the others. The IR does not say which it has.
"""

from collections.abc import Sequence
from dataclasses import replace

from irlens.checks.interfaces.elements import alike
from irlens.checks.interfaces.model import Call, Interface, Parameter
from irlens.checks.interfaces.signatures import is_legacy_name


class Belief:
    """What one module holds of one callee."""

    def __init__(self, declared: Interface | None, calls: Sequence[Call]) -> None:
        self.declared = declared
        self.is_implicit = declared is not None and _is_implicit(declared, calls)
        self._is_sole_call = len(calls) == 1

    def passed_by(self, call: Call) -> Interface | None:
        declared, seen = self.declared, call.passed
        if not declared or not seen:
            return seen or declared
        if _slots(declared) != _slots(seen):
            return seen
        is_origin = self.is_implicit and _same_line(declared, call)
        if self.is_implicit and not is_origin and not self._is_sole_call:
            return seen
        # The declaration tells a trailing `i64` that is a value from one that is a length.
        actuals = (*seen.parameters, *declared.parameters[len(seen.parameters) :])
        pairs = zip(declared.parameters, actuals, strict=False)
        merged = (_merge_fortran(*pair, is_origin) if seen.is_fortran else _merge_c(*pair) for pair in pairs)
        return replace(declared, parameters=tuple(merged))


def _is_implicit(declared: Interface, calls: Sequence[Call]) -> bool:
    if not declared.is_fortran or not is_legacy_name(calls[0].symbol):
        return False
    if any(parameter.passing == "descriptor" for parameter in declared.parameters):
        return False
    return any(
        _same_line(declared, call) or (call.passed and _could_declare(call.passed, declared)) for call in calls
    ) or any(call.passed and _slots(call.passed) != _slots(declared) for call in calls)


def _same_line(declared: Interface, call: Call) -> bool:
    here, there = call.source, declared.source
    return bool(here and there and here.line == there.line and here.file.endswith(there.file.rpartition("/")[2]))


def _could_declare(seen: Interface, declared: Interface) -> bool:
    """Whether the declaration may have been made up from this call."""

    def could_be(actual: Parameter, dummy: Parameter) -> bool:
        if not actual.data or not dummy.data or (dummy.doubtful and actual.data.category == "character"):
            return True
        return alike(actual.data, dummy.data) and (actual.count is None or actual.count == dummy.count)

    return all(map(could_be, seen.parameters, declared.parameters))


def _slots(interface: Interface) -> int:
    return len(interface.parameters) + interface.lengths


def _merge_fortran(dummy: Parameter, actual: Parameter, is_origin: bool) -> Parameter:
    named = replace(dummy, name=actual.name, count=actual.count or (dummy.count if is_origin else None))
    if dummy.passing not in ("reference", "descriptor") or not dummy.data or not actual.data:
        return named
    if dummy.passing == "reference" and dummy.rank == 0 and actual.rank != 0:
        named = replace(named, rank=None)  # an array's element
    if alike(actual.data, dummy.data):
        return replace(named, doubtful=False)
    if dummy.doubtful and actual.data.category == "character" and dummy.passing == "reference":
        return actual
    if is_origin and not dummy.doubtful:
        return replace(named, name=None, count=dummy.count)
    return named if dummy.doubtful else replace(named, data=None, count=None)


def _merge_c(prototype: Parameter, actual: Parameter) -> Parameter:
    if prototype.passing == "address" or prototype.passing == actual.passing == "descriptor":
        return actual if actual.passing != "value" else prototype
    if prototype.passing == "descriptor" and actual.passing != "value" and actual.passing != "address":
        return actual
    is_same = prototype.data and actual.data and alike(prototype.data, actual.data)
    return replace(prototype, name=actual.name, count=actual.count if is_same else None)
