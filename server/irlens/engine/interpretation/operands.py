"""The abstract value of each operand: a local, a global or a constant."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import cast

from irlens.engine.unit import Unit
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import UNDEFINED, ZEROS, Abstract, Cell, Contents, Slice, nesting, unknown
from irlens.engine.values.memory import Memory
from irlens.engine.values.polynomial import Number, Poly
from irlens.engine.values.reading import Pair, Reader, Source, is_scalar, symbol_of, wrap
from irlens.engine.values.symbols import NULL, Kind, Pointer, Step, Symbol
from irlens.ir.layout import DataLayout
from irlens.ir.types import ArrayType, FloatType, IntType, PointerType, StructType, Type, VectorType
from irlens.ir.values import Aggregate, Instruction, Special, Splat, Value
from irlens.syntax.keywords import BINARY, CASTS

_MOST_ELEMENTS = 256  # a longer constant is not spread into cells


class Operands:
    def __init__(self, unit: Unit, reader: Reader) -> None:
        self._unit = unit
        self._reader = reader
        self.values: dict[str, Abstract] = {}
        self.spellings: dict[str, Abstract] = {}  # only those that differ from their value
        self._constants: dict[Symbol, Contents | None] = {}

    def value(self, operand: Value, type: Type) -> Abstract:
        if isinstance(operand, str):
            try:
                return self.values[operand]
            except KeyError:
                found = self.values[operand] = (
                    self._global(operand) if operand[0] == "@" else self._undefined(operand, type)
                )
                return found
        if isinstance(operand, int):
            return operand if 0 <= operand < 2 or not isinstance(type, IntType) else wrap(operand, type.bits)
        return self._constant(operand, type)

    def spelled(self, operand: Value, type: Type) -> Abstract:
        if isinstance(operand, str):
            if operand in self.spellings:
                return self.spellings[operand]
            if operand in self.values:
                return self.values[operand]
        return self.value(operand, type)

    def pair(self, instruction: Instruction, position: int) -> Pair:
        operand = instruction.operands[position]
        if type(operand) is str:
            value = self.values.get(operand) or self.value(operand, instruction.types[position])
            return value, self.spellings.get(operand, value)
        value = self.value(operand, instruction.types[position])
        return value, value

    def all_of(self, instruction: Instruction) -> tuple[list[Abstract], list[Abstract] | None]:
        """The operands' values, and their spellings if any differs."""
        values: list[Abstract] = []
        known, spellings, is_respelled = self.values, self.spellings, False
        for operand, own in zip(instruction.operands, instruction.types, strict=False):
            if type(operand) is str:
                values.append(known[operand] if operand in known else self.value(operand, own))
                is_respelled = is_respelled or operand in spellings
            else:
                values.append(operand if type(operand) is int and 0 <= operand < 2 else self.value(operand, own))
        if not is_respelled:
            return values, None
        names = values.copy()
        for position, operand in enumerate(instruction.operands):
            if type(operand) is str and operand in spellings:
                names[position] = spellings[operand]
        return values, names

    def result(self, instruction: Instruction) -> Pair:
        value = self.values.get(instruction.result or "")
        return value, self.spellings.get(instruction.result or "", value)

    def unknown(self, kind: Kind, type: Type) -> Abstract:
        return self._reader.fresh(kind, type) if is_scalar(type) else Slice(unknown())

    def contents(self, memory: Memory, at: Pointer) -> tuple[Contents, int]:
        """A constant global always holds its initialiser."""
        if at.base.kind is Kind.GLOBAL and isinstance(at.offset, int):
            if at.base not in self._constants:
                variable = self._unit.module.global_variable(at.base.name or "")
                self._constants[at.base] = self.initial(at.base) if variable and variable.is_constant else None
            if found := self._constants[at.base]:
                return found, at.offset
        return memory.contents(at)

    def initial(self, base: Symbol) -> Contents | None:
        variable = self._unit.module.global_variable(base.name or "")
        if not variable or variable.initializer is None or variable.is_externally_initialized:
            return None
        if variable.linkage in ("weak", "linkonce", "common"):  # the linker may pick another
            return None
        value = self.value(variable.initializer, variable.type)
        size = self._unit.layout.store_size(variable.type) or 0
        return unknown().written(0, Cell(size, value, value), self._unit.order)

    def load(self, reader: Reader, memory: Memory, address: Source, type: Type, size: int) -> Pair:
        at = address[1]
        contents, offset = self.contents(memory, at) if at.base.kind is Kind.GLOBAL else memory.contents(at)
        return reader.read(contents, offset, type, size, None if address[0].base.is_temporary else address, address)

    def _global(self, name: str) -> Pointer:
        variable = self._unit.module.global_variable(name)
        symbol = self._reader.symbol(Kind.GLOBAL, variable.type if variable else None, name)
        symbol.point, symbol.is_pointer, symbol.is_distinct = None, True, variable is not None
        symbol.is_nonnull = variable is not None and variable.linkage != "extern_weak"
        return Pointer(symbol)

    def _undefined(self, name: str, type: Type) -> Abstract:
        value = self.unknown(Kind.OPAQUE, type)
        if not isinstance(value, Slice):
            symbol_of(value).name = name
        return value

    def _constant(self, operand: Value, type: Type) -> Abstract:
        if isinstance(operand, float):
            return operand
        if operand is Special.NULL or (operand is Special.ZERO and isinstance(type, PointerType)):
            return NULL
        if operand is Special.ZERO:
            return 0 if isinstance(type, IntType) else 0.0 if isinstance(type, FloatType) else Slice(ZEROS)
        if isinstance(operand, Special):
            return None if is_scalar(type) else Slice(UNDEFINED)
        if isinstance(operand, bytes):
            return Slice(Contents({}, operand))
        found: Abstract = None
        if isinstance(operand, Splat) and isinstance(type, VectorType) and type.count <= _MOST_ELEMENTS:
            found = self._aggregate([operand.element] * type.count, type)
        elif isinstance(operand, Aggregate) and len(operand.elements) <= _MOST_ELEMENTS:
            found = self._aggregate(operand.elements, type)
        elif isinstance(operand, Instruction):
            values = [self.value(*typed) for typed in zip(operand.operands, operand.types, strict=True)]
            found = compute(self._unit.layout, self._reader, operand, values)
        return self.unknown(Kind.OPAQUE, type) if found is None else found

    def _aggregate(self, elements: Sequence[Value], type: Type) -> Slice | None:
        cells, depth = {}, 0
        for index, element in enumerate(elements):
            if (found := element_at(self._unit.layout, type, (index,))) is None:
                return None
            offset, element_type, size = found
            value = self.value(element, element_type)
            depth = max(depth, nesting(value))
            if size:
                cells[offset] = Cell(size, value, value)
        return Slice(Contents(cells, UNDEFINED.rest, depth))


