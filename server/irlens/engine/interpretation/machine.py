"""What each instruction does to the values and to memory."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.call_effects import CHECKED, Effects, effects_of
from irlens.engine.interpretation.conversions import forgotten
from irlens.engine.interpretation.escapes import Escapes, stores_descriptor
from irlens.engine.interpretation.extents import extent_guards
from irlens.engine.interpretation.inductions import adds_to_counter
from irlens.engine.interpretation.operands import Operands, compute, element_at
from irlens.engine.interpretation.runtime_effects import RuntimeEffect
from irlens.engine.interpretation.trace import Flow, Point, Trace
from irlens.engine.interpretation.variables import Variables, names_variable
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import UNDEFINED, ZEROS, Abstract, Cell, Contents, Slice, nesting, unknown
from irlens.engine.values.memory import Memory
from irlens.engine.values.persistent import PersistentMap
from irlens.engine.values.polynomial import Poly, sole_symbol
from irlens.engine.values.reading import Pair, Reader, Source, is_scalar
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.fortran.runtime import runtime_call
from irlens.ir.module import Function
from irlens.ir.types import I1, VOID, IntType, PointerType, Type, VectorType
from irlens.ir.values import Instruction, Value

_EXTREMUM = re.compile(r"@llvm\.([su])(max|min)\.i\d+")
_PASSES_THROUGH = re.compile(r"@llvm\.(expect|threadlocal\.address|launder|strip\.invariant|ptr\.annotation)")
_LANE_EXTREMUM = re.compile(r"@llvm\.([su])(max|min)\.v\d+i\d+")
_BY_LANE = frozenset({"add", "sub", "mul", "shl", "or", "sext", "zext"})
_DEEPEST_LANE = 4
_MOST_TARGETS = 64
_LONGEST_FILL = 4096

_Evaluate = Callable[[Instruction, list[Abstract]], Abstract]


class Machine:
    def __init__(self, unit: Unit, function: Function, escapes: Escapes) -> None:
        self.unit = unit
        self.escapes = escapes
        self.reader = Reader(unit.order)
        self.operands = Operands(unit, self.reader)
        self.trace = Trace(function, function.body, self.operands, self.reader, Variables(unit.info))
        self.memory = Memory(PersistentMap(), {}, {})
        self.objects: dict[str, Symbol] = {}  # the isolated ones, by name
        self._targets: dict[Symbol, None] = {}
        self._layout = unit.layout
        self._compute = partial(compute, unit.layout, self.reader)
        self._handlers: dict[str, Callable[[Point], Pair | None]] = {
            "alloca": self._alloca,
            "load": self._load,
            "store": self._store,
            "icmp": self._compare,
            "or": self._or,
            **dict.fromkeys(("add", "sub"), self._sum),
            "select": self._select,
            "bitcast": self._bitcast,
            **dict.fromkeys(("call", "invoke", "callbr"), self._call),
            **dict.fromkeys(("insertvalue", "insertelement"), self._insert),
            **dict.fromkeys(("extractvalue", "extractelement"), self._extract),
            **dict.fromkeys(("atomicrmw", "cmpxchg", "va_arg", "fence", "error"), self._clobber),
            **dict.fromkeys(("br", "switch", "unreachable"), lambda point: None),
            "ret": self._return,
        }

    def execute(self, point: Point) -> None:
        instruction = point.instruction
        handler = self._handlers.get(instruction.opcode)
        pair = handler(point) if handler else self._both(instruction, self._compute)
        if instruction.result:
            self.define(instruction, pair)

    def define(self, instruction: Instruction, pair: Pair | None) -> None:
        assert instruction.result is not None
        if pair is None:
            value = spelled = self.operands.unknown(Kind.OPAQUE, instruction.type)
        else:
            value, spelled = pair
        self.operands.values[instruction.result] = value
        if spelled is not value:
            self.operands.spellings[instruction.result] = spelled

    def add_object(self, symbol: Symbol, contents: Contents) -> None:
        symbol.is_distinct = True
        if symbol.name and self.escapes.is_isolated(symbol.name):
            symbol.is_isolated = True
            self.objects[symbol.name] = symbol
        self.memory = self.memory.with_object(symbol, contents)

    def address(self, instruction: Instruction, position: int) -> Source | None:
        value, spelled = self.operands.pair(instruction, position)
        if not isinstance(value, Pointer):
            return (spelled, spelled) if isinstance(spelled, Pointer) else None
        return spelled if isinstance(spelled, Pointer) else value, value

    def write(self, at: Pointer, cell: Cell) -> None:
        self.memory = self.memory.written(at, cell, self.unit.order)

    def forget(self, at: Pointer) -> None:
        if at.base is not NOWHERE:
            self.memory = self.memory.forgotten(at.base)

    def note_flow(self, value: Abstract, point: Point, position: int, target: Pointer | None = None) -> None:
        if type(value) is Pointer and value.base is not NOWHERE:
            self.trace.flows[value.base].append(Flow(value, point, position, target))

    def _both(self, instruction: Instruction, evaluate: _Evaluate) -> Pair | None:
        """Evaluates on the values, and again on the spellings if any differs."""
        values, names = self.operands.all_of(instruction)
        value = evaluate(instruction, values)
        spelled = evaluate(instruction, names) if names else value
        if value is None:
            return None if spelled is None else (spelled, spelled)
        return value, value if spelled is None else spelled

    def _or(self, point: Point) -> Pair | None:
        """Before `or disjoint`, unrolling added to a counter with a plain `or`."""
        instruction = point.instruction
        if not instruction.flags and adds_to_counter(self.trace.body, *instruction.operands):
            instruction = replace(instruction, opcode="add")
        return self._both(instruction, self._compute)

    def _sum(self, point: Point) -> Pair | None:
        """`(unsigned char)c - c` is not 0, though its polynomial is."""
        instruction = point.instruction
        pair = self._both(instruction, self._compute)
        if pair and type(pair[0]) is int and type(self.operands.pair(instruction, 0)[0]) is Poly:
            left, right = (forgotten(self.trace, each, instruction.type) for each in instruction.operands)
            return pair if left == right else None
        return pair

    def _compare(self, point: Point) -> Pair | None:
        instruction = point.instruction
        if instruction.type is not I1 or not instruction.flags:
            return None
        predicate, type = instruction.flags[-1], instruction.types[0]
        bits = type.bits if isinstance(type, IntType) else 64
        return self._both(
            instruction,
            lambda _, values: arithmetic.compare(self.reader, predicate, values[0], values[1], bits, point.nulls),
        )

    def _select(self, point: Point) -> Pair | None:
        instruction = point.instruction
        pair = self._both(instruction, self._compute)
        if pair or not isinstance(instruction.type, PointerType):
            return self._guarded(instruction, pair)
        arms = [self.operands.pair(instruction, position) for position in (1, 2)]
        return self.reader.merge(arms, instruction.type)

    @cached_property
    def _extent_guards(self) -> set[Instruction]:
        return extent_guards(self.unit, self.trace.body) if self.unit.is_fortran else set()

    def _guarded(self, instruction: Instruction, pair: Pair | None) -> Pair | None:
        is_maximum = pair and (arithmetic.floor_of(sole_symbol(pair[0])) or arithmetic.floor_of(sole_symbol(pair[1])))
        if pair and is_maximum and instruction in self._extent_guards:
            return arithmetic.as_guard(self.reader, pair[0]), arithmetic.as_guard(self.reader, pair[1])
        return pair

    def _bitcast(self, point: Point) -> Pair | None:
        instruction = point.instruction
        value, spelled = self.operands.pair(instruction, 0)
        if isinstance(value, Pointer) or instruction.type is instruction.types[0]:
            return value, spelled
        size = self._layout.store_size(instruction.type)
        if not size or any(
            isinstance(type, VectorType) and not element_at(self._layout, type, (0,))
            for type in (instruction.type, *instruction.types)
        ):
            return None
        return self.reader.read(
            Contents({0: Cell(size, value, spelled)}, UNDEFINED.rest, nesting(value)), 0, instruction.type, size, None
        )

    def _alloca(self, point: Point) -> Pair:
        instruction = point.instruction
        symbol = self.reader.symbol(Kind.STACK, instruction.source_type)
        symbol.is_pointer = symbol.is_nonnull = True
        records = self.escapes.declared.get(instruction.result or "", ())
        symbol.is_temporary = not (records and any(names_variable(self.unit.info, record) for record in records))
        self.add_object(symbol, UNDEFINED if self.escapes.is_isolated(instruction.result or "") else unknown())
        pointer = Pointer(symbol)
        return pointer, pointer

    def _load(self, point: Point) -> Pair | None:
        instruction = point.instruction
        address, size = self.address(instruction, 0), self._layout.store_size(instruction.type)
        if address is None or size is None:
            return None
        self.trace.accesses[address[1].base].append(instruction)
        if instruction.flags and ("volatile" in instruction.flags or "atomic" in instruction.flags):
            return self.reader.read(unknown(), 0, instruction.type, size, address)
        return self.operands.load(self.reader, self.memory, address, instruction.type, size)

    def _store(self, point: Point) -> None:
        instruction = point.instruction
        address, size = self.address(instruction, 1), self._layout.store_size(instruction.types[0])
        if address is None or not size:
            return self._clobber(point)
        self.trace.accesses[address[1].base].append(instruction)
        value, spelled = self.operands.pair(instruction, 0)
        is_descriptor = self.unit.is_fortran and stores_descriptor(self.unit, instruction)
        self.write(address[1], Cell(size, value, spelled, is_descriptor))
        if isinstance(value, Slice):
            self._note_inner_flow(value, size, point, address[0])
        else:
            self.note_flow(value, point, 0, address[0])

    def _note_inner_flow(self, whole: Slice, size: int, point: Point, target: Pointer) -> None:
        """A descriptor's base leaves with the descriptor."""
        step = self.unit.header.pointer_size
        for offset in range(0, min(size, 2 * step), step):
            first = self.reader.slice(whole.contents, whole.start + offset, step, None)
            if cell := first.contents.cells.get(first.start):
                self.note_flow(cell.value, point, 0, target + offset)

    def _clobber(self, point: Point) -> None:
        instruction = point.instruction
        if instruction.opcode == "error":  # it may have been a store to anything
            for symbol in self.objects.values():
                self.memory = self.memory.forgotten(symbol, keep_descriptors=True)
        self.memory = self.memory.forgotten_shared()

    def _return(self, point: Point) -> None:
        if point.instruction.operands:
            self.note_flow(self.operands.pair(point.instruction, 0)[0], point, 0)

    def _element(self, instruction: Instruction) -> tuple[int, Type, int] | None:
        indices = instruction.indices
        if instruction.opcode.endswith("element"):
            index = self.operands.pair(instruction, len(instruction.operands) - 1)[0]
            if not isinstance(index, int):
                return None
            indices = (index,)
        return element_at(self._layout, instruction.types[0], indices)

    def _insert(self, point: Point) -> Pair | None:
        instruction = point.instruction
        whole, found = self.operands.pair(instruction, 0)[0], self._element(instruction)
        if not isinstance(whole, Slice) or found is None:
            return None
        contents = whole.contents
        if whole.start or whole.origin:
            size = self._layout.store_size(instruction.type) or 0
            contents = Contents({0: Cell(size, whole, whole)}, UNDEFINED.rest, nesting(whole))
        if found[2]:
            contents = contents.written(found[0], Cell(found[2], *self.operands.pair(instruction, 1)), self.unit.order)
        result = Slice(contents)
        return result, result

    def _extract(self, point: Point) -> Pair | None:
        instruction = point.instruction
        whole, found = self.operands.pair(instruction, 0)[0], self._element(instruction)
        if found is None or not isinstance(whole, Slice):
            return None
        is_lane = instruction.opcode == "extractelement" and isinstance(found[1], IntType)
        lane = self._lane(instruction.operands[0], instruction.types[0], found[0] // found[2]) if is_lane else None
        return lane or self.reader.part(whole, *found)

    def _lane(self, vector: Value, type: Type, index: int, depth: int = _DEEPEST_LANE) -> Pair | None:
        """Arithmetic on vectors is followed only for the lanes that are taken out, which are often subscripts."""
        whole, found = self.operands.value(vector, type), element_at(self._layout, type, (index,))
        made = self.trace.body.definitions.get(vector) if isinstance(vector, str) else None
        if not found or not isinstance(element := found[1], IntType) or not isinstance(whole, Slice):
            return None
        bound = _LANE_EXTREMUM.fullmatch(direct_callee(made) or "") if made else None
        if made is None or not (bound or made.opcode in _BY_LANE) or not depth:
            return self.reader.part(whole, *found) if depth < _DEEPEST_LANE else None
        lanes = [self._lane(*typed, index, depth - 1) for typed in zip(made.operands, made.types, strict=True)]
        if not all(lanes) or len(lanes) != (1 if made.opcode.endswith("ext") else 2):
            return None
        scalar = replace(made, type=element, types=tuple(getattr(each, "element", each) for each in made.types))
        value, spelled = (
            self._extremum(bound[1], bound[2], list(side), element.bits) if bound else self._compute(scalar, list(side))
            for side in zip(*filter(None, lanes), strict=True)
        )
        return None if value is None else (value, value if spelled is None else spelled)

    def _call(self, point: Point) -> Pair | None:
        instruction = point.instruction
        name = direct_callee(instruction) or ""
        effects = effects_of(self.unit, instruction)
        if (effects.is_copy or effects.is_fill) and len(instruction.operands) >= 3:
            self._copy_or_fill(point, effects)
            return self.operands.pair(instruction, 0) if isinstance(instruction.type, PointerType) else None
        if name.startswith("@llvm.") and not effects.writes_other and not effects.writes_arguments:
            return self._intrinsic(instruction, name)
        for position, type in enumerate(instruction.types):
            if isinstance(type, PointerType):
                self.note_flow(self.operands.pair(instruction, position)[0], point, position)
        if call := runtime_call(name, instruction.types):
            self.reader.result = None  # the call's result is its status, and none of the fields that it writes
            RuntimeEffect(self, instruction, call).apply()
            self.reader.result = instruction.result
        else:
            self._apply(instruction, effects)
        return self._call_result(instruction, name)

    def _apply(self, instruction: Instruction, effects: Effects) -> None:
        if effects.writes_other:
            self.memory = self.without_targets(self.memory.forgotten_shared(effects.spares_descriptors), effects)
        for position in effects.written_arguments(instruction):
            address = self.address(instruction, position)
            if address and effects.hides_targets and address[1].base.kind is Kind.STACK:
                self._note_target(address[1].base)
            if address and (address[1].base.is_isolated or not effects.writes_other or effects.spares_descriptors):
                self.forget(address[1])

    def _note_target(self, slot: Symbol) -> None:
        if slot.is_isolated and not slot.is_temporary and slot.type and is_scalar(slot.type):
            self._targets[slot] = None
            if len(self._targets) > _MOST_TARGETS:
                del self._targets[next(iter(self._targets))]

    def without_targets(self, memory: Memory, effects: Effects | None = None) -> Memory:
        """A routine whose interface says nothing may have kept a pointer to a scalar that it was given."""
        for slot in self._targets if effects is None or not effects.spares_descriptors else ():
            if memory.contents(Pointer(slot))[0].cells:
                memory = memory.forgotten(slot)
        return memory

    def _call_result(self, instruction: Instruction, name: str) -> Pair | None:
        if instruction.type is VOID or not is_scalar(instruction.type):
            return None
        if _PASSES_THROUGH.match(name) and instruction.operands:
            return self.operands.pair(instruction, 0)
        value = self.reader.fresh(Kind.CALL, instruction.type)
        if name in ALLOCATORS and isinstance(value, Pointer):
            value.base.is_distinct, value.base.is_nonnull = True, self.unit.is_fortran
        return value, value

    def _intrinsic(self, instruction: Instruction, name: str) -> Pair | None:
        type = instruction.types[0] if len(instruction.types) == 2 else None
        if isinstance(type, IntType) and (bound := _EXTREMUM.fullmatch(name)):
            sign, which = bound.groups()
            pair = self._both(instruction, lambda _, values: self._extremum(sign, which, values, type.bits))
            return self._guarded(instruction, pair)
        if isinstance(type, IntType) and (checked := CHECKED.fullmatch(name)):
            return self._with_overflow(instruction, checked[1], type)
        return self._call_result(instruction, name)

    def _with_overflow(self, instruction: Instruction, opcode: str, type: IntType) -> Pair:
        """The result, and after it a flag that is not followed."""
        pair = self._both(instruction, lambda _, v: arithmetic.binary(self.reader, opcode, v[0], v[1], type.bits, ()))
        size = self._layout.store_size(type)
        result = Slice(unknown().written(0, Cell(size, *pair), self.unit.order) if pair and size else unknown())
        return result, result

    def _extremum(self, sign: str, which: str, values: list[Abstract], bits: int) -> Abstract:
        left, right = values
        if isinstance(left, int) and isinstance(right, int):
            choose = max if which == "max" else min
            return choose(left, right, key=lambda value: value % (1 << bits) if sign == "u" else value)
        if isinstance(left, (int, Poly)) and isinstance(right, (int, Poly)):
            return arithmetic.extremum(self.reader, which, left, right, sign == "u" and not self.unit.is_fortran)
        return None

    def _copy_or_fill(self, point: Point, effects: Effects) -> None:
        instruction = point.instruction
        target, size = self.address(instruction, 0), self.operands.pair(instruction, 2)[0]
        if target is None:
            return self._clobber(point)
        source = self.address(instruction, 1) if effects.is_copy else None
        for position, (_, end) in enumerate((target, source) if source and not self.unit.is_fortran else ()):
            self.note_flow(end, point, position)
        if not isinstance(size, int) or size < 0:
            self.memory = self.memory.forgotten(target[1].base, keep_descriptors=not target[1].base.is_temporary)
            return
        if source:
            contents, offset = self.operands.contents(self.memory, source[1])
            whole = self.reader.slice(contents, offset, size, None if source[0].base.is_temporary else source)
            self._note_inner_flow(whole, size, point, target[0])
        else:
            byte = self.operands.pair(instruction, 1)[0]
            is_short = isinstance(byte, int) and size <= _LONGEST_FILL
            whole = Slice(
                ZEROS
                if byte == 0
                else Contents({}, bytes([byte % 256]) * size)
                if is_short and isinstance(byte, int)
                else unknown()
            )
        if size:
            self.write(target[1], Cell(size, whole, whole, self.unit.is_fortran))
