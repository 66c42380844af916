"""Settles what a call passes, from what was seen at the call and from the caller's declaration of the callee.

An explicit interface holds for every call, and an actual that differs from it was let through by `ignore_tkr`. An
implicit one is made up from the first call and says nothing of the others. The IR does not say which it has.
"""

from collections.abc import Sequence
from dataclasses import replace

from irlens.checks.interfaces.elements import alike
from irlens.checks.interfaces.model import Call, Interface, Parameter
from irlens.checks.interfaces.signatures import is_legacy_name, is_module_procedure


class Belief:
    """What one module holds of one callee."""

    def __init__(self, declared: Interface | None, calls: Sequence[Call]) -> None:
        self.declared = declared
        self._may_be_implicit = declared is not None and _may_be_implicit(declared, calls[0].symbol)
        self.is_implicit = declared is not None and self._may_be_implicit and any(_fits(declared, c) for c in calls)

    def passed_by(self, call: Call) -> Interface | None:
        declared, seen = self.declared, call.passed
        if not declared or not seen:
            return seen or declared
        is_origin = self.is_implicit and _same_line(declared, call)
        if _counts_differ(declared, seen) or (self.is_implicit and not is_origin):
            return seen
        # The declaration tells a trailing `i64` that is a value from one that is a length.
        actuals = (*seen.parameters, *declared.parameters[len(seen.parameters) :])
        pairs = zip(declared.parameters, actuals, strict=False)
        if not seen.is_fortran:
            return replace(declared, parameters=tuple(_merge_c(*pair) for pair in pairs))
        merged = (self._merge_fortran(*pair, is_origin, declared.lengths > 0) for pair in pairs)
        return replace(declared, parameters=tuple(merged), lengths=_slots(seen) - len(declared.parameters))

    def _merge_fortran(self, dummy: Parameter, actual: Parameter, is_origin: bool, has_strings: bool) -> Parameter:
        named = replace(dummy, name=actual.name, count=actual.count or (dummy.count if is_origin else None))
        if dummy.passing not in ("reference", "descriptor") or not dummy.data:
            return named
        if dummy.passing == "reference" and dummy.rank == 0 and actual.data and actual.rank != 0:
            named = replace(named, rank=None)  # an array's element
        if actual.data and alike(actual.data, dummy.data):
            return replace(named, doubtful=False)
        if actual.data and actual.data.category == "character" and dummy.doubtful and dummy.rank == 0 and has_strings:
            return actual
        if is_origin:
            return replace(dummy, doubtful=dummy.doubtful and has_strings)
        if actual.data:
            return named if dummy.doubtful else replace(named, data=None, count=None)
        # The call that an implicit declaration was made from may have been optimised away.
        return replace(named, data=None) if self._may_be_implicit else named


def _may_be_implicit(declared: Interface, symbol: str) -> bool:
    has_descriptors = any(parameter.passing == "descriptor" for parameter in declared.parameters)
    return declared.is_fortran and is_legacy_name(symbol) and not is_module_procedure(symbol) and not has_descriptors


def _fits(declared: Interface, call: Call) -> bool:
    """Whether this call shows the declaration to be implicit, or at least allows that."""
    if _same_line(declared, call) or not call.passed:
        return True
    return _counts_differ(declared, call.passed) or _could_declare(call.passed, declared)


def _same_line(declared: Interface, call: Call) -> bool:
    here, there = call.source, declared.source
    return bool(here and there and here.line == there.line and here.file.endswith(there.file.rpartition("/")[2]))


def _could_declare(seen: Interface, declared: Interface) -> bool:
    """Whether the declaration may have been made up from this call."""

    def could_be(actual: Parameter, dummy: Parameter) -> bool:
        if not actual.data or not dummy.data:
            return True
        if actual.data.category == "character":
            return declared.lengths > 0 and dummy.doubtful and dummy.rank == 0
        if bool(actual.rank) != bool(dummy.rank):
            return False
        return alike(actual.data, dummy.data) and (actual.count is None or actual.count == dummy.count)

    return all(map(could_be, seen.parameters, declared.parameters))


def _counts_differ(declared: Interface, seen: Interface) -> bool:
    """A string that `ignore_tkr` lets through brings a length that the declaration lacks."""
    return _slots(declared) != _slots(seen) and len(declared.parameters) != len(seen.parameters)


def _slots(interface: Interface) -> int:
    return len(interface.parameters) + interface.lengths


def _merge_c(prototype: Parameter, actual: Parameter) -> Parameter:
    if prototype.passing == "address" or prototype.passing == actual.passing == "descriptor":
        return actual if actual.passing != "value" else prototype
    if prototype.passing == "descriptor" and actual.passing != "value" and actual.passing != "address":
        return actual
    is_same = prototype.data and actual.data and alike(prototype.data, actual.data)
    return replace(prototype, name=actual.name, count=actual.count if is_same else None)