def element_at(layout: DataLayout, type: Type, indices: Sequence[int]) -> tuple[int, Type, int] | None:
    """The offset, type and size of an aggregate's or vector's element."""
    known: dict[Hashable, tuple[int, Type, int] | None] = layout.caches["elements"]
    if (key := (type, *indices)) not in known:
        known[key] = _element_at(layout, type, indices)
    return known[key]


def _element_at(layout: DataLayout, type: Type, indices: Sequence[int]) -> tuple[int, Type, int] | None:
    offset = 0
    for index in indices:
        type = layout.resolve(type)
        if isinstance(type, StructType) and 0 <= index < len(type.fields) and (offsets := layout.offsets(type)):
            offset, type = offset + offsets[index], type.fields[index]
        elif isinstance(type, (ArrayType, VectorType)) and 0 <= index < type.count:
            size = layout.size(type.element)
            if size is None or (isinstance(type, VectorType) and getattr(type.element, "bits", 8 * size) != 8 * size):
                return None
            offset, type = offset + index * size, type.element
        else:
            return None
    size = layout.store_size(type)
    return None if size is None else (offset, type, size)


def compute(layout: DataLayout, reader: Reader, instruction: Instruction, values: list[Abstract]) -> Abstract:
    """An instruction or constant expression that touches no memory. None if it cannot be followed."""
    opcode, type = instruction.opcode, instruction.type
    if opcode == "getelementptr":
        return _address(layout, instruction, values) if isinstance(type, PointerType) else None
    if opcode in CASTS and values:
        return arithmetic.cast(reader, opcode, values[0], instruction.types[0], type)
    if opcode in BINARY and len(values) == 2:
        if isinstance(type, IntType):
            return arithmetic.binary(reader, opcode, values[0], values[1], type.bits, instruction.flags)
        return (
            arithmetic.floating(opcode, values[0], values[1], type)
            if opcode in ("fadd", "fsub", "fmul", "fdiv")
            else None
        )
    if opcode == "select" and len(values) == 3 and not isinstance(type, FloatType):
        return arithmetic.select(reader, *values)
    return values[0] if opcode == "freeze" and values else None


def _address(layout: DataLayout, instruction: Instruction, values: list[Abstract]) -> Pointer | None:
    base, type = values[0], instruction.source_type
    if not isinstance(base, Pointer) or type is None:
        return None
    indices = tuple(values[1:])
    offset = _offset(layout, type, indices, base.offset)
    if offset is None or (isinstance(offset, Poly) and len(offset.terms) > 8 and offset.is_too_large):
        return None
    step = Step(base.trail, base.offset, type, cast("tuple[Number, ...]", indices), instruction.operands[1:])
    return Pointer(base.base, offset, step)


def _offset(layout: DataLayout, type: Type, indices: tuple[Abstract, ...], offset: Number) -> Number | None:
    for position, index in enumerate(indices):
        if not isinstance(index, (int, Poly)):
            return None
        if position:
            type = layout.resolve(type)
            if isinstance(type, StructType):
                if not isinstance(index, int) or not 0 <= index < len(offsets := layout.offsets(type) or ()):
                    return None
                offset, type = offset + offsets[index], type.fields[index]
                continue
            if not isinstance(type, (ArrayType, VectorType)):
                return None
            type = type.element
        if index != 0:
            if (size := layout.size(type)) is None:
                return None
            offset = offset + index * size
    return offset
