"""Arrays that must conform, and are sure to differ in an extent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.descriptors.descriptor_search import find_in_memory
from irlens.engine.facts.descriptors.descriptors import expression_of
from irlens.engine.facts.faults.actuals import is_constant
from irlens.engine.facts.faults.extents import Origin, origin_of
from irlens.engine.facts.faults.study import Study, study_of
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.descriptor_cells import EXTENT, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import ALLOCATABLE
from irlens.fortran.runtime import PREFIX, Action
from irlens.ir.module import Function
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction

# By the start of a runtime function's name: the intrinsic, and where its array is. Its mask is its last address.
_MASKED = {
    **{name: (name.lower(), 0) for name in ("Sum", "Product", "Maxval", "Minval")},
    **{f"{name}Dim": (name.lower(), 1) for name in ("Sum", "Product", "Maxval", "Minval")},
    **{name: (name.lower(), 1) for name in ("Maxloc", "Minloc", "Findloc")},
}


class Side(NamedTuple):
    text: str | None  # None for an expression
    dimension: int | None  # from 1, if it has several
    extent: Quantity | None
    origin: Origin | None


class Disagreement(NamedTuple):
    instruction: Instruction
    operation: str  # "assignment", "expression", or an intrinsic's name
    first: Side
    second: Side


def disagreements(analyzer: Analyzer, function: Function) -> Iterator[Disagreement]:
    """One for each statement."""
    is_worth_it = analyzer.unit.is_fortran and (PREFIX.encode() in function.text or b"phi i64" in function.text)
    study, statements = study_of(analyzer, function) if is_worth_it else None, set()
    for found in (*_in_expressions(study), *_in_calls(study)) if study else ():
        position = analyzer.info.position(found.instruction.dbg)
        if (statement := (position.scope.file, position.line) if position else found) not in statements:
            statements.add(statement)
            yield found


def _differ(study: Study, one: Number | None, other: Number | None) -> bool:
    difference = None if one is None or other is None else study.trips.plain(one - other)
    return isinstance(difference, int) and difference != 0


def _in_expressions(study: Study) -> Iterator[Disagreement]:
    """The loop takes its count from one operand, and reads the others as if they agreed."""
    for point, indexed in study.subscripts.by_access.items():
        value, spelled = study.trace.operands.pair(point.instruction, -1)
        if not isinstance(value, Pointer) or not isinstance(spelled, Pointer) or value.base.kind is Kind.NULL:
            continue
        for each in (subscript for _, subscripts in indexed for subscript in subscripts):
            count = study.trips.count(each.elementwise) if each.elementwise else None
            if _differ(study, count, each.extent):
                origin, quantity = origin_of(study, value.base, spelled.base), study.namer(point).quantity
                dimension = each.dimension + 1 if (each.rank or 0) > 1 else None
                own = Side(origin.name, dimension, quantity(study.trips.plain(each.extent)), origin)
                yield Disagreement(point.instruction, "expression", own, Side(None, None, quantity(count), None))


def _in_calls(study: Study) -> Iterator[Disagreement]:
    for point, row in study.runtime_calls.items():
        if row.action not in (Action.ASSIGN, Action.READ, Action.RESULT) or not study.paths.can_run(point):
            continue
        # The optimiser may have copied the call for a case that never comes about.
        if not study.paths.is_optimised or (study.paths.guard(point.block).opaque < 0 and not study.is_inlined(point)):
            for operation, first, second in _pairs(study, point, row.action):
                if _differ(study, _extent(study, point, *first), _extent(study, point, *second)):
                    yield Disagreement(
                        point.instruction, operation, _side(study, point, *first), _side(study, point, *second)
                    )


def _pairs(study: Study, point: Point, action: Action) -> Iterator[tuple[str, tuple[int, int], tuple[int, int]]]:
    """The operation, and the positions and dimensions of two extents that must agree."""
    call = point.instruction
    name = (direct_callee(call) or "").removeprefix(PREFIX)
    masked = max((prefix for prefix in _MASKED if name.startswith(prefix)), key=len, default=None)
    whole: tuple[str, int, int] | None = None
    if action is Action.ASSIGN:
        target = study.descriptor(point, 0)
        address = study.trace.spelled(call, 0)
        cell = study.storage.cell_at(address) if isinstance(address, Pointer) else None
        is_fixed = target and target.attribute not in (None, ALLOCATABLE)
        whole = ("assignment", 0, 1) if is_fixed or (cell and cell.attribute in ("pointer", "assumed-shape")) else None
    elif name.startswith("DotProduct"):
        whole = "dot_product", 0, 1
    elif name.startswith("Matmul") and len(call.operands) > 2 and (rank := study.rank(point, 1)):
        yield "matmul", (1, 0 if name.startswith("MatmulTranspose") else rank - 1), (2, 0)
    elif name == "Pack" and len(call.operands) > 2:
        whole = "pack", 1, 2
    elif masked:
        last = max(at for at, type in enumerate(call.types) if isinstance(type, PointerType))
        whole = *_MASKED[masked], last
    if whole and (rank := study.rank(point, whole[1])) and study.rank(point, whole[2]) == rank:
        yield from ((whole[0], (whole[1], dimension), (whole[2], dimension)) for dimension in range(rank))


def _extent(study: Study, point: Point, position: int, dimension: int) -> Number | None:
    cells = study.descriptor(point, position)
    base = cells.base[0] if cells else None
    if cells is None or is_null(base) or (isinstance(base, Pointer) and base.base.kind is Kind.NULL):
        return None
    return as_number(cells.dimension(dimension, EXTENT)[0])


def _side(study: Study, point: Point, position: int, dimension: int) -> Side:
    cells, namer, extent = (
        study.descriptor(point, position),
        study.namer(point),
        _extent(study, point, position, dimension),
    )
    assert cells is not None and extent is not None
    value, spelled = cells.base
    origin = (
        origin_of(study, value.base, spelled.base)
        if isinstance(value, Pointer) and isinstance(spelled, Pointer)
        else None
    )
    found = find_in_memory(study.resolver, point, position, point.memory, is_known=True)
    is_literal = isinstance(value, Pointer) and is_constant(study, value)
    text = expression_of(namer, found) if found and not is_literal else None
    is_one_of_several = (study.rank(point, position) or 0) > 1
    return Side(text, dimension + 1 if is_one_of_several else None, namer.quantity(study.trips.plain(extent)), origin)
