"""Rust, which follows a reference by itself to a field, an element or a method."""

import re
from collections.abc import Mapping
from typing import ClassVar

from irlens.debuginfo.spelling import spell
from irlens.debuginfo.type_names import public_name, stem_of
from irlens.engine.expressions.tree import (
    Call,
    Cast,
    Dereference,
    Expr,
    Field,
    Gives,
    Index,
    IrName,
    Operation,
    Word,
)
from irlens.engine.languages import rust_library
from irlens.engine.languages.language import ATOM, PREFIX, Binds, Language, Text

_OWN_CLOSURE = IrName("%_1")  # as rustc names the first parameter of a closure
_NUMBERED = re.compile(r"^__(?=\d+$)")


class Rust(Language):
    NULL = "null()"
    OPERATORS: ClassVar[Mapping[str, str]] = {
        **{"~": "!", "pow": "powf", "log": "ln", "log1p": "ln_1p", "expm1": "exp_m1", "isnan": "is_nan"},
        **{"popcount": "count_ones", "clz": "leading_zeros", "ctz": "trailing_zeros"},
        **{"bswap": "swap_bytes", "rotl": "rotate_left", "add_sat": "saturating_add", "sub_sat": "saturating_sub"},
    }

    def in_public_words(self, expr: Expr) -> Expr:
        return rust_library.in_public_words(expr)

    def method_of(self, receiver: Expr, name: str) -> str:
        return f"{self._followed(receiver)}.{name}"

    def _followed(self, object: Expr) -> str:
        return self._inside(_behind_references(object), ATOM)

    def object_text(self, object: Expr) -> str:
        return self.text(_behind_references(object))

    def _call(self, call: Call, wide: bool) -> Text:
        if isinstance(call, Word) and call.gives is Gives.VARIANT:
            return f"{call.name}({self._followed(call.owner)})", ATOM
        if isinstance(call, Word) and isinstance(text := call.owner, Word) and text.name == "as_bytes":
            return super()._call(Word(text.owner, call.name), wide)  # a string has those methods itself
        return super()._call(call, wide)

    def _field(self, field: Field, wide: bool) -> Text:
        """A tuple's members are numbers, and a closure's are the variables that it captured."""
        name = _NUMBERED.sub("", field.member.name)
        is_closure = field.record is not None and stem_of(field.record.name).startswith("{closure_env")
        if is_closure and _behind_references(field.owner) == _OWN_CLOSURE:
            return name.removeprefix("_ref__").replace("__", "."), ATOM
        return (self.method_of(field.owner, name), ATOM) if name else self._write(field.owner, wide)

    def _index(self, index: Index, wide: bool) -> Text:
        subscripts = "".join(f"[{self.text(each)}]" for each in reversed(index.subscripts))
        return self._followed(index.array) + subscripts, ATOM

    def _cast(self, cast: Cast, wide: bool) -> Text:
        return f"{self._inside(cast.operand, PREFIX, wide)} as {public_name(spell(cast.to))}", Binds.LOOSE

    def _choice(self, condition: Expr, chosen: Expr, other: Expr, wide: bool) -> Text:
        test, first, second = (self.text(part, wide) for part in (condition, chosen, other))
        return f"if {test} {{ {first} }} else {{ {second} }}", Binds.CHOICE

    def _built_in(self, function: str, operation: Operation, wide: bool) -> Text:
        first, *rest = operation.operands
        return f"{self._inside(first, ATOM, wide)}.{function}({self._listed(rest, wide)})", ATOM


def _behind_references(object: Expr) -> Expr:
    while isinstance(object, Dereference):
        object = object.operand
    return object
