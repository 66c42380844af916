"""What a call's argument really is: a constant, a copy that lasts only for the call, or so many bytes of an object."""

from __future__ import annotations

from typing import NamedTuple

from irlens.debuginfo.types import Basic
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.atoms import Atoms
from irlens.engine.facts.faults.extents import size_of
from irlens.engine.facts.faults.study import Study, study_of
from irlens.engine.facts.faults.terms import Linear
from irlens.engine.facts.instructions.copy_in import call_that_copies
from irlens.engine.interpretation.descriptor_cells import EXTENT, STRIDE, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import Number, divide_exactly, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.descriptor import layout_of
from irlens.ir.module import Function
from irlens.ir.types import I32, IntType, StructType, Type, int_type
from irlens.ir.values import Instruction, Special


class Actual(NamedTuple):
    integer: Linear | None = None  # that it is, or points to
    symbol: str | None = None  # the global that it points into
    room: Linear | None = None  # bytes from there to the end of its object
    is_constant: bool = False
    type_code: int | None = None  # of a descriptor
    is_copy: bool = False  # made for the call on every path, and freed after it


def actuals_of(
    analyzer: Analyzer, function: Function, call: Instruction, is_sized: bool
) -> tuple[tuple[Actual, ...], bool]:
    """And whether a branch decides if the call is made. None at all if it cannot be reached."""
    study = study_of(analyzer, function)
    point = study.trace.points.get(call) if study else None
    if study is None or point is None or not study.paths.can_run(point):
        return (), True
    if not is_sized:  # Only whether they are constants is of use.
        values = (study.trace.value(call, position) for position in range(len(call.operands)))
        return tuple(
            Actual(is_constant=isinstance(each, Pointer) and is_constant(study, each)) for each in values
        ), True
    atoms = Atoms(study)
    actuals = tuple(_actual(study, atoms, point, position) for position in range(len(call.operands)))
    return actuals, study.paths.guard(point.block).last >= 0


def lengths_of(analyzer: Analyzer, function: Function, call: Instruction, count: int) -> tuple[int | None, ...]:
    """The last arguments, where they are constant."""
    study = study_of(analyzer, function)
    values = (study.trace.value(call, at) for at in range(-count, 0)) if study else ()
    return tuple(value if isinstance(value, int) else None for value in values)


def _actual(study: Study, atoms: Atoms, point: Point, position: int) -> Actual:
    value = study.trace.value(point.instruction, position)
    if not isinstance(value, Pointer):
        return Actual(atoms.linear(value))
    is_copy, cells = _is_copy(study, point, value.base), None
    if value.base.is_temporary and value.base.type and layout_of(value.base.type, study.unit.module):
        cells = study.descriptor(point, position)
        value = start if cells and isinstance(start := cells.base[0], Pointer) else Pointer(value.base, -1)
    base, size = value.base, _size(study, value.base)
    is_inside = size is not None and not (isinstance(value.offset, int) and value.offset < 0)
    type = _integer_type(study, base) if study.unit.is_fortran else None
    return Actual(
        atoms.linear(study.paths.held(point, value, type)) if type else None,
        base.name if base.kind is Kind.GLOBAL else None,
        atoms.linear(size - value.offset) if size is not None and is_inside else None,
        is_constant(study, value),
        cells.type_code if cells else None,
        is_copy,
    )


def _size(study: Study, base: Symbol) -> Number | None:
    dummy = study.storage.object(base) if base.kind is Kind.PARAMETER and study.unit.is_fortran else None
    if dummy and dummy.type and isinstance(dummy.type.bare, Basic) and dummy.type.bare.encoding != "signed":
        return dummy.type.bare.size  # `type(*)` claims to be an integer
    return size_of(study, base)


