"""flang's type-info tables: the only account of bindings, and without debug info of components too."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property

from irlens.debuginfo.basics import void
from irlens.debuginfo.flang_names import identifier_of_table, parse_symbol, table_symbols, type_name
from irlens.debuginfo.flang_types import HAS_PARENT_FIELD
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.members import arrange_members
from irlens.debuginfo.types import (
    Attribute,
    Basic,
    Character,
    DescriptorBound,
    Member,
    Method,
    Pointer,
    Record,
    Signature,
    SourceType,
    Subrange,
)
from irlens.fortran import type_codes
from irlens.fortran.descriptor import MAX_RANK, layout_for
from irlens.ir.module import Module
from irlens.ir.types import I64, NamedType, Type
from irlens.ir.values import Aggregate, Instruction, Special, Value
from irlens.syntax.entities import EntityKind

# Field indices: of a descriptor, a type, a component, and a value.
_BASE, _VERSION = 0, 2
_BINDINGS, _SIZE, _COMPONENTS, _PROCEDURE_POINTERS = 0, 2, 6, 7
_NAME, _GENRE, _CATEGORY, _KIND, _RANK = range(5)
_LENGTH, _DERIVED, _BOUNDS = 1, 2, 4  # counted from a component's offset
_VALUE_GENRE, _VALUE_NUMBER = 0, 2

_EXPLICIT = 2
_ATTRIBUTES: dict[int | None, Attribute] = {
    2: "pointer",
    3: "allocatable",
    5: "pointer",
    6: "allocatable",
}  # 5 and 6 lie on a device
_TABLE = re.compile(r"@_Q\w*E[X.]")


def is_type_table(symbol: str) -> bool:
    return _TABLE.match(symbol) is not None


class TypeTables:
    def __init__(self, module: Module, info: DebugInfo) -> None:
        self._module = module
        self._info = info
        self._records: dict[str, Record | None] = {}
        self._tables: dict[Record, str | None] = {}
        self._bindings: dict[Record, tuple[Method, ...]] = {}
        self._stated_members: dict[Record, tuple[Member, ...]] = {}

    def record(self, table: str) -> Record | None:
        """The type that `@_QMgeoEXdtXcell` describes: the debug info's if it has one, else built from the tables."""
        if table not in self._records:
            identifier = identifier_of_table(table)
            self._records[table] = self._find(table, identifier) if identifier else None
        return self._records[table]

    def for_ir_type(self, ir_type: Type) -> Record | None:
        if not isinstance(ir_type, NamedType):
            return None
        found = self._info.for_ir_type(ir_type)
        if isinstance(found, Record):
            return found
        table = self._existing_table(ir_type.text[1:])
        return self.record(table) if table else None

    def table_of(self, record: Record) -> str | None:
        if record not in self._tables:
            named = self._tables_by_name.get(record.name, []) if record.identifier is None else []
            fitting = [table for table in named if self.record(table) is record]
            self._tables[record] = fitting[0] if len(fitting) == 1 else self._existing_table(record.identifier or "")
        return self._tables[record]

    def bindings(self, record: Record) -> tuple[Method, ...]:
        """By slot, inherited ones included."""
        if record not in self._bindings:
            rows = self._rows(_at(self._contents(self.table_of(record)), _BINDINGS, _BASE))
            self._bindings[record] = tuple(self._binding(slot, row) for slot, row in enumerate(rows))
        return self._bindings[record]

    def components(self, record: Record) -> tuple[Member, ...]:
        """As the tables state them. Unlike the debug info's, a scalar's `Pointer` has its attribute."""
        if record not in self._stated_members:
            table = self._contents(self.table_of(record))
            found = [self._component(row) for row in self._rows(_at(table, _COMPONENTS, _BASE))]
            if found and _number(table, HAS_PARENT_FIELD):
                found[0] = replace(found[0], is_base=True)
            found += map(self._procedure_pointer, self._rows(_at(table, _PROCEDURE_POINTERS, _BASE)))
            self._stated_members[record] = tuple(found)
        return self._stated_members[record]

    @cached_property
    def _tables_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity in self._module.entities(EntityKind.GLOBAL):
            if name := type_name(identifier_of_table(entity.name) or ""):
                found.setdefault(name, []).append(entity.name)
        return found

    def _existing_table(self, identifier: str) -> str | None:
        return next((symbol for symbol in table_symbols(identifier) if self._module.global_variable(symbol)), None)

    def _find(self, table: str, identifier: str) -> Record | None:
        contents = self._contents(table)
        size = _number(contents, _SIZE)
        described = [found for found in self._info.records_named(identifier) if size in (None, found.size)]
        if len(described) == 1:
            return described[0]
        parsed = parse_symbol(identifier)
        if parsed is None:
            return None
        record: Record = Record(
            "fortran",
            parsed.entity,
            size,
            "type",
            lambda: arrange_members(record, self.components),
            lambda: self.bindings(record),
            is_declaration=contents is None,
            identifier=identifier,
        )
        return record

    def _contents(self, symbol: Value | None) -> Value | None:
        found = self._module.global_variable(symbol) if isinstance(symbol, str) else None
        return found.initializer if found else None

    def _rows(self, symbol: Value | None) -> tuple[Value, ...]:
        contents = self._contents(symbol)
        return contents.elements if isinstance(contents, Aggregate) else ()

    def _binding(self, slot: int, row: Value) -> Method:
        address = _at(row, 0, 0)
        symbol = address.operands[0] if isinstance(address, Instruction) and address.opcode == "ptrtoint" else None
        function = self._module.function(symbol) if isinstance(symbol, str) else None
        subprogram = self._info.subprogram(function) if function else None
        signature = subprogram.signature if subprogram else None
        return Method(_name(row, 1), function.name[1:] if function else "", signature, slot)

    def _procedure_pointer(self, row: Value) -> Member:
        size = self._module.layout.pointer_size()
        signature = Signature("fortran", "", None, lambda: (void("fortran"),), variadic=True)
        return Member(_name(row, _NAME), self._info.pointer_to(signature), 8 * (_number(row, 1) or 0), 8 * size)

    def _component(self, row: Value) -> Member:
        attribute, rank = _ATTRIBUTES.get(_number(row, _GENRE)), min(_number(row, _RANK) or 0, MAX_RANK)
        code = type_codes.code_for(
            _number(row, _CATEGORY) or 0, _number(row, _KIND) or 0, _number(row, _NAME, _VERSION)
        )
        offset = _offset_field(row)
        element = self._element(row, code, offset)
        if attribute is None:
            bounds = self._contents(_at(row, offset + _BOUNDS, _BASE))
            type_ = self._info.array_of(element, (_subrange(bounds, d) for d in range(rank))) if rank else element
            size = type_.size
        else:
            layout = layout_for(rank, code == type_codes.STRUCT, self._module)
            size = layout.size
            dims = (Subrange(*(DescriptorBound(layout.dim(d, part)) for part in range(3))) for d in range(rank))
            if rank:
                type_ = self._info.array_of(element, dims, attribute)
            elif isinstance(element, Character) and element.length is None:
                type_ = replace(element, length=DescriptorBound(layout.elem_len))
            else:
                type_ = Pointer("fortran", "", layout.pointer_size, lambda: element, "*", attribute)
        return Member(_name(row, _NAME), type_, 8 * (_number(row, offset) or 0), None if size is None else 8 * size)

    def _element(self, row: Value, code: int | None, offset: int) -> SourceType:
        if code == type_codes.STRUCT:
            table = _at(row, offset + _DERIVED, _BASE)
            return (self.record(table) if isinstance(table, str) else None) or void("fortran")
        element = None if code is None else type_codes.type_of(code, self._info)
        if isinstance(element, Character) and (length := _explicit(_at(row, offset + _LENGTH))) is not None:
            return replace(element, length=length, size=length * element.kind)
        return element or Basic("fortran", "?", None, "other")


