"""Holds a call to its routine's row, as if that were a definition."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from irlens.checks.interfaces import call_interface
from irlens.checks.interfaces.compare import mismatches
from irlens.checks.interfaces.data import VOID
from irlens.checks.interfaces.model import Call, Category, Data, Interface, Mismatch, Parameter
from irlens.checks.libraries import mpi_buffer
from irlens.checks.libraries.tables import Dummy, Routine, routine
from irlens.checks.lifetimes import constant
from irlens.engine.facts.faults.actuals import Actual
from irlens.fortran.type_codes import describe

_TYPES: dict[str, tuple[Category, int]] = {
    **{"real4": ("real", 4), "real8": ("real", 8), "complex4": ("complex", 8), "complex8": ("complex", 16)},
    **{"wide": ("integer", 8), "character": ("character", 1)},
}
_CATEGORIES: dict[str, Category] = {"integer": "integer", "real": "real", "complex": "complex"}
_DEFAULT_INTEGERS = ("integer", "status")
_SHORTEST_STATUS = 5  # integers, in MPICH


def library_mismatches(call: Call) -> Iterator[Mismatch]:
    row, seen = routine(call.symbol), call.passed
    if row is None or seen is None or not call.actuals:
        return
    passed = replace(seen, parameters=tuple(map(_typed, seen.parameters, call.actuals)))
    size = _integer_size(row, passed)
    found = [] if row.is_checked else mismatches(call, passed, _interface(row, passed, size))
    if len(passed.parameters) != len(row.dummies) and not row.is_checked:
        yield from found
        return
    yield from found or _by_value(row, call, size)
    yield from mpi_buffer.check(row, call, passed, size)


def _data(category: Category, size: int) -> Data:
    kind = size // 2 if category == "complex" else size
    return Data(category, size, "character" if category == "character" else f"{category}({kind})")


def _typed(parameter: Parameter, actual: Actual) -> Parameter:
    """A descriptor that an earlier call was given too is known only by its type code."""
    stated = describe(actual.type_code) if actual.type_code is not None and not parameter.data else None
    if stated and stated.category in _CATEGORIES and stated.elem_len:
        return replace(parameter, data=_data(_CATEGORIES[stated.category], stated.elem_len))
    return parameter


def _integer_size(row: Routine, passed: Interface) -> int:
    """A library is built for integers of 4 bytes or of 8. It is taken to be the one that suits most of this call's."""
    pairs = zip(row.dummies, passed.parameters, strict=False)
    given = [each.data for dummy, each in pairs if dummy.kind in _DEFAULT_INTEGERS and each.data]
    sizes = Counter(
        data.size for data in (*given, *[passed.result] * (row.result == "integer")) if data.category == "integer"
    )
    return 8 if sizes[8] > sizes[4] else 4


def _interface(row: Routine, passed: Interface, size: int) -> Interface:
    actuals = (*passed.parameters, *[Parameter("address")] * len(row.dummies))
    parameters = tuple(_parameter(dummy, actual, size) for dummy, actual in zip(row.dummies, actuals, strict=False))
    result = VOID if row.result == "void" else _expected(row.result, size) or passed.result
    is_cs_way = not passed.is_fortran and result.category == "complex"  # which may be through a first parameter
    if is_cs_way:
        return replace(passed, name=row.name)
    return Interface(row.name, True, parameters, passed.lengths, result)


def _expected(kind: str, size: int) -> Data | None:
    if kind in _DEFAULT_INTEGERS:
        data = _data("integer", size)
        return replace(data, spelling=f"{data.spelling}, to go with the call's other integers")
    return _data(*_TYPES[kind]) if kind in _TYPES else None


def _parameter(dummy: Dummy, actual: Parameter, size: int) -> Parameter:
    data, given = _expected(dummy.kind, size), actual.data
    if data is None:
        return Parameter("address", name=dummy.name)
    if given and given.category != "integer" and data.category == "integer":
        data = replace(data, spelling="integer")
    if given and {given.category, data.category} == {"real", "complex"}:
        real, whole = sorted((given, data), key=lambda each: each.category == "complex")
        if 2 * (real.size or 0) == whole.size and (actual.rank != 0 or given is whole):
            data = given  # An array of the one is often taken for an array of the other.
    return Parameter("reference", data, dummy.name, rank=0)


def _by_value(row: Routine, call: Call, size: int) -> Iterator[Mismatch]:
    is_fortran = call.passed is not None and call.passed.is_fortran
    for position, (dummy, actual) in enumerate(zip(row.dummies, call.actuals if is_fortran else (), strict=False), 1):
        subject = f"argument {position} of {row.name}"
        if dummy.is_output and actual.is_constant and not row.is_checked:
            message = f"this call passes a constant for {dummy.name}, but {row.name} writes it"
            yield Mismatch(constant.RULE.code, message, subject=subject)
        elif dummy.kind == "status" and actual.room and not actual.room.terms and not row.is_checked:
            count = actual.room.constant // size
            if count < _SHORTEST_STATUS and not mpi_buffer.is_sentinel(actual.symbol):
                expected = f"argument {position} ({dummy.name}) of {row.name} is an array of MPI_STATUS_SIZE integers"
                yield Mismatch(call_interface.RULE.code, f"{expected}, but this call passes {count}", subject=subject)
