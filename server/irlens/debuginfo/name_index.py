"""Finds type nodes by name, without parsing any metadata."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from irlens.ir.module import Module
from irlens.syntax.names import decode, string_text

_NUMBER = re.compile(rb"[ \t]*!(\d{1,10})")
_STEM = re.compile(rb'\bname: "([^"<]*)')
_BASE = re.compile(rb"\bbaseType: !(\d{1,10})")
_SCOPE = re.compile(rb"\bscope: !(\d{1,10})")
_IDENTIFIER = re.compile(rb'\bidentifier: "([^"]*)')


@dataclass(slots=True)
class _Table:
    by_stem: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    by_key: dict[str | int, int] = field(default_factory=dict)  # by identifier, or by the node that a typedef names


class NameIndex:
    """A stem is a name without scopes and template arguments. Each table takes one search of the text."""

    def __init__(self, module: Module) -> None:
        self._module = module

    def definitions(self, stem: str) -> list[int]:
        """Structs, classes, unions and enums, but no forward declarations. The stem "" gives those without a tag."""
        return self._composites.by_stem.get(stem, [])

    def identified(self, identifier: str) -> int | None:
        return self._composites.by_key.get(identifier)

    def typedefs(self, stem: str) -> list[int]:
        return self._typedefs.by_stem.get(stem, [])

    def typedef_of(self, number: int) -> int | None:
        return self._typedefs.by_key.get(number)

    def named_types(self) -> list[int]:
        """Every definition and typedef."""
        tables = (self._composites, self._typedefs)
        return sorted(number for table in tables for numbers in table.by_stem.values() for number in numbers)

    def first_members(self) -> Iterator[tuple[int, int]]:
        """The type of each member or base at offset 0, with the record that has it."""
        for needle in (b"DW_TAG_member", b"DW_TAG_inheritance"):
            for line, dump_start in self._lines_holding(needle):
                if b" offset: " not in line and (base := _BASE.search(line)) and (scope := _SCOPE.search(line)):
                    yield dump_start + int(base[1]), dump_start + int(scope[1])

    @cached_property
    def _composites(self) -> _Table:
        return self._table(b"!DICompositeType(", _IDENTIFIER)

    @cached_property
    def _typedefs(self) -> _Table:
        return self._table(b"DW_TAG_typedef", _BASE)

    def _table(self, needle: bytes, key_pattern: re.Pattern[bytes]) -> _Table:
        table = _Table()
        for line, dump_start in self._lines_holding(needle):
            numbered = _NUMBER.match(line)
            if not numbered or b"DIFlagFwdDecl" in line or b"DW_TAG_array_type" in line or b"_variant_part" in line:
                continue
            number, stem, key = dump_start + int(numbered[1]), _STEM.search(line), key_pattern.search(line)
            table.by_stem[string_text(decode(stem[1])) if stem else ""].append(number)
            if key:
                table.by_key.setdefault(dump_start + int(key[1]) if key_pattern is _BASE else decode(key[1]), number)
        return table

    def _lines_holding(self, needle: bytes) -> Iterator[tuple[bytes, int]]:
        """Each with the number that `!0` has there, which differs between the dumps of a log."""
        module, buffer = self._module, self._module.buffer
        end, is_log = module.metadata.start, module.is_log
        while (found := buffer.data.find(needle, end)) >= 0:
            end = buffer.end_of_line_at(found)
            dump_start = module.node_number(0, buffer.line_of(found)) if is_log else 0
            yield buffer.slice(buffer.start_of_line_at(found), end), dump_start
