"""Rust types. rustc names nearly all of them itself."""

from irlens.debuginfo.types import Array, Derived, Pointer, Signature, SourceType, Tagged

_MAX_DEPTH = 8


def declare_rust(type_: SourceType, name: str) -> str:
    return f"{name}: {_spell(type_, 0)}" if name else _spell(type_, 0)


def _spell(type_: SourceType, depth: int) -> str:
    if type_.name or depth > _MAX_DEPTH:
        return type_.name or "?"
    if isinstance(type_, Signature):
        result, *parameters = (part.name or "_" for part in type_.types)
        return f"fn({', '.join(parameters)})" + ("" if result == "()" else f" -> {result}")
    if not isinstance(type_, Derived):
        return (isinstance(type_, Tagged) and type_.typedef_name) or "?"
    inner = _spell(type_.target, depth + 1)
    if isinstance(type_, Array):
        for subrange in reversed(type_.subranges):
            inner = f"[{inner}; {subrange.count}]" if isinstance(subrange.count, int) else f"[{inner}]"
    return f"*const {inner}" if isinstance(type_, Pointer) else inner
