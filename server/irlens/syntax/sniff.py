"""Says what a file that is not textual IR looks like."""

import re

from irlens.syntax.lines import LinePattern
from irlens.syntax.names import NAME

_SAMPLE_BYTES = 1024 * 1024
_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")

# Lines that no other language has. A bare instruction is not one, as MLIR's are much alike.
_IR = LinePattern(
    rf"de(?:fine|clare)\s[^@;#]{{0,2000}}@{NAME}\s*\(|[@$]{NAME}[ \t]*=[ \t]*[a-z]|%{NAME}[ \t]*=[ \t]*type\b"
    r"|target[ \t]+(?:triple|datalayout)[ \t]*=|source_filename[ \t]*=[ \t]*\"|attributes[ \t]+#\d|module asm[ (]"
    r"|![-\w$.]+[ \t]*=[ \t]*(?:distinct[ \t]+)?!(?:\{|DI)|; ModuleID = |(?:; )?\*\*\* IR Dump |\^\d+ = \w+:"
)
_MLIR = LinePattern(
    r"module (?:@\S+ )?(?:attributes )?\{|\w+\.(?:func|module|global)[\w ]* @"
    r"|\"\w+\.\w+\"\(|\^bb\d|%[\w:]+ = \"?[a-z_]+\.[a-z_]"
)
_C = LinePattern(
    r"#[ \t]*(?:include[ \t]*[<\"]|(?:define|ifn?def|pragma)\b)|(?:typedef|namespace|template|using namespace)\b"
    r"|(?:static|extern|void|int|char|double|float|struct|class|unsigned|long|const)[ \t][^\n%@]*[;{)}]\r?(?![^\n])"
)
_FORTRAN = LinePattern(r"(?i:end[ \t]*(?:program|module|subroutine|function)\b|implicit none|subroutine \w+[ \t]*\()")
_ASSEMBLY = LinePattern(r"\.(?:text|file|section|globl|global|p2align|cfi_startproc|intel_syntax|type)\b")
_OTHERS = {"MLIR": _MLIR, "assembly": _ASSEMBLY, "Fortran source": _FORTRAN, "C or C++ source": _C}
_FRAGMENT = LinePattern(rf"%{NAME}[ \t]*=[ \t]*[a-z]|(?:ret|br|store|call)[ \t]+(?:void|label|ptr|i\d+)\b|define\b")
_CODE = LinePattern(r"[^;\s]")
_OTHER_TEXT = "text that is not IR"
_CONTROL = re.compile(rb"[\x00-\x08]")


def why_not_ir(kind: str) -> str:
    """For what `looks_like` gave."""
    return "no line starts a function, a global, a type or metadata" if kind == _OTHER_TEXT else f"it looks like {kind}"


def looks_like(data: bytes | bytearray) -> str | None:
    """None for what is, or may be, LLVM IR; otherwise a phrase to follow "looks like" or "is"."""
    end = min(len(data), _SAMPLE_BYTES)
    if data.startswith(_BITCODE):
        return "LLVM bitcode"
    if not data[:end].strip():
        return "empty"
    if data.find(b"\0", 0, 1024) >= 0:
        return "binary data"
    if data.find(b"\n", 0, end) < 0 and data.count(b"\r", 0, end) > 1:
        return "text whose lines end in CR alone, not in LF or CRLF"
    if _IR.search(data, 0, end):
        return None
    for language, pattern in _OTHERS.items():
        if pattern.search(data, 0, end):
            return language
    if _FRAGMENT.search(data, 0, end) or not _CODE.search(data, 0, end):
        return None
    return "binary data" if _CONTROL.search(data, 0, end) else _OTHER_TEXT
