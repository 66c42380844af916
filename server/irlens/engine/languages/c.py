"""C."""

from typing import ClassVar, TypeGuard

from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, Basic
from irlens.engine.expressions.tree import Address, Cast, Constant, Dereference, Expr, Field, Index, Operation
from irlens.engine.languages.language import ATOM, PREFIX, Binds, Language, Text

_OF_COMPLEX = ("__real__", "__imag__")
_OF_REALS = {"abs": "fabs", "max": "fmax", "min": "fmin", "%": "fmod"}


class C(Language):
    NULL = "NULL"
    PLAIN_NULL: ClassVar[Expr] = Constant(0)
    LIST = "{{{}}}"
    TRUTHS = ("0", "1")

    def method_of(self, receiver: Expr, name: str) -> str:
        if type(receiver) is Dereference:
            return f"{self._inside(receiver.operand, ATOM)}->{name}"
        return f"{self._inside(receiver, ATOM)}.{name}"

    def _with_suffix(self, real: str) -> str:
        return f"{real}f"

    def _field(self, field: Field, wide: bool) -> Text:
        """An anonymous member has no name, and a base class is the object itself."""
        name = field.member.name
        if not name or field.member.is_base:
            return self._write(field.owner, wide)
        if name in _OF_COMPLEX:
            return f"{name} {self._inside(field.owner, PREFIX)}", PREFIX
        return self.method_of(field.owner, name), ATOM

    def _index(self, index: Index, wide: bool) -> Text:
        array = index.array
        start = f"{self._inside(array.operand, ATOM)}[0]" if _is_row(array) else self._inside(array, ATOM)
        return start + "".join([f"[{self.text(each)}]" for each in reversed(index.subscripts)]), ATOM

    def _address(self, node: Address, wide: bool) -> Text:
        object = node.operand
        while isinstance(object, Field) and (not object.member.name or object.member.is_base):
            object = object.owner
        if isinstance(object, Dereference):
            return self._write(object.operand, wide)
        return "&" + self._inside(object, PREFIX), PREFIX

    def _cast(self, cast: Cast, wide: bool) -> Text:
        return f"({spell(cast.to)}){self._inside(cast.operand, PREFIX, wide)}", PREFIX

    def _choice(self, condition: Expr, chosen: Expr, other: Expr, wide: bool) -> Text:
        first, second, third = (self._inside(part, Binds.LOGIC, wide) for part in (condition, chosen, other))
        return f"{first} ? {second} : {third}", Binds.CHOICE

    def _operation(self, operation: Operation, wide: bool) -> Text:
        type = operation.type.bare if operation.type else None
        function = _OF_REALS.get(operation.operator, operation.operator)
        is_function = function[0].isalpha() and function != "negative"
        if isinstance(type, Basic) and type.encoding == "float" and is_function:
            is_single = type.size == 4 and self.name == "c"  # C++ has overloads
            return self._built_in(function + "f" * is_single, operation, wide)
        return super()._operation(operation, wide)


def _is_row(array: Expr) -> TypeGuard[Dereference]:
    """`p[0][j]` reads better than `(*p)[j]`. What a pointer to a pointer points to is no row."""
    return type(array) is Dereference and array.type is not None and isinstance(array.type.bare, Array)
