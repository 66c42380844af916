"""Starts the interpretation of a Fortran region from what its fork knew."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from irlens.debuginfo.types import Array
from irlens.engine.expressions.tree import Expr
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.parallel.forks import handover_at
from irlens.engine.facts.parallel.inherited import Field, Formula, Inherited, Named, inherited_at
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER
from irlens.engine.interpretation.interpreter import interpret
from irlens.engine.interpretation.machine import Machine
from irlens.engine.interpretation.operands import compute
from irlens.engine.languages import language_named
from irlens.engine.places.places import Root, Via
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.subscripts import Axis
from irlens.engine.places.undeclared import array_by_use
from irlens.engine.places.used_shapes import allocated_count
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Cell, Contents, Version
from irlens.engine.values.polynomial import Number, Poly, substitute, symbols_in
from irlens.engine.values.symbols import NULL, Kind, Pointer, Symbol
from irlens.ir.module import Function
from irlens.ir.types import PTR
from irlens.ir.values import Instruction

_MOST_OBJECTS = 16
_DEEPEST_GUARD = 2


def seed_for(unit: Unit, function: Function, forkers: Sequence[Function]) -> Seed | None:
    """`forkers` lead outwards from the region."""
    inherited = _inherited_from(unit, forkers).get(function.name) if forkers and unit.is_fortran else None
    return Seed(inherited) if inherited else None


def _inherited_from(unit: Unit, forkers: Sequence[Function]) -> dict[str, Inherited]:
    cache, key = unit.cache("inherited at forks"), tuple(each.stamp for each in forkers)
    if key not in cache:
        seed = seed_for(unit, forkers[0], forkers[1:])
        trace = interpret(unit, forkers[0], seed)
        resolver = Resolver(unit, trace)
        if seed:
            seed.give_names(resolver)
        calls = (point for point in trace.sequence if point.is_live and point.instruction.call)
        forks = [(point, fork) for point in calls if (fork := handover_at(unit, trace, point))]
        count = Counter(fork.outlined.name for _, fork in forks)
        cache[key] = {
            fork.outlined.name: inherited_at(Namer(resolver, point, language_named("fortran")), point, fork)
            for point, fork in forks
            if count[fork.outlined.name] == 1
        }
    found: dict[str, Inherited] = cache[key]
    return found


class Seed:
    """Sets an outlined function's memory on entry."""

    def __init__(self, inherited: Inherited) -> None:
        self._inherited = inherited
        self._struct: Symbol | None = None
        self._symbols: dict[Expr | Symbol, Symbol] = {}  # by its name at the fork, if it had one

    def __call__(self, machine: Machine) -> None:
        inherited, function = self._inherited, machine.trace.function
        struct = machine.operands.values[function.parameters[-1].name] if function.parameters else None
        if not isinstance(struct, Pointer):
            return
        if inherited.is_task:
            struct = self._behind_task(machine, struct)
        captures = {offset: self._number(machine, field) for offset, field in inherited.numbers.items()}
        for offset, field in inherited.temporaries.items():
            slot = self._object(machine, captures, struct, offset)
            slot.is_temporary = slot.is_isolated = True
            machine.memory = machine.memory.with_object(slot, Contents({0: self._number(machine, field)}, Version()))
        for offset in sorted(inherited.scratch - inherited.descriptors.keys()):
            self._object(machine, captures, struct, offset).is_temporary = True
        for key, fields in list(inherited.descriptors.items())[:_MOST_OBJECTS]:
            if isinstance(key, int):
                symbol = self._object(machine, captures, struct, key)
                symbol.is_isolated, symbol.is_temporary = _is_only_read(machine, key), key in inherited.scratch
            elif key.encode() in function.text and isinstance(address := machine.operands.value(key, PTR), Pointer):
                symbol = address.base
            else:
                continue
            cells = {field.offset: self._cell(machine, field) for field in fields}
            machine.memory = machine.memory.with_object(symbol, Contents(cells, Version()))
        self._struct = struct.base
        struct.base.is_temporary = struct.base.is_isolated = True  # only the fork writes it
        machine.memory = machine.memory.with_object(struct.base, Contents(captures, Version()))
        for variable, bound in inherited.bounds.items():
            machine.trace.variables.inherited[variable] = self._translated(machine, bound.value, bound.names)

    def _behind_task(self, machine: Machine, task: Pointer) -> Pointer:
        """A task starts with the address of its captures."""
        struct = machine.reader.symbol(Kind.CAPTURED)
        struct.is_pointer = task.base.is_temporary = task.base.is_isolated = True
        cell = Cell(machine.unit.header.pointer_size, Pointer(struct), Pointer(struct))
        machine.memory = machine.memory.with_object(task.base, Contents({0: cell}, Version()))
        return Pointer(struct)

    def _object(self, machine: Machine, captures: dict[int, Cell], struct: Pointer, offset: int) -> Symbol:
        symbol = machine.reader.symbol(Kind.CAPTURED)
        symbol.is_pointer = symbol.is_nonnull = True
        symbol.location = struct + offset
        captures[offset] = Cell(self._inherited.sizes[offset], Pointer(symbol), Pointer(symbol))
        return symbol

    def _number(self, machine: Machine, field: Field) -> Cell:
        assert isinstance(field.value, Formula)
        value = self._translated(machine, field.value.value, field.value.names)
        return Cell(field.size, value, value)

    def _cell(self, machine: Machine, field: Field) -> Cell:
        if isinstance(field.value, Formula):  # its guards are gone, so it is only for display
            spelled = self._translated(machine, field.value.value, field.value.names)
            return Cell(field.size, machine.reader.symbol(Kind.OPAQUE).number, spelled, True)
        value = NULL if field.value is None else machine.operands.value(field.value, PTR)
        return Cell(field.size, value, value, True)

    def _translated(self, machine: Machine, value: Number, names: dict[Symbol, Expr]) -> Number:
        def own(symbol: Symbol) -> Number:
            if symbol.operator == arithmetic.CLAMP and (found := arithmetic.floor_of(symbol)):
                return arithmetic.clamp(machine.reader, substitute(found[0], own))
            if (key := names.get(symbol, symbol)) not in self._symbols:
                self._symbols[key] = machine.reader.symbol(Kind.CAPTURED)
            return self._symbols[key].number

        return substitute(value, own)

    def give_names(self, resolver: Resolver) -> None:
        """flang declares no variable in the region for a component that it captures, or for a private array."""
        resolver.given_names.update({own: name for name, own in self._symbols.items() if isinstance(name, Expr)})
        trace, molds = resolver.trace, {}
        results = (trace.operands.result(point.instruction)[1] for point in trace.sequence)
        for base in dict.fromkeys(each.base for each in results if isinstance(each, Pointer)):
            at = base.location
            if at and at.base is self._struct and isinstance(at.offset, int) and base not in trace.variables.homes:
                if named := self._inherited.objects.get(at.offset):
                    resolver.roots.structural(base).append(Root(Via.OBJECT, Pointer(base), named.type, named.name))
                    molds.update({base: named} if named.is_mold else {})
            elif base.kind is Kind.CALL:
                resolver.roots.structural(base).extend(_private_copies(resolver, base, molds))


