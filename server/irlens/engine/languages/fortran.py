"""Fortran, where nothing is written for taking an address or following a pointer."""

from collections.abc import Mapping
from typing import ClassVar

from irlens.debuginfo.types import Basic
from irlens.engine.expressions.tree import Address, Cast, Dereference, Expr, Field, Index, Operation
from irlens.engine.languages.language import ATOM, PREFIX, Language, Text

_DEFAULT_KIND = 4
_TO_INTEGER = {"floor": "floor", "ceil": "ceiling", "round": "nint"}


class Fortran(Language):
    NULL = "null()"
    TRUTHS = (".false.", ".true.")
    OPERATORS: ClassVar[Mapping[str, str]] = {
        **{"!=": "/=", "&&": ".and.", "||": ".or.", "!": ".not. ", "~": "not"},
        **{"%": "mod", "&": "iand", "|": "ior", "^": "ieor", "<<": "shiftl", ">>": "shiftr"},
        **{"copysign": "sign", "ceil": "ceiling", "trunc": "aint", "round": "anint", "lround": "nint"},
        **{"popcount": "popcnt", "clz": "leadz", "ctz": "trailz"},
    }

    def method_of(self, receiver: Expr, name: str) -> str:
        return f"{self._inside(receiver, ATOM)}%{name}"

    def _with_suffix(self, real: str) -> str:
        return real.replace("e", "d") if "e" in real else f"{real.removesuffix('.0')}d0"

    def _field(self, field: Field, wide: bool) -> Text:
        name = field.member.name
        return (self.method_of(field.owner, name), ATOM) if name else self._write(field.owner, wide)

    def _index(self, index: Index, wide: bool) -> Text:
        return f"{self.text(index.array)}({self._listed(index.subscripts)})", ATOM

    def _dereference(self, node: Dereference, wide: bool) -> Text:
        return self._write(node.operand, wide)

    def _address(self, node: Address, wide: bool) -> Text:
        return self._write(node.operand, wide)

    def _factor(self, factor: Expr, wide: bool) -> str:
        return self._inside(factor, PREFIX, wide)

    def _cast(self, cast: Cast, wide: bool) -> Text:
        type = cast.to.bare
        if not isinstance(type, Basic):
            return self._write(cast.operand, wide)
        kind = "" if type.size == _DEFAULT_KIND else f", {type.size}"
        if type.encoding != "float" and isinstance(inner := cast.operand, Operation) and inner.operator in _TO_INTEGER:
            return f"{_TO_INTEGER[inner.operator]}({self._listed(inner.operands, wide)}{kind})", ATOM
        if type.encoding != "float":
            return f"int({self.text(cast.operand, wide)}{kind})", ATOM
        operand = self.text(cast.operand, wide)
        return f"dble({operand})" if type.size == 8 else f"real({operand}{kind})", ATOM

    def _choice(self, condition: Expr, chosen: Expr, other: Expr, wide: bool) -> Text:
        return f"merge({self._listed((chosen, other, condition), wide)})", ATOM

    def _built_in(self, function: str, operation: Operation, wide: bool) -> Text:
        if function == "pow":
            return "**".join(self._inside(each, ATOM, wide) for each in operation.operands), PREFIX
        return super()._built_in(function, operation, wide)
