"""The arguments of a Fortran call that passes only numbers and strings, without the cost of a whole fact."""

from __future__ import annotations

from irlens.debuginfo.types import Array, Basic, Character
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.extents import size_of
from irlens.engine.facts.faults.study import Study, study_of
from irlens.engine.facts.instructions.arguments import Passing
from irlens.engine.facts.model import Allocation, Argument, PointsInto
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.module import Function
from irlens.ir.types import PointerType, StructType
from irlens.ir.values import Instruction


def arguments_of(analyzer: Analyzer, function: Function, call: Instruction) -> list[Argument] | None:
    """Those that are passed by value may be left blank."""
    study = study_of(analyzer, function) if analyzer.unit.is_fortran else None
    point = study.trace.points.get(call) if study else None
    positions = [at for at, type in enumerate(call.types) if isinstance(type, PointerType)]
    if study and point and all(_is_plain(study, study.trace.spelled(call, at)) for at in positions):
        return [_argument(study, point, at) if at in positions else Argument() for at in range(len(call.types))]
    fact = analyzer.facts(function).of(call)
    return fact.arguments if fact else None


def _is_plain(study: Study, address: object) -> bool:
    base = address.base if isinstance(address, Pointer) else None
    if base is None or base.kind not in (Kind.STACK, Kind.GLOBAL, Kind.PARAMETER):
        return False
    variable = study.storage.object(base)
    if variable is None:  # a temporary or a constant
        return base.type is not None and not isinstance(study.unit.layout.resolve(base.type), StructType)
    type = variable.type.bare if variable.type and not variable.owner.is_whole else None
    return isinstance(type.target.bare if isinstance(type, Array) else type, (Basic, Character))


def _argument(study: Study, point: Point, position: int) -> Argument:
    """A whole variable is the same at every call, unless inlining has given it several names."""
    address = study.trace.spelled(point.instruction, position)
    assert isinstance(address, Pointer)
    base, homes = address.base, study.trace.variables.homes.get(address.base, ())
    is_variable = address.trail is None and address.offset == 0 and len(homes) == 1
    if is_variable and base in study.whole_arguments:
        return study.whole_arguments[base]
    argument = Argument()
    Passing(study.namer(point), point, position, argument, None).describe(lambda _: None)
    size = size_of(study, base) if argument.whole and base.kind is not Kind.PARAMETER else None
    if isinstance(size, int):
        storage = Allocation("stack" if base.kind is Kind.STACK else "global", bytes=size)
        argument.points_into = PointsInto(None, storage, 0)
    if is_variable:
        study.whole_arguments[base] = argument
    return argument
