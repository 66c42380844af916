"""A module of textual IR: the way in to everything that the reader knows. Lines count from 0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from irlens.ir import unreadable
from irlens.ir.contents import Contents
from irlens.ir.function import Function
from irlens.ir.globals import GlobalVariable
from irlens.ir.layout import DataLayout
from irlens.ir.metadata import Metadata
from irlens.ir.numbering import unique_number
from irlens.ir.parser.entities import value_number
from irlens.ir.types import Type
from irlens.ir.unreadable import Unreadable
from irlens.ir.values import Attributes, Instruction
from irlens.syntax import search
from irlens.syntax.buffer import Buffer
from irlens.syntax.entities import Entity, EntityKind, Section
from irlens.syntax.index import Index
from irlens.syntax.lines import LinePattern
from irlens.syntax.tokens import Token, TokenKind, tokenize

__all__ = ["Dump", "Function", "GlobalVariable", "Module", "Unreadable"]

_FUNCTIONS = (EntityKind.DEFINE, EntityKind.DECLARE)
_PASS = re.compile(r"IR Dump (?:After |Before )?(?:\d+-)?(.*?)(?: on .*)?$")
_REFERENCE = LinePattern(r'(?:[^;!"\n]++|"[^"\n]*+"|!(?![0-9]))*+![0-9]')


@dataclass(frozen=True, slots=True)
class Dump:
    """One part of a log from `-print-after-all` or the like."""

    title: str  # `IR Dump After SROAPass on main`
    pass_name: str
    line: int


class Module:
    def __init__(self, data: bytes) -> None:
        self.buffer = Buffer(data)
        self.generation = 0  # changes on any edit that is not wholly inside one function's body
        self.revision = 0  # changes on every edit
        self._index = Index(self.buffer)
        self._contents = Contents(self._index)

    def edit(self, start: int, end: int, new: bytes) -> None:
        """Replaces the bytes between two offsets."""
        if not 0 <= start <= end <= len(self.buffer):
            raise ValueError(f"bytes {start} to {end} are not a range in a text of {len(self.buffer)} bytes")
        self.revision += 1
        if definition := self._index.edit(start, end, new):
            self._contents.forget_function(definition)
        else:
            self.generation += 1
            self._contents = Contents(self._index)

    def drop_bodies(self) -> None:
        """They are parsed again if they are asked for."""
        self._contents.bodies.drop_all()

    @property
    def layout(self) -> DataLayout:
        return self._contents.layout

    @property
    def metadata(self) -> Metadata:
        return self._contents.metadata

    @property
    def triple(self) -> str:
        return self._contents.directives.get("triple", "")

    @property
    def source_filename(self) -> str:
        return self._contents.directives.get("source_filename", "")

    def function(self, name: str) -> Function | None:
        """The first definition, or else the first declaration."""
        entity = self._index.first(name, EntityKind.DEFINE) or self._index.first(name, EntityKind.DECLARE)
        return self._contents.function(entity) if entity else None

    def functions(self) -> Iterator[Function]:
        return map(self._contents.function, self.entities(*_FUNCTIONS))

    def function_of(self, entity: Entity | None) -> Function | None:
        return self._contents.function(entity) if entity and entity.kind in _FUNCTIONS else None

    def function_at(self, line: int) -> Function | None:
        return self.function_of(self.entity_at(line))

    def global_variable(self, name: str) -> GlobalVariable | None:
        entity = self._index.first(name, EntityKind.GLOBAL)
        return self._contents.global_variable(entity) if entity else None

    def global_variables(self) -> Iterator[GlobalVariable]:
        return map(self._contents.global_variable, self.entities(EntityKind.GLOBAL))

    def global_at(self, line: int) -> GlobalVariable | None:
        entity = self.entity_at(line)
        return self._contents.global_variable(entity) if entity and entity.kind is EntityKind.GLOBAL else None

    def alias_target(self, name: str) -> str | None:
        """The global that an alias is another name for, or an ifunc's resolver. It may be an alias itself."""
        entity = self._index.first(name, EntityKind.ALIAS)
        target = self._contents.global_variable(entity).initializer if entity else None
        while isinstance(target, Instruction) and target.opcode in ("bitcast", "addrspacecast"):
            target = target.operands[0]
        return target if isinstance(target, str) else None

    def named_type(self, name: str) -> Type | None:
        """The body of `%name`; None if it is opaque or not defined."""
        return self._contents.named_type(name)

    def type_names(self) -> list[str]:
        return list(dict.fromkeys(entity.name for entity in self.entities(EntityKind.TYPE)))

    def attributes(self, attributes: Attributes) -> Attributes:
        """With each group such as `#3` replaced by what it holds."""
        expanded: dict[str, str] = {}
        for key, argument in attributes.items():
            if key[0] == "#":
                expanded.update(self._contents.attribute_group(key))
            else:
                expanded[key] = argument
        return expanded

    def entities(self, *kinds: EntityKind) -> Iterator[Entity]:
        """In the order of the text, duplicates too. With no kinds, all but numbered metadata."""
        entities = self._index.entities(with_nodes=EntityKind.METADATA in kinds)
        return (entity for entity in entities if entity.kind in kinds) if kinds else entities

    def entity_at(self, line: int) -> Entity | None:
        offset = self.buffer.offset_of(line)
        return self._index.section_at(offset).entity_at(offset) if line >= 0 and offset < len(self.buffer) else None

    def entities_between(self, first_line: int, last_line: int) -> Iterator[Entity]:
        """Those that overlap a range of lines, both ends included, but for numbered metadata."""
        return self._index.between(self.buffer.offset_of(first_line), self.buffer.offset_of(last_line + 1))

    def definitions(self, name: str, line: int | None = None) -> list[Entity]:
        """The entities of a name, and for a numbered node, the one that counts.

        In a log, `line` picks the dump. Only symbols and types are then looked for in the others.
        """
        if name[:1] == "!" and (number := value_number(name)) is not None:
            entity = self.metadata.entity(self.node_number(number, line or 0))
            return [entity] if entity else []
        entities = self._index.named(name)
        if line is None or not self.is_log:
            return list(entities)
        dump = self._section_at(line).dump
        return [e for e in entities if e.section.dump == dump] or (list(entities) if name[:1] in "@%$" else [])

    def line_of(self, item: Function | GlobalVariable | Entity) -> int:
        return self.buffer.line_of((item if isinstance(item, Entity) else item.entity).start)

    def last_line_of(self, item: Function | GlobalVariable | Entity) -> int:
        return self.buffer.line_of((item if isinstance(item, Entity) else item.entity).end)

    def tokens(self, line: int) -> list[Token]:
        return list(tokenize(self.buffer.data, self.buffer.offset_of(line), self.buffer.line_end(line)))

    def token_at(self, offset: int) -> Token | None:
        """A cursor just after a token is still on it, unless another starts there that is not punctuation."""
        touching = [token for token in self.tokens(self.buffer.line_of(offset)) if token.start <= offset <= token.end]
        named = [token for token in touching if token.kind is not TokenKind.PUNCTUATION] or touching
        return named[-1] if named else None

    def occurrences(self, name: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
        """Wherever a name is written between two offsets, but for strings and comments."""
        return search.occurrences(self.buffer, name, start, len(self.buffer) if end is None else end)

    def unreadable(self, function: Function) -> list[Unreadable]:
        """In a definition. A declaration's faults are among those of the top level."""
        return unreadable.in_function(function, self.line_of(function)) if function.is_definition else []

    def unreadable_at_top_level(self) -> Iterator[Unreadable]:
        """This parses everything outside the definitions. In a log, text that is no entity is expected."""
        for section in self._index.sections:
            yield from unreadable.in_tail(section, self._contents, with_stray_text=not self.is_log)

    @property
    def is_log(self) -> bool:
        return len(self._index.dumps) > 1

    @property
    def is_split(self) -> bool:
        """A lit test that `split-file` cuts into several files. It is read as a log, with a dump for each."""
        return self._index.is_split and self.is_log

    def parts(self) -> Iterator[tuple[str, bytes]]:
        """The name and text of each file of a split test, after empty lines so that every line keeps its number."""
        for dump, sections in zip(self.dumps, self._index.dumps[1:], strict=True):
            yield dump.title, b"\n" * (dump.line + 1) + self.buffer.slice(sections[0].tail_start, sections[-1].end)

    @property
    def dumps(self) -> list[Dump]:
        return [self._dump(sections[0]) for sections in self._index.dumps[1:]]

    def node_number(self, written: int, line: int) -> int:
        """The number by which `metadata` knows the `!written` of a line. They differ only in a log."""
        return unique_number(written, self._section_at(line).dump) if self.is_log else written

    @property
    def lacks_metadata(self) -> bool:
        """Whether the text refers to numbered metadata and defines none, as a snippet or a log of functions does."""
        if any(section.has_nodes for section in reversed(self._index.sections)):
            return False
        return _REFERENCE.search(self.buffer.data, 0, len(self.buffer)) is not None

    def _section_at(self, line: int) -> Section:
        return self._index.section_at(self.buffer.offset_of(line))

    def _dump(self, section: Section) -> Dump:
        line = self.buffer.line_of(section.start)
        text = self.buffer.line(line).decode(errors="replace")
        title = (text.partition("*** ")[2].partition(" ***")[0] or text.partition("--- ")[2]).strip()
        match = _PASS.match(title)
        return Dump(title, match[1] if match else title, line)
