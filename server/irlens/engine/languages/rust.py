"""Rust, which follows a reference by itself to a field, an element or a method."""

from collections.abc import Mapping
from typing import ClassVar

from irlens.debuginfo.spelling import spell
from irlens.engine.expressions.tree import Cast, Dereference, Expr, Field, Index, Operation
from irlens.engine.languages.language import ATOM, PREFIX, Binds, Language, Text


class Rust(Language):
    NULL = "null()"
    OPERATORS: ClassVar[Mapping[str, str]] = {"~": "!", "pow": "powf", "log": "ln"}

    def method_of(self, receiver: Expr, name: str) -> str:
        return f"{self._followed(receiver)}.{name}"

    def _followed(self, object: Expr) -> str:
        while isinstance(object, Dereference):
            object = object.operand
        return self._inside(object, ATOM)

    def _field(self, field: Field, wide: bool) -> Text:
        name = field.member.name
        return (self.method_of(field.owner, name), ATOM) if name else self._write(field.owner, wide)

    def _index(self, index: Index, wide: bool) -> Text:
        subscripts = "".join(f"[{self.text(each)}]" for each in reversed(index.subscripts))
        return self._followed(index.array) + subscripts, ATOM

    def _cast(self, cast: Cast, wide: bool) -> Text:
        return f"{self._inside(cast.operand, PREFIX, wide)} as {spell(cast.to)}", Binds.LOOSE

    def _choice(self, condition: Expr, chosen: Expr, other: Expr, wide: bool) -> Text:
        test, first, second = (self.text(part, wide) for part in (condition, chosen, other))
        return f"if {test} {{ {first} }} else {{ {second} }}", Binds.CHOICE

    def _built_in(self, function: str, operation: Operation, wide: bool) -> Text:
        first, *rest = operation.operands
        return f"{self._inside(first, ATOM, wide)}.{function}({self._listed(rest, wide)})", ATOM