def _integer_type(study: Study, base: Symbol) -> Type | None:
    type = study.unit.layout.resolve(base.type) if base.type else None
    if isinstance(type, StructType) and type.fields == (I32,):  # a handle of `mpi_f08`
        return I32
    variable = study.storage.object(base) if type is None else None
    declared = variable.type.bare if variable and variable.type else None
    if isinstance(declared, Basic) and declared.encoding == "signed" and declared.size:
        return int_type(8 * declared.size)
    return type if isinstance(type, IntType) else None


def _is_copy(study: Study, point: Point, base: Symbol) -> bool:
    """flang copies a section unless it proves to be contiguous, and an expression's value always."""
    if not study.unit.is_fortran:
        return False
    bases = [choice.base for choice in base.choices if isinstance(choice, Pointer)] or [base]
    if copy := next(filter(None, (call_that_copies(study.trace, each) for each in bases)), None):
        return _has_gaps(study, copy)
    frees = (flow.point for flow in study.trace.flows.get(base, ()) if direct_callee(flow.point.instruction) == "@free")
    source = point.instruction.dbg
    is_made_here = base.kind is Kind.CALL and base.point and direct_callee(base.point.instruction) == "@malloc"
    return bool(is_made_here and source is not None and any(free.instruction.dbg == source for free in frees))


def _has_gaps(study: Study, copy: Point) -> bool:
    """A stride is a multiple of what it would be if there were none, as in `u(1, :)`."""
    cells = study.descriptor(copy, 1)
    dense = as_number(cells.elem_len[0]) if cells else None
    for dimension in range(cells.rank or 0) if cells else ():
        extent, stride = (
            as_number(cells.dimension(dimension, part)[0]) if cells else None for part in (EXTENT, STRIDE)
        )
        if dense is None or extent is None or stride is None:
            return False
        extent, stride, dense = map(study.trips.plain, (extent, stride, dense))
        if stride != dense and extent not in (0, 1):
            load = sole_symbol(stride)
            if load and load.location and isinstance(offset := load.location.offset, int):
                return (
                    dimension == 0
                    and offset > study.unit.header.dim(0, STRIDE)
                    and load.location.base.kind is Kind.PARAMETER
                )
            is_known = isinstance(stride - dense, int) or (dimension == 0 and divide_exactly(stride, dense) is not None)
            return is_known and not any(_is_stride(study, each) for each in symbols_in(stride))
        dense = dense * extent
    return False


def _is_stride(study: Study, symbol: Symbol) -> bool:
    field = (
        study.unit.header.field_at(symbol.location.offset)
        if symbol.location and isinstance(symbol.location.offset, int)
        else None
    )
    return field is not None and field.name == "stride"


def is_constant(study: Study, address: Pointer) -> bool:
    """A literal or a named constant. flang puts a scalar one into a temporary of its own for each call."""
    base, unit = address.base, study.unit
    if base.kind is Kind.GLOBAL:
        variable = unit.module.global_variable(base.name or "")
        return variable is not None and variable.is_constant
    if base.kind is not Kind.STACK or not base.is_temporary or not unit.is_fortran or not _describes_variables(study):
        return False
    accesses = study.trace.accesses.get(base, [])
    if not accesses:  # a string
        copies = [user for user in study.trace.users.get(base.name or "", ()) if _copies_to(user, base.name)]
        return len(copies) == 1 and str(copies[0].operands[1]).startswith("@_QQcl")
    literal = accesses[0].operands[0] if len(accesses) == 1 and accesses[0].opcode == "store" else Special.UNDEF
    return isinstance(literal, (int, float)) and len({flow.point for flow in study.trace.flows.get(base, ())}) == 1


def _copies_to(user: Instruction, name: str | None) -> bool:
    return (direct_callee(user) or "").startswith(("@llvm.mem", "@mem")) and user.operands[0] == name


def _describes_variables(study: Study) -> bool:
    """Or else a variable cannot be told from a temporary."""
    cache = study.unit.cache("has full debug info")
    if not cache:
        cache["is"] = b"emissionKind: FullDebug" in study.unit.module.buffer.data
    return bool(cache["is"])
