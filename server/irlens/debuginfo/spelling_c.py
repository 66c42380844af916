"""C and C++ declarators, which are built from the inside out."""

from collections.abc import Sequence

from irlens.debuginfo.types import (
    Alias,
    Array,
    MemberPointer,
    Pointer,
    Record,
    Signature,
    SourceType,
    Subrange,
    Tagged,
)

_MAX_STEPS = 200  # broken metadata can make a pointer point to itself


def declare_c(type_: SourceType, name: str, bounds: Sequence[str], canonical: bool) -> str:
    return _Declarator(canonical).declare(type_, name, bounds)


class _Declarator:
    def __init__(self, canonical: bool) -> None:
        self._canonical = canonical
        self._steps = 0

    def declare(self, type_: SourceType, inner: str, bounds: Sequence[str] = ()) -> str:
        qualifiers: list[str] = []
        typedef = ""
        while self._steps < _MAX_STEPS:
            self._steps += 1
            if isinstance(type_, Alias) and type_.qualifier:
                qualifiers += [] if self._canonical or type_.qualifier in qualifiers else [type_.qualifier]
                type_ = type_.target
            elif isinstance(type_, Alias) and (self._canonical or (bounds and isinstance(type_.bare, Array))):
                typedef, type_ = type_.name, type_.target
            elif isinstance(type_, (Pointer, MemberPointer)):
                sigil = type_.sigil if isinstance(type_, Pointer) else f"{type_.owner.name}::*"
                inner = sigil + " ".join([*qualifiers, inner] if inner else qualifiers)
                qualifiers, typedef, type_ = [], "", type_.target
                inner = f"({inner})" if self._binds_tighter(type_) else inner
            elif isinstance(type_, Array) and not type_.is_vector:
                inner += "".join(f"[{bound}]" for bound in bounds or map(_extent, type_.subranges))
                bounds, typedef, type_ = (), "", type_.target
            elif isinstance(type_, Signature):
                inner += self._parameters(type_)
                qualifiers, typedef, type_ = [], "", type_.types[0]
            else:
                specifier = " ".join([*qualifiers, self._specifier(type_, typedef)])
                return specifier + inner if inner[:1] in ("", "[") else f"{specifier} {inner}"
        return "?"

    def _binds_tighter(self, target: SourceType) -> bool:
        while isinstance(target, Alias) and (target.qualifier or self._canonical):
            target = target.target
        return isinstance(target, Signature) or (isinstance(target, Array) and not target.is_vector)

    def _parameters(self, signature: Signature) -> str:
        parameters, after = signature.types[1:], ""
        if parameters and isinstance(this := parameters[0], Pointer) and this.is_this:
            is_const = isinstance(this.target, Alias) and this.target.qualifier == "const"
            parameters, after = parameters[1:], " const" if is_const else ""
        listed = [self.declare(parameter, "") for parameter in parameters]
        is_c = signature.language == "c"
        if signature.variadic and (listed or not is_c):  # in C, `...` alone marks a function without a prototype
            listed.append("...")
        elif is_c and not listed and not signature.variadic:
            listed.append("void")
        return f"({', '.join(listed)}){after}"

    def _specifier(self, type_: SourceType, typedef: str) -> str:
        if isinstance(type_, Array):
            return f"{self.declare(type_.target, '')} __attribute__((vector_size({type_.size or '?'})))"
        if not isinstance(type_, Tagged):
            return type_.name or "?"
        keyword = type_.keyword if isinstance(type_, Record) else "enum"
        if not type_.name:
            return typedef or type_.typedef_name or f"{keyword} {{...}}"
        return type_.name if type_.language == "c++" else f"{keyword} {type_.name}"


def _extent(subrange: Subrange) -> str:
    return str(subrange.count) if isinstance(subrange.count, int) else "" if subrange.count is None else "?"