def _private_copies(resolver: Resolver, memory: Symbol, molds: dict[Symbol, Named]) -> Iterator[Root]:
    """A thread allocates and subscripts its copy of an array by the bounds in the original's descriptor."""
    unit, trace = resolver.unit, resolver.trace
    if memory.point is None or direct_callee(memory.point.instruction) != "@malloc":
        return
    addresses = (trace.spelled(each, len(each.operands) - 1) for each in trace.accesses.get(memory, ()))
    offsets = (each.offset for each in addresses if isinstance(each, Pointer))
    fields = {
        load.address: load.number for each in (allocated_count(trace, memory, 1), *offsets) for load in _loads(each)
    }
    mold = next((address.base for address in fields if address and address.base in molds), None)
    if mold and isinstance(array := molds[mold].type, Array):
        axes = []
        for at, each in enumerate(array.subranges):
            lower = fields.get(Pointer(mold, unit.header.dim(at, LOWER)), each.lower)
            extent = fields.get(Pointer(mold, unit.header.dim(at, EXTENT)), each.count)
            axes.append(Axis(*(part if isinstance(part, (int, Poly)) else None for part in (lower, extent))))
        yield from array_by_use(unit, trace, memory, molds[mold].name, axes)
    elif stated := resolver.scopes.written.entity(memory.point.instruction):
        # Constant bounds need no descriptor, but the copy is allocated at the array's declaration.
        axes = resolver.scopes.written.axes(stated, memory.point)
        yield from array_by_use(unit, trace, memory, stated.name, axes)


def _loads(value: object, depth: int = _DEEPEST_GUARD) -> Iterator[Symbol]:
    """Also those inside a guard such as `extent == 0 ? 1 : lower`."""
    for symbol in symbols_in(value) if isinstance(value, Poly) else ():
        if symbol.kind is Kind.LOAD:
            yield symbol
        elif symbol.kind is Kind.OPERATION and depth:
            yield from (load for operand in symbol.operands for load in _loads(operand, depth - 1))


def _is_only_read(machine: Machine, offset: int) -> bool:
    """Whether the region does no more than read the object captured there, so that no barrier or call changes it."""
    function = machine.trace.function
    struct = {parameter.name: 0 for parameter in function.parameters[-1:]}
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
