"""The map entries that OpenMP passes to the offloading runtime: each one's name, size and flags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from irlens.engine.expressions.tree import Address, Name, start_of
from irlens.engine.facts.model import Fact, Quantity
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.parallel.forks import object_at
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.reading import Pair
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import I32, I64, PTR, Type, int_type

_MOST_ENTRIES = 64
_KERNEL = "@__tgt_target_kernel"
# The calls that take the count and the arrays as arguments, and the position of the count.
_DATA_CALL = re.compile(r"@__tgt_target_data_(begin|end|update)(?:_nowait)?_mapper")
_OLD_KERNEL = re.compile(r"@__tgt_target(?:_teams)?(?:_nowait)?_mapper")

# LLVM's `OpenMPOffloadMappingFlags`.
_TO, _FROM, _BY_VALUE, _MEMBER_SHIFT = 0x1, 0x2, 0x100, 48
_DIRECTIONS = {_TO: "to", _FROM: "from", _TO | _FROM: "tofrom"}
_FLAGS = {
    0x4: "always",
    0x8: "delete",
    0x10: "with its pointer",
    0x20: "kernel argument",
    0x40: "returns its device address",
    0x80: "private",
    0x200: "implicit",
    0x400: "close",
    0x1000: "present",
    0x2000: "hold",
    0x100000000000: "not contiguous",
}
_INSTEAD_OF_COPY = {_BY_VALUE: "by value", 0x4000: "attach", 0x8: "delete", 0x80: "private"}


class _Entry(NamedTuple):
    name: str | None
    size: Quantity | None
    flags: int


class Maps:
    def __init__(self, namer: Namer, point: Point) -> None:
        self._namer, self._point = namer, point
        self._unit, self._trace = namer.resolver.unit, namer.resolver.trace
        self._reader = self._trace.reader.scratch(point)

    def describe(self, fact: Fact) -> None:
        title, arguments = self._arguments(direct_callee(self._point.instruction) or "")
        if len(arguments) < 6 or not isinstance(count := arguments[0], int):
            return
        entries = list(self._entries(min(count, _MOST_ENTRIES), *arguments[1:6]))
        groups: dict[str, list[str]] = {}
        for entry in entries:
            if entry.name and (action := _action(entry.flags)) != "attach" and not _is_copied_member(entry, entries):
                groups.setdefault(action, []).append(entry.name)
        listed = "; ".join(f"{action} {', '.join(dict.fromkeys(names))}" for action, names in groups.items())
        fact.summary = f"{title}: {listed}" if listed else title
        fact.notes += (f"map {number}: {_sentence(entry)}" for number, entry in enumerate(entries, 1))
        if count > len(entries):
            fact.notes.append(f"and {count - len(entries)} more")

    def _arguments(self, callee: str) -> tuple[str, list[Abstract]]:
        """The count, then the addresses of the bases, starts, sizes, flags and names."""
        instruction = self._point.instruction
        values = [self._trace.value(instruction, at) for at in range(len(instruction.operands))]
        if found := _DATA_CALL.fullmatch(callee):
            return f"target data {found[1]}", values[2:]
        if _OLD_KERNEL.fullmatch(callee):
            return "target", values[3:]
        if callee != _KERNEL or len(values) < 6:
            return "", []
        step = self._unit.layout.pointer_size()
        arrays = (self._read(values[5], 8 + number * step, PTR)[0] for number in range(5))
        return "target", [self._read(values[5], 4, I32)[0], *arrays]

    def _read(self, address: Abstract, offset: int, type: Type) -> Pair:
        if not isinstance(address, Pointer) or address.base.kind is Kind.NULL:
            return None, None
        at, size = address + offset, self._unit.layout.store_size(type) or 0
        contents, start = self._trace.operands.contents(self._point.memory, at)
        return self._reader.read(contents, start, type, size, None)

    def _entries(
        self, count: int, bases: Abstract, _starts: Abstract, sizes: Abstract, flags: Abstract, names: Abstract
    ) -> Iterator[_Entry]:
        step = self._unit.layout.pointer_size()
        for number in range(count):
            kind, (size, spelled) = self._read(flags, 8 * number, I64)[0], self._read(sizes, 8 * number, I64)
            if not isinstance(kind, int):
                return
            name = self._stated_name(self._read(names, step * number, PTR)[0])
            name = name or self._name_of(self._read(bases, step * number, PTR)[1], size)
            bytes = size if isinstance(size, int) else self._namer.current_quantity(_without_null_guard(spelled))
            yield _Entry(name, bytes, kind % (1 << 64))

    def _stated_name(self, address: Abstract) -> str | None:
        """clang writes `;name;file;line;column;;`, and flang has the file first."""
        variable = self._unit.module.global_variable(address.base.name or "") if isinstance(address, Pointer) else None
        text = variable.initializer if variable else None
        fields = text.decode(errors="replace").split(";") if isinstance(text, bytes) else []
        name = fields[2 if self._unit.is_fortran else 1] if len(fields) > 2 else None
        return None if name == "unknown" else name

    def _name_of(self, base: Abstract, size: Abstract) -> str | None:
        """A value narrower than a pointer is passed as the start of a slot of that size."""
        if isinstance(base, Pointer) and (place := object_at(self._namer, base)):
            return self._namer.expression(place)
        load = base.base if isinstance(base, Pointer) else sole_symbol(base)
        if load and load.point and load.location and load.location.base.is_temporary and size in (1, 2, 4):
            assert isinstance(size, int)
            contents, start = load.point.memory.contents(load.location)
            base = self._reader.read(contents, start, int_type(8 * size), size, None)[1]
        name = self._namer.value(base) if load and load.kind is not Kind.NULL else None
        is_variable = name and name.is_current and not isinstance(name, Address) and isinstance(start_of(name), Name)
        return self._namer.text(name) if name and is_variable else None


def _without_null_guard(size: Abstract) -> Abstract:
    """flang maps no bytes of an array that is not allocated."""
    guard = sole_symbol(size)
    return guard.operands[2] if guard and guard.operator == "?" and guard.operands[1] == 0 else size


def _is_copied_member(entry: _Entry, entries: list[_Entry]) -> bool:
    """flang maps a descriptor in pieces before its data. The last entry of a name says what the clause said."""
    later = entries[next(at for at, each in enumerate(entries) if each is entry) + 1 :]
    return any(other.name == entry.name and other.flags >> _MEMBER_SHIFT for other in later)


def _action(flags: int) -> str:
    special = (word for bit, word in _INSTEAD_OF_COPY.items() if flags & bit)
    return _DIRECTIONS.get(flags & (_TO | _FROM)) or next(special, "alloc")


def _sentence(entry: _Entry) -> str:
    words = [_action(entry.flags), *(word for bit, word in _FLAGS.items() if entry.flags & bit)]
    if parent := entry.flags >> _MEMBER_SHIFT:
        words.append(f"member of map {parent}")
    size = [] if entry.size is None else [f"{entry.size} bytes"]
    return ", ".join([entry.name or "unnamed", *size, *dict.fromkeys(words)])
