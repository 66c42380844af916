"""C++: as C, with operators that are methods, the captures of a lambda, and the standard library."""

from irlens.debuginfo.types import Record
from irlens.engine.expressions.tree import Call, Dereference, Expr, Field, Name, Operation
from irlens.engine.languages.c import C
from irlens.engine.languages.cpp_library import LIBRARY
from irlens.engine.languages.language import ATOM, PREFIX, Text


class Cpp(C):
    NULL = "nullptr"
    TRUTHS = ("false", "true")

    def in_public_words(self, expr: Expr) -> Expr:
        return LIBRARY.rewritten(expr)

    def _field(self, field: Field, wide: bool) -> Text:
        owner, name = field.owner, field.member.name
        is_this = isinstance(owner, Dereference) and isinstance(owner.operand, Name) and owner.operand.text == "this"
        if is_this and field.record and _is_closure(field.record):
            return "this" if name == "__this" else name, ATOM
        return super()._field(field, wide)

    def _call(self, call: Call, wide: bool) -> Text:
        owner, name = call.receiver, call.name
        if owner is not None and name in ("operator[]", "operator()"):
            return f"{self._inside(owner, ATOM)}{name[-2]}{self._listed(call.arguments)}{name[-1]}", ATOM
        if owner is not None and name == "operator*" and not call.arguments:
            return "*" + self._inside(owner, PREFIX), PREFIX
        if owner is not None and name == "operator->":
            return self._write(owner, wide)
        return super()._call(call, wide)

    def _operation(self, operation: Operation, wide: bool) -> Text:
        if operation.operator == ".*":
            owner, member = operation.operands
            return f"{self._inside(owner, ATOM)}.*{self.text(member)}", PREFIX
        return super()._operation(operation, wide)


def _is_closure(record: Record) -> bool:
    """What a lambda captures is a member of a class with no name."""
    return record.keyword == "class" and not record.name and not record.typedef_name
