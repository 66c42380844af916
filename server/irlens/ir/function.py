"""Functions. The header is read at once, and the body when it is first asked for."""

from __future__ import annotations

from collections import OrderedDict
from functools import cached_property
from hashlib import blake2b
from weakref import WeakValueDictionary

from irlens.ir.body import Body
from irlens.ir.numbering import renumbered
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser, Header, Parameter
from irlens.ir.parser.statements import code_of, read_statements, starts_statement
from irlens.ir.parser.values import Context
from irlens.ir.values import Attributes, Ref
from irlens.pausing import shared
from irlens.syntax.entities import Entity, EntityKind

__all__ = ["BodyCache", "Function", "Parameter"]

_CACHED_INSTRUCTIONS = 12_000


class BodyCache:
    """Holds the bodies used last. One that is held elsewhere is found again too, so its instructions stay the same."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._alive: WeakValueDictionary[int, Body] = WeakValueDictionary()
        self._recent: OrderedDict[int, Body] = OrderedDict()
        self._size = 0

    def body_of(self, function: Function) -> Body:
        stamp = function.stamp
        if body := self._recent.get(stamp):
            self._recent.move_to_end(stamp)
            return body
        body = self._alive.get(stamp) or shared((self, stamp), function.read_body)
        if stamp in self._recent:  # another request's, during a pause
            return self._recent[stamp]
        self._alive[stamp] = self._recent[stamp] = body
        self._size += len(body.instructions) + 1
        while self._size > _CACHED_INSTRUCTIONS and len(self._recent) > 1:
            self.drop(next(iter(self._recent)))
        return body

    def drop(self, stamp: int) -> None:
        if body := self._recent.pop(stamp, None):
            self._size -= len(body.instructions) + 1

    def drop_all(self) -> None:
        self._recent.clear()
        self._size = 0


class Function:
    """A definition or a declaration, as its text was when this was made."""

    def __init__(self, entity: Entity, bodies: BodyCache) -> None:
        self.entity, self.name = entity, entity.name
        self.is_definition = entity.kind is EntityKind.DEFINE
        self.text = entity.section.buffer.slice(entity.start, entity.end)
        self.error: str | None = None  # why the header could not be read to its end
        self._bodies, self._dump = bodies, entity.section.dump
        self._body_line, self._body_prefix = 0, ""
        header = self._read_header()
        self.result, self.parameters, self.variadic = header.result, tuple(header.parameters), header.variadic
        self.linkage, self.calling_convention = header.linkage, header.calling_convention
        self.result_attributes = header.result_attributes
        self.attributes: Attributes = header.attributes
        dbg = header.attachments.get("dbg")
        self.dbg = dbg.number if isinstance(dbg, Ref) else None

    def __repr__(self) -> str:
        return f"Function({self.name})"

    @cached_property
    def stamp(self) -> int:
        """Stands for this text of the function, in any process."""
        return int.from_bytes(blake2b(self.text, digest_size=7, salt=b"%d" % self._dump).digest(), "big")

    @cached_property
    def line_count(self) -> int:
        return self.text.count(b"\n") + 1

    @property
    def body(self) -> Body:
        """A declaration's has no blocks."""
        return self._bodies.body_of(self)

    @property
    def is_closed(self) -> bool:
        """Whether a definition has its `}`."""
        return self.body.is_closed

    def read_body(self) -> Body:
        if not self.is_definition:
            return Body((), ())
        rest = self.text.split(b"\n", self._body_line + 1)[self._body_line + 1 :]
        text = "\n".join([self._body_prefix, *(renumbered(part, self._dump) for part in rest)])
        statements = read_statements(text, self._body_line, self._bodies.context)
        return Body(statements, (parameter.name for parameter in self.parameters))

    def _read_header(self) -> Header:
        header = Header()
        source = renumbered(self._header_text(), self._dump)
        parser = EntityParser(source, self._bodies.context)
        self._body_line = source.count("\n")
        try:
            parser.header(header)
        except ParseError as error:
            self.error = str(error)
            return header
        if self.is_definition and parser.peek():  # the body starts on the header's line
            after = parser.span(parser.at - 1)[1]
            self._body_line = source.count("\n", 0, after)
            self._body_prefix = source[after:].partition("\n")[0]
        return header

    def _header_text(self) -> bytes:
        """Up to the line that ends with `{`, and short of any that starts a statement."""
        text, start = self.text, 0
        while self.is_definition and start < len(text):
            end = text.find(b"\n", start) % (len(text) + 1)
            code = code_of(text[start:end].decode(errors="replace"))
            if start and starts_statement(code):
                return text[: start - 1]
            if code.endswith("{"):
                return text[:end]
            start = end + 1
        return text
