"""Carries the descriptors that a parallel region shares from the fork into its outlined function."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.tree import Expr
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.parallel.forks import THREAD_PARAMETERS, Fork, fork_at, is_fork, object_at
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells
from irlens.engine.interpretation.interpreter import interpret
from irlens.engine.interpretation.machine import Machine
from irlens.engine.interpretation.operands import compute
from irlens.engine.interpretation.trace import Point
from irlens.engine.languages import language_named
from irlens.engine.places.places import Root, Via
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import Unit
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract, Cell, Contents, Slice, Version
from irlens.engine.values.polynomial import Number, Poly, substitute, symbols_in
from irlens.engine.values.reading import Pair
from irlens.engine.values.symbols import NULL, Kind, Pointer, Symbol
from irlens.fortran.descriptor import VERSIONS
from irlens.ir.module import Function
from irlens.ir.types import I8, I32, PTR
from irlens.ir.values import Instruction

_MOST_OBJECTS = 16


class _Formula(NamedTuple):
    """A number, and what each of its symbols was called at the fork. Symbols mean nothing outside their function."""

    value: Number
    names: dict[Symbol, Expr]


class _Field(NamedTuple):
    offset: int
    size: int
    value: int | _Formula | str | None  # a string is a global's address, and None is null


Fields = dict[int | str, list[_Field]]  # by offset in the struct of captures, or by a global's name


class Shared(NamedTuple):
    fields: Fields
    objects: dict[int, tuple[str, SourceType]]  # the name and type of what is captured at each offset


def shared_with(unit: Unit, parent: Function, outlined: Function) -> Shared | None:
    cache = unit.cache("descriptors at forks")
    if parent.stamp not in cache:
        trace = interpret(unit, parent)
        resolver = Resolver(unit, trace)
        points = (point for point in trace.sequence if point.is_live and is_fork(point.instruction))
        forks = ((point, fork) for point in points if (fork := fork_at(unit, trace, point)))
        cache[parent.stamp] = {
            fork.outlined.name: _at_fork(Namer(resolver, point, language_named("fortran")), point, fork)
            for point, fork in forks
        }
    found: Shared | None = cache[parent.stamp].get(outlined.name)
    return found


def _at_fork(namer: Namer, point: Point, fork: Fork) -> Shared:
    addresses: dict[int | str, Abstract] = {}
    objects = {}
    for value, spelled, _, offset in fork.captures:
        if offset is not None and isinstance(spelled, Pointer):
            addresses[offset] = value
            if (place := object_at(namer, spelled)) and (name := namer.afresh().place(place)).is_current:
                objects[offset] = namer.text(name), place.type
    for base, distance in point.memory.shared:
        if base.kind is Kind.GLOBAL and base.name and distance == 0:
            addresses[base.name] = Pointer(base)
    known = ((key, list(_fields_in(namer, point, address))) for key, address in addresses.items())
    return Shared({key: fields for key, fields in known if fields}, objects)


def name_captures(resolver: Resolver, shared: Shared) -> None:
    """flang may capture the address of a component, and then declares no variable for it in the region."""
    trace = resolver.trace
    struct = [parameter.name for parameter in trace.function.parameters[THREAD_PARAMETERS:][:1]]
    for point in trace.sequence:
        loaded = trace.operands.result(point.instruction)[1] if point.instruction.opcode == "load" else None
        if not isinstance(loaded, Pointer) or (at := loaded.base.location) is None or at.base.name not in struct:
            continue
        if isinstance(at.offset, int) and at.offset in shared.objects and loaded.base not in trace.variables.homes:
            name, type = shared.objects[at.offset]
            resolver.roots.structural(loaded.base).append(Root(Via.OBJECT, loaded, type, name))


def _fields_in(namer: Namer, point: Point, address: Abstract) -> Iterator[_Field]:
    """Of each descriptor in an object, which may be a derived type with several."""
    if not isinstance(address, Pointer):
        return
    unit, trace = namer.resolver.unit, namer.resolver.trace
    contents, own = point.memory.contents(address)
    starts = {own}
    for at, cell in contents.cells.items():
        starts.add(at if isinstance(cell.value, Slice) else at - unit.header.version)
    for start in sorted(start - own for start in starts if start >= own):
        inner = address + start
        cells = DescriptorCells.at(unit, trace.operands, trace.reader.scratch(point), point.memory, (inner, inner))
        if cells.version in VERSIONS and cells.rank is not None:
            for offset, size, pair in _fields_of(cells, cells.rank):
                yield from (_Field(start + offset, size, value) for value in _portable(namer, pair))


def _fields_of(cells: DescriptorCells, rank: int) -> Iterator[tuple[int, int, Pair]]:
    layout = cells.layout
    yield layout.base_addr, layout.pointer_size, cells.base
    yield layout.elem_len, layout.index_size, cells.elem_len
    yield layout.version, 4, cells.field(layout.version, I32, 4)
    for offset in (layout.rank_at, layout.type_at, layout.attribute_at, layout.extra_at):
        yield offset, 1, cells.field(offset, I8, 1)
    for dimension in range(rank):
        for part in (LOWER, EXTENT, STRIDE):
            value, spelled = cells.dimension(dimension, part)
            if part == LOWER and isinstance(spelled, Poly):
                spelled = arithmetic.unguarded_lower(spelled)
            yield layout.dim(dimension, part), layout.index_size, (value, spelled)
    if cells.has_addendum:
        yield layout.addendum_at(rank), layout.pointer_size, cells.derived_type(rank)


def _portable(namer: Namer, pair: Pair) -> Iterator[int | _Formula | str | None]:
    """The value in a form that holds in another function, if it has one."""
    value, spelled = pair
    if isinstance(value, Pointer):
        if value == NULL:
            yield None
        elif value.base.kind is Kind.GLOBAL and value.offset == 0 and value.base.name:
            yield value.base.name
    elif isinstance(value, int):
        yield value
    elif isinstance(spelled, (int, Poly)):
        plain = arithmetic.unguarded(spelled)
        names = {symbol: namer.number(symbol.number) for symbol in symbols_in(plain)}
        if all(name.is_current for name in names.values()):
            yield _Formula(plain, names)


class Seed:
    """Sets an outlined function's memory on entry."""

    def __init__(self, shared: Fields) -> None:
        self._shared = shared
        self.names: dict[Symbol, Expr] = {}  # what each value that it made up was called at the fork
        self._symbols: dict[Expr, Symbol] = {}

    def __call__(self, machine: Machine) -> None:
        function = machine.trace.function
        captures = {}
        for key, fields in list(self._shared.items())[:_MOST_OBJECTS]:
            if isinstance(key, int):
                symbol = machine.reader.symbol(Kind.OPAQUE)
                symbol.is_pointer = symbol.is_nonnull = True
                symbol.is_isolated = _is_only_read(machine, key)
                captures[key] = Cell(machine.unit.header.pointer_size, Pointer(symbol), Pointer(symbol))
            elif key.encode() in function.text and isinstance(address := machine.operands.value(key, PTR), Pointer):
                symbol = address.base
            else:
                continue
            cells = {field.offset: self._cell(machine, field) for field in fields}
            machine.memory = machine.memory.with_object(symbol, Contents(cells, Version()))
        for parameter in function.parameters[THREAD_PARAMETERS:][:1]:
            if isinstance(struct := machine.operands.values[parameter.name], Pointer):
                struct.base.is_isolated = True  # only the fork writes it
                machine.memory = machine.memory.with_object(struct.base, Contents(captures, Version()))

    def _cell(self, machine: Machine, field: _Field) -> Cell:
        if isinstance(field.value, _Formula):  # its guards are gone, so it is only for display
            formula = field.value
            spelled = substitute(formula.value, lambda symbol: self._named(machine, formula.names[symbol]))
            return Cell(field.size, machine.reader.symbol(Kind.OPAQUE).number, spelled, True)
        value = NULL if field.value is None else machine.operands.value(field.value, PTR)
        return Cell(field.size, value, value, True)

    def _named(self, machine: Machine, name: Expr) -> Number:
        if name not in self._symbols:
            self._symbols[name] = machine.reader.symbol(Kind.OPAQUE)
            self.names[self._symbols[name]] = name
        return self._symbols[name].number