def _offset_field(row: Value) -> int:
    """Releases differ in the bytes and padding between a component's rank and its offset, which is its only `i64`."""
    types = row.types if isinstance(row, Aggregate) else ()
    return types.index(I64) if I64 in types else 0


def _at(value: Value | None, *path: int) -> Value | None:
    for index in path:
        if isinstance(value, Aggregate) and index < len(value.elements):
            value = value.elements[index]
        elif value is not Special.ZERO:
            return None
    return value


def _number(value: Value | None, *path: int) -> int | None:
    found = _at(value, *path)
    return 0 if found is Special.ZERO else found if isinstance(found, int) else None


def _explicit(value: Value | None) -> int | None:
    return _number(value, _VALUE_NUMBER) if _number(value, _VALUE_GENRE) == _EXPLICIT else None


def _subrange(bounds: Value | None, dimension: int) -> Subrange:
    lower, upper = _explicit(_at(bounds, dimension, 0)), _explicit(_at(bounds, dimension, 1))
    return Subrange(lower, None if lower is None or upper is None else max(upper - lower + 1, 0))


def _name(row: Value, field: int) -> str:
    """The global that holds a name is called after it."""
    symbol = _at(row, field, _BASE)
    parsed = parse_symbol(symbol[1:]) if isinstance(symbol, str) else None
    return parsed.entity.rpartition("%")[2] if parsed else ""
