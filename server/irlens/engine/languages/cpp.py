"""C++: as C, with operators that are methods, the captures of a lambda, and the standard library."""

import re
from functools import lru_cache

from irlens.debuginfo.type_names import stem_of, template_arguments
from irlens.debuginfo.types import Member, Record, SourceType
from irlens.engine.expressions.tree import Call, Dereference, Expr, Field, Name, Operation
from irlens.engine.languages import cpp_library
from irlens.engine.languages.c import C
from irlens.engine.languages.language import ATOM, PREFIX, Text

_OPERATOR = re.compile(r"(operator(?:\(\)|\[\]|[=!]=|[-+*]))<")  # with template arguments after it
_INFIXES = ("==", "!=", "+", "-")
_DEEPEST_BASE = 24


class Cpp(C):
    NULL = "nullptr"
    TRUTHS = ("false", "true")

    def in_public_words(self, expr: Expr) -> Expr:
        return cpp_library.in_public_words(expr)

    def _field(self, field: Field, wide: bool) -> Text:
        owner, name = field.owner, field.member.name
        is_this = isinstance(owner, Dereference) and isinstance(owner.operand, Name) and owner.operand.text == "this"
        if is_this and field.record and _is_closure(field.record):
            return "this" if name == "__this" else name, ATOM
        if (
            field.through
            and field.record
            and name
            and not field.member.is_base
            and (base := _qualifier(field.record, field.through, field.member))
        ):
            return self.method_of(owner, f"{_in_own_scope(base.name)}::{name}"), ATOM
        return super()._field(field, wide)

    def _call(self, call: Call, wide: bool) -> Text:
        owner, name = call.receiver, call.name
        name = found[1] if (found := _OPERATOR.match(name)) else name
        sign, operands = name.removeprefix("operator"), call.parts()
        if sign in _INFIXES and len(operands) == 2:
            return self._binary(sign, sign, operands[0], operands[1], wide)
        if sign in ("++", "--") and len(operands) == 1:
            return sign + self._inside(operands[0], PREFIX), PREFIX
        if sign == " bool" and owner is not None:
            return f"bool({self.text(owner)})", ATOM
        if name in cpp_library.STEPS:
            return f"{cpp_library.STEPS[name]}({self._listed(call.arguments)})", ATOM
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


@lru_cache(maxsize=4096)
def _qualifier(record: Record, through: tuple[Member, ...], member: Member) -> Member | None:
    """The base to name, where the member's own name would find another one, or several."""
    if _found_in(record, member.name) == [member]:
        return None
    bases = [base for base in through if base.is_base and _found_in(base.type, member.name) == [member]]
    return next((base for base in bases if "<" not in base.name), bases[-1] if bases else None)


def _in_own_scope(base: str) -> str:
    """With its template arguments, which are all that tells a tuple's bases apart."""
    return stem_of(base) + (f"<{', '.join(arguments)}>" if (arguments := template_arguments(base)) else "")


def _found_in(type: SourceType, name: str, depth: int = 0) -> list[Member]:
    """As C++ looks a name up: a class's own members hide those of its bases, and a virtual base is there once."""
    members = type.bare.members if isinstance(type.bare, Record) and depth < _DEEPEST_BASE else ()
    own = [each for each in members if each.name == name and not each.is_base]
    own += [found for each in members if not each.name for found in _found_in(each.type, name, depth + 1)]
    if own:
        return own
    found = [inner for each in members if each.is_base for inner in _found_in(each.type, name, depth + 1)]
    return list(dict.fromkeys(found)) if _has_virtual_base(type) else found


def _has_virtual_base(type: SourceType, depth: int = 0) -> bool:
    members = type.bare.members if isinstance(type.bare, Record) and depth < _DEEPEST_BASE else ()
    return any(each.is_virtual or _has_virtual_base(each.type, depth + 1) for each in members if each.is_base)


def _is_closure(record: Record) -> bool:
    """What a lambda captures is a member of a class with no name."""
    return record.keyword == "class" and not record.name and not record.typedef_name
