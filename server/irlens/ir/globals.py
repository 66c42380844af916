"""Global variables and aliases."""

from __future__ import annotations

import re
from functools import cached_property

from irlens.ir.numbering import source_of
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser, GlobalParts
from irlens.ir.parser.values import Context
from irlens.ir.values import Value
from irlens.syntax.entities import Entity
from irlens.syntax.names import strip_comment

_LONG = 4096
_ARRAY = re.compile(r"(.{0,1000}? (?:global|constant) \[[^,]{0,1000}?\]) \[.*\]([^\]]*)")


class GlobalVariable:
    """An alias is read as one too, with what it stands for as its initializer."""

    def __init__(self, entity: Entity, context: Context) -> None:
        self.entity, self.name = entity, entity.name
        self._source, self._context = source_of(entity), context
        parts = self._without_long_table() or self._whole[0]
        self.type, self.is_constant, self.dbg = parts.type, parts.is_constant, parts.dbg
        self.linkage, self.address_space, self.alignment = parts.linkage, parts.address_space, parts.alignment
        self.is_thread_local, self.is_externally_initialized = parts.is_thread_local, parts.is_externally_initialized

    def __repr__(self) -> str:
        return f"GlobalVariable({self.name})"

    @property
    def initializer(self) -> Value | None:
        return self._whole[0].value

    @property
    def error(self) -> str | None:
        """Why the line could not be read to its end."""
        return self._whole[1]

    @cached_property
    def _whole(self) -> tuple[GlobalParts, str | None]:
        return self._parse(self._source)

    def _without_long_table(self) -> GlobalParts | None:
        """A table may have millions of elements, which are not read just to learn its type."""
        line = self._source.partition("\n")[0]
        match = _ARRAY.fullmatch(strip_comment(line)) if len(line) > _LONG else None
        if match is None:
            return None
        parts, error = self._parse(f"{match[1]} undef{match[2]}")
        return None if error else parts

    def _parse(self, source: str) -> tuple[GlobalParts, str | None]:
        parts = GlobalParts()
        try:
            EntityParser(source, self._context).global_value(parts)
        except ParseError as error:
            return parts, str(error)
        return parts, None
