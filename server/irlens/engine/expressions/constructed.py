"""An object that has no name, by the call that made it: `std::string(p)`, `label(…)`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import plain_symbol, source_name
from irlens.debuginfo.scopes import Subprogram
from irlens.debuginfo.type_names import public_name, stem_of, without_template_arguments
from irlens.debuginfo.types import Pointer as PointerType
from irlens.debuginfo.types import SourceType, is_reference
from irlens.engine.expressions.tree import OLD, Call, Expr, Name, Origin, dereferenced
from irlens.engine.interpretation.variables import Binding
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import NamedType

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

LEFT_OUT = (Name("…", Origin.USE),)
_LONGEST = 24
_MOST_USES = 32


def constructed(builder: Builder, slot: Symbol) -> Expr | None:
    """The call must make all of it, and not just its first member."""
    resolver, type = builder.resolver, slot.type
    if slot.kind is not Kind.STACK or not builder.user_only or not isinstance(type, NamedType):
        return None
    if resolver.unit.info.language != "c++":
        return None
    for binding, variable in resolver.scopes.named(resolver.trace.variables.holders.get(slot, ())[:_MOST_USES]):
        method = variable.scope.subprogram if variable.scope and variable.name == "this" else None
        owner = method.owner if method and method.is_constructor and binding.value == Pointer(slot) else None
        if method and owner and stem_of(owner.name) == _stem(type) and not stem_of(owner.name).startswith("_"):
            arguments = builder.nested(_arguments, (binding, method))
            return Call(_short(owner.name), LEFT_OUT if arguments is None else arguments, type=owner)
    for call in resolver.trace.users.get(slot.name or "", ())[:_MOST_USES]:
        if call.call and call.operands[0] == slot.name and (callee := direct_callee(call)):
            name = source_name(callee)
            scope, _, last = without_template_arguments(name).rpartition("::")
            if last == stem_of(scope) == _stem(type):
                return Call(_short(name.rpartition(f"::{last}")[0]), LEFT_OUT)
            if any(each.get("sret") == type.text for each in call.call.argument_attributes[:1]) and not last.startswith(
                "operator"
            ):
                return Call(last, LEFT_OUT)
    return None


def _stem(type: NamedType) -> str:
    """`vector` for `%"class.std::vector.3"`."""
    return stem_of(plain_symbol(type.text).partition(".")[2].partition(".")[0])


def _short(type: str) -> str:
    name = public_name(type)
    return name if len(name) <= _LONGEST else without_template_arguments(name)


def _arguments(builder: Builder, asked: tuple[Binding, Subprogram]) -> tuple[Expr, ...] | None:
    """Of a constructor that the user's own code calls, if they are short and still hold."""
    (this, constructor), resolver = asked, builder.resolver
    caller = resolver.unit.info.position(this.frame)
    if caller is None or caller.inlined_at != builder.frame.call or constructor.signature is None:
        return None
    values = resolver.scopes.arguments(this.frame, resolver.trace.point_at(this.index))
    arguments = []
    for position, type in enumerate(constructor.signature.types[2:], 2):
        if not _is_allocator(type):
            argument = builder.value(values.get(position))
            arguments.append(dereferenced(argument) if is_reference(type) else argument)
    is_plain = all(builder.as_shown(each).is_users_own and not each.marks & OLD for each in arguments)
    return tuple(arguments) if is_plain and sum(each.length for each in arguments) <= _LONGEST else None


def _is_allocator(type: SourceType) -> bool:
    return isinstance(type.bare, PointerType) and stem_of(type.bare.target.bare.name) == "allocator"
