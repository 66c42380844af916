"""Numbers, strings and addresses in an initialiser, written as the source would write them."""

from __future__ import annotations

import math
import struct

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.types import Array, Basic, Enumeration, Language, Record, SourceType
from irlens.features.types.initializer_memory import FLOAT_CODES, address_of
from irlens.ir.values import Opaque, Value

_C_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r", "\0": "\\0"}
_NULLS: dict[Language, str] = {"c": "NULL", "c++": "nullptr", "fortran": "null()"}


def integer_text(type_: SourceType, unsigned: int, bits: int) -> str:
    signed = unsigned - (unsigned >> (bits - 1) << bits)
    if isinstance(type_, Enumeration):
        return type_.enumerators.get(unsigned) or type_.enumerators.get(signed) or str(signed)
    encoding = type_.encoding if isinstance(type_, Basic) else "signed"
    if encoding == "boolean":
        word = "true" if unsigned else "false"
        return f".{word}." if type_.language == "fortran" else word
    if type_.name == "char" and chr(unsigned & 0x7F).isprintable() and unsigned < 0x7F:
        return "'\\''" if unsigned == ord("'") else "'" + chr(unsigned).replace("\\", "\\\\") + "'"
    is_signed = encoding == "signed" or type_.name in ("char", "signed char")
    return str(signed if is_signed else unsigned)


def float_text(value: float, size: int) -> str:
    """With the fewest digits that give the same value back."""
    code = FLOAT_CODES.get(size)
    if code and math.isfinite(value):
        for digits in range(1, 10):
            short = float(f"{value:.{digits}g}")
            if _rounded(short, code) == value:
                return repr(short)
    return repr(value)


def string_text(data: bytes, language: Language, encoding: str = "utf-8") -> str:
    text = data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
    if language == "fortran":
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(_C_ESCAPES.get(c) or (c if c.isprintable() else _octal(c)) for c in text) + '"'


def null_text(language: Language) -> str:
    return _NULLS.get(language, "null")


def address_text(value: Value, pointee: SourceType | None, info: DebugInfo, limit: int) -> str:
    """`order`, `"lua"` or `&cells[2]`."""
    address = address_of(value, info.module.layout)
    if address is None:
        return value.text if isinstance(value, Opaque) else "?"
    symbol, offset = address
    if symbol is None:
        return hex(offset) if offset else null_text(info.language)
    target = info.module.global_variable(symbol)
    if target is None:
        return source_name(symbol)
    variables = [variable for variable, _ in info.global_variables(target) if variable.name]
    if not variables and target.is_constant and isinstance(text := target.initializer, bytes):
        return string_text(text[offset : offset + limit].removesuffix(b"\0"), info.language)
    name, type_ = (
        (variables[0].qualified_name, variables[0].type) if len(variables) == 1 else (source_name(symbol), None)
    )
    path = _path(type_, offset, pointee) if type_ and type_.language != "fortran" else None if offset else ""
    if path is None:
        return f"(char *)&{name} + {offset}"
    decays = path == "[0]"
    return name if decays or info.language == "fortran" else f"&{name}{path}"


def _path(type_: SourceType, offset: int, pointee: SourceType | None) -> str | None:
    """Subscripts and members down to this offset, and on at offset 0 if that reaches the pointer's own type."""
    wanted, path, shortest = pointee and pointee.bare, "", None
    while True:
        type_ = type_.bare
        if offset == 0 and type_ is wanted:
            return path
        if offset == 0 and shortest is None:
            shortest = path
        step = _step(type_, offset)
        if step is None:
            return shortest
        text, type_, offset = step
        path += text


def _step(type_: SourceType, offset: int) -> tuple[str, SourceType, int] | None:
    if isinstance(type_, Array) and type_.target.size:
        index, rest = divmod(offset, type_.target.size)
        subscripts = ""
        for subrange in reversed(type_.subranges[1:]):
            if not isinstance(subrange.count, int) or not subrange.count:
                return None
            index, inner = divmod(index, subrange.count)
            subscripts = f"[{inner}]{subscripts}"
        return f"[{index}]{subscripts}", type_.target, rest
    for member in type_.members if isinstance(type_, Record) and type_.keyword != "union" else ():
        if not member.is_virtual and 0 <= 8 * offset - member.bit_offset < (member.bits or 0):
            text = f".{member.name}" if member.name and not member.is_base else ""
            return text, member.type, offset - member.bit_offset // 8
    return None


def _rounded(value: float, code: str) -> float | None:
    try:
        return float(struct.unpack(f"<{code}", struct.pack(f"<{code}", value))[0])
    except OverflowError:
        return None


def _octal(character: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogateescape"))