def _is_only_read(machine: Machine, offset: int) -> bool:
    """Whether the region does no more than read the object captured there, so that no barrier or call changes it."""
    function = machine.trace.function
    struct = {parameter.name: 0 for parameter in function.parameters[THREAD_PARAMETERS:][:1]}
    inside: set[str] = set()
    for block in function.body.flow.order:
        for instruction in block.instructions:
            source, result = instruction.operands[0] if instruction.operands else None, instruction.result or ""
            if instruction.opcode == "getelementptr" and source in struct:
                struct[result] = _distance(machine, instruction)
            elif (instruction.opcode == "load" and struct.get(str(source)) == offset) or (
                instruction.opcode == "getelementptr" and source in inside
            ):
                inside.add(result)
    users = (each for each in function.body.instructions if each.opcode not in ("load", "getelementptr", "icmp"))
    return bool(inside) and all(
        each.debug or operand not in inside or _copies_from(machine.unit, each, position)
        for each in users
        for position, operand in enumerate(each.operands)
        if isinstance(operand, str)
    )


def _distance(machine: Machine, step: Instruction) -> int:
    indices = [machine.operands.value(*typed) for typed in zip(step.operands[1:], step.types[1:], strict=True)]
    moved = compute(machine.unit.layout, machine.reader, step, [NULL, *indices])
    return moved.offset if isinstance(moved, Pointer) and isinstance(moved.offset, int) else -1


def _copies_from(unit: Unit, instruction: Instruction, position: int) -> bool:
    return instruction.call is not None and position == 1 and effects_of(unit, instruction).is_copy
