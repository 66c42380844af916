"""What all languages have in common: sums, products, operators and where parentheses go."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Any, ClassVar, TypeAlias

from irlens.debuginfo.types import Basic
from irlens.debuginfo.types import Language as LanguageName
from irlens.engine.conventions import conventions_of
from irlens.engine.expressions.tree import (
    Address,
    Call,
    Cast,
    Constant,
    Dereference,
    Expr,
    Field,
    Index,
    IrName,
    Name,
    Old,
    Operation,
    Private,
    Product,
    Range,
    Sum,
    Unknown,
    Word,
)


class Binds(IntEnum):
    CHOICE = 0
    LOGIC = 1
    LOOSE = 2  # comparisons and bit operations, which always get parentheses inside another
    SUM = 3
    PRODUCT = 4
    PREFIX = 5
    ATOM = 6


Text: TypeAlias = tuple[str, Binds]

ATOM, PREFIX, PRODUCT, SUM = Binds.ATOM, Binds.PREFIX, Binds.PRODUCT, Binds.SUM
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_PREFIXES = {"negative": "-", "!": "!", "~": "~"}
_LARGEST_DECIMAL_MASK = 255
_LARGEST_INT = 2**31 - 1


class Language(ABC):
    """Each method writes one kind of node. With `wide`, sums get spaces, as they do in a statement."""

    NULL: ClassVar[str]
    PLAIN_NULL: ClassVar[Expr] = Constant(None)
    LIST: ClassVar[str] = "[{}]"
    TRUTHS: ClassVar[tuple[str, str]] = ("false", "true")
    OPERATORS: ClassVar[Mapping[str, str]] = {}  # those that C spells otherwise; a word is a function

    def __init__(self, name: LanguageName) -> None:
        self.name = name
        self.conventions = conventions_of(name)
        self._writers: dict[type[Expr], Callable[[Any, bool], Text]] = {
            Name: self._name,
            IrName: self._name,
            Unknown: lambda *_: ("?", ATOM),
            Constant: self._constant,
            Field: self._field,
            Index: self._index,
            Range: self._range,
            Dereference: self._dereference,
            Address: self._address,
            Old: lambda old, wide: (f"old({self.text(old.operand, wide)})", ATOM),
            Private: self._part,
            Cast: self._cast,
            Call: self._call,
            Word: self._call,
            Operation: self._operation,
            Product: self._product,
            Sum: self._sum,
        }

    def text(self, expr: Expr, wide: bool = False) -> str:
        return self._writers[type(expr)](expr, wide)[0]

    def object_text(self, object: Expr) -> str:
        """Where it is spoken of, and not used."""
        return self.text(object)

    def in_public_words(self, expr: Expr) -> Expr:
        """With the private members of the standard library's types as its users would write them."""
        return expr

    def _write(self, expr: Expr, wide: bool) -> Text:
        return self._writers[type(expr)](expr, wide)

    def _inside(self, expr: Expr, least: Binds, wide: bool = False) -> str:
        text, binds = self._writers[type(expr)](expr, wide)
        return text if binds >= least else f"({text})"

    def _listed(self, arguments: Iterable[Expr], wide: bool = False) -> str:
        return ", ".join([self.text(argument, wide) for argument in arguments])

    @abstractmethod
    def _field(self, field: Field, wide: bool) -> Text: ...

    @abstractmethod
    def _index(self, index: Index, wide: bool) -> Text: ...

    @abstractmethod
    def _cast(self, cast: Cast, wide: bool) -> Text: ...

    @abstractmethod
    def _choice(self, condition: Expr, chosen: Expr, other: Expr, wide: bool) -> Text: ...

    @abstractmethod
    def method_of(self, receiver: Expr, name: str) -> str: ...

    def _name(self, name: Name | IrName, wide: bool) -> Text:
        return name.text, ATOM

    def _constant(self, constant: Constant, wide: bool) -> Text:
        value = constant.value
        if value is None:
            return self.NULL, ATOM
        if isinstance(value, bool):
            return self.TRUTHS[value], ATOM
        if isinstance(value, str):
            return json.dumps(value, ensure_ascii=False), ATOM
        if (
            isinstance(value, int) and constant.type and " " <= chr(value % 256) <= "~"
        ):  # of integers, only a `char` has one
            return repr(chr(value)) if value != ord("'") else r"'\''", ATOM
        text = self._with_suffix(repr(value)) if isinstance(value, float) and constant.type else repr(value)
        return text, SUM if value < 0 else ATOM

    def _with_suffix(self, real: str) -> str:
        """Of a real that does not have the language's default precision."""
        return real

    def _range(self, range: Range, wide: bool) -> Text:
        ends = [self.text(end) if end else "" for end in (range.first, range.last)]
        return ":".join([*ends, self.text(range.step)] if range.step else ends), Binds.CHOICE

    def _part(self, part: Private, wide: bool) -> Text:
        return (
            ("?", ATOM)
            if isinstance(part.operand, Unknown)
            else (f"part of {self.object_text(part.operand)}", Binds.CHOICE)
        )

    def _dereference(self, node: Dereference, wide: bool) -> Text:
        return "*" + self._inside(node.operand, PREFIX), PREFIX

    def _address(self, node: Address, wide: bool) -> Text:
        return "&" + self._inside(node.operand, PREFIX), PREFIX

    def _call(self, call: Call, wide: bool) -> Text:
        name = call.name
        if call.receiver:
            name = self.method_of(call.receiver, name) if name else self._inside(call.receiver, ATOM)
        return f"{name}({self._listed(call.arguments, wide)})", ATOM

    def _factor(self, factor: Expr, wide: bool) -> str:
        """`2**p` would be hard to read."""
        return self._inside(factor, ATOM if type(factor) is Dereference else PREFIX, wide)

    def _product(self, product: Product, wide: bool) -> Text:
        return "*".join([self._factor(factor, wide) for factor in product.factors]), PRODUCT

    def _term(self, factor: int, term: Expr, wide: bool) -> str:
        if factor == 1:
            return self._inside(term, PRODUCT, wide)
        return f"{factor}*{self._product(term, wide)[0] if isinstance(term, Product) else self._factor(term, wide)}"

    def _sum(self, sum: Sum, wide: bool) -> Text:
        """A term that is not negative comes first, if there is one."""
        terms = [(factor < 0, self._term(abs(factor), term, wide)) for factor, term in sum.terms]
        if sum.constant:
            terms.append((sum.constant < 0, str(abs(sum.constant))))
        lead = next((at for at, (is_negative, _) in enumerate(terms) if not is_negative), 0)
        is_negative, text = terms.pop(lead)
        factor, first = sum.terms[0]
        if is_negative and factor == -1 and _is_division(first) and (wide or _has_unsigned_part(first)):
            text = f"({text})"  # `-n/2` would negate first, which is another number if `n` is unsigned
        if not terms and not is_negative:
            return text, PRODUCT
        plus, minus = (" + ", " - ") if wide else ("+", "-")
        return "-" * is_negative + text + "".join([(minus if sign else plus) + term for sign, term in terms]), SUM

    def _operation(self, operation: Operation, wide: bool) -> Text:
        operator, operands = operation.operator, operation.operands
        if operator == "lanes":
            return self.LIST.format(self._listed(operands, wide)), ATOM
        if operator == "?":
            return self._choice(operands[0], operands[1], operands[2], wide)
        sign = self.OPERATORS.get(operator) or _PREFIXES.get(operator, operator)
        if sign[0].isalpha():
            return self._built_in(sign, operation, wide)
        if len(operands) == 1:
            return sign + self._inside(
                operands[0], ATOM if sign == "-" else PREFIX, wide
            ), SUM if sign == "-" else PREFIX
        return self._binary(operator, sign, operands[0], operands[1], wide)

    def _built_in(self, function: str, operation: Operation, wide: bool) -> Text:
        return f"{function}({self._listed(operation.operands, wide)})", ATOM

    def _binary(self, operator: str, sign: str, left: Expr, right: Expr, wide: bool) -> Text:
        if operator in ("+", "-"):
            sign = f" {sign} " if wide else sign
            return self._inside(left, SUM, wide) + sign + self._inside(right, PRODUCT, wide), SUM
        if operator in ("*", "/"):
            return self._inside(left, PRODUCT, wide) + sign + self._factor(right, wide), PRODUCT
        if operator == "%" and wide:
            return f"{self._inside(left, PREFIX, wide)} % {self._inside(right, PREFIX, wide)}", PRODUCT
        if operator in ("&&", "||"):
            sides = (
                self._inside(side, Binds.LOGIC if _is(side, operator) else Binds.LOOSE, wide) for side in (left, right)
            )
            return f" {sign} ".join(sides), Binds.LOGIC
        inner = SUM if operator in _COMPARISONS else PREFIX
        mask = right.value if operator in "&|^" and isinstance(right, Constant) else None
        is_mask = isinstance(mask, int) and mask > (_LARGEST_DECIMAL_MASK if wide else _LARGEST_INT)
        last = f"{mask:#x}" if is_mask else self._inside(right, inner, wide)
        is_chain = operator in "&|^" and _is(left, operator)
        return f"{self._inside(left, Binds.LOOSE if is_chain else inner, wide)} {sign} {last}", Binds.LOOSE


def _is_division(expr: Expr) -> bool:
    return isinstance(expr, Operation) and expr.operator in ("/", "%")


def _has_unsigned_part(expr: Expr) -> bool:
    types = (part.type.bare for part in expr.walk() if part.type)
    return any(isinstance(type, Basic) and type.encoding == "unsigned" for type in types)


def _is(expr: Expr, operator: str) -> bool:
    return isinstance(expr, Operation) and expr.operator == operator
