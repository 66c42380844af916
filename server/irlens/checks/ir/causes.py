"""Names the slip behind a line that cannot be read. The parser only knows what it expected next."""

import re
import unicodedata
from dataclasses import dataclass

from irlens.checks.finding import Fix, Span
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.slips import LABEL_WITH_SIGIL, RESULT_WITHOUT_EQUALS, RESULT_WITHOUT_SIGIL, misspelt_opcode
from irlens.ir.parser.statements import code_of
from irlens.ir.parser.types import TypeParser
from irlens.ir.types import PointerType
from irlens.syntax.keywords import BINARY, CONSTANT_WORDS, FLAGS, OPCODES, PREDICATES, TAIL_MARKERS
from irlens.syntax.names import NAME, encode, strip_comment

_LONE_NAME = re.compile(rf"\s*+({NAME})\s*+", re.ASCII)
_INSTRUCTION = re.compile(rf"%{NAME}\s*=\s*(?:{'|'.join(sorted(OPCODES | TAIL_MARKERS))})\s|(?:ret|br|store|call)\s")
_OF_ONE_TYPE = "|".join(sorted(BINARY | PREDICATES.keys()))
_REPEATED_TYPE = re.compile(
    rf"\s*+%{NAME}\s*+=\s*+(?:{_OF_ONE_TYPE})\s[^,(]*+,\s*+((?:i\d++|float|double|ptr)\s++)[-%@\w]"
)
_ADDRESSING = ("load", "getelementptr")
# Outside strings: what a web page or a terminal leaves in pasted text.
_UNSEEN = re.compile(r'(?:"[^"]*+"|[^"])*?([\x1b\xa0\u2000-\u200f\u201c\u201d\u202f\u2060\u3000])')
_OLD_METADATA = re.compile(r"= metadata !|metadata !\{")


@dataclass(frozen=True, slots=True)
class Cause:
    message: str
    span: Span
    fixes: tuple[Fix, ...] = ()
    is_old_syntax: bool = False  # an earlier LLVM printed this
    may_be_new: bool = False  # a later one may


def in_body(text: str, line: int, is_label_due: bool, message: str) -> Cause | None:
    code = strip_comment(text)
    label = _bare_label(code, line) if is_label_due else None
    cause = label or anywhere(text, line) or _punctuation(code, line)
    return cause or (_opcode(code, line) if message.startswith("expected an instruction") else None)


def may_be_opcode(text: str) -> bool:
    code = code_of(text)
    return any(opcode.startswith(code) for opcode in OPCODES) or misspelt_opcode(code) is not None


def at_top_level(text: str, line: int) -> Cause | None:
    code = code_of(text)
    if code == "}":
        return Cause("this '}' closes no function", Span(line))
    if _INSTRUCTION.match(code):
        return Cause("an instruction must be inside a function: `define … { … }`", Span(line))
    return anywhere(text, line)


def anywhere(text: str, line: int) -> Cause | None:
    code = strip_comment(text).rstrip(" \t\r")
    if code.lstrip().startswith("//"):
        return Cause("a comment starts with ';', not with '//'", Span(line))
    if (not code.isascii() or "\x1b" in code) and (unseen := _UNSEEN.match(code)):
        return _unseen(code, line, unseen)
    if code.count('"') % 2:
        # With several strings on the line, any of them may be the open one.
        span = _span(code, line, code.index('"'), len(code))
        return Cause("a string on this line lacks its closing quote", span)
    if _OLD_METADATA.search(code):
        return Cause("`metadata` before a node is syntax from before LLVM 3.6", Span(line), is_old_syntax=True)
    return _untyped_address(code, line) if any(opcode in code for opcode in _ADDRESSING) else None


def _unseen(code: str, line: int, found: re.Match[str]) -> Cause:
    span, character = _span(code, line, *found.span(1)), found[1][0]
    if character == "\x1b":
        return Cause("this line has a terminal's colour codes; write the file without colour", span)
    plain = '"' if character in "\u201c\u201d" else " " * character.isspace()
    name = f"U+{ord(character):04X}, {unicodedata.name(character).lower()}"
    spans = (
        _span(code, line, at, at + 1)
        for at, each in enumerate(code)
        if each == character and not code.count('"', 0, at) % 2
    )
    return Cause(
        f"this line has {name}, which is not part of IR",
        span,
        (Fix("Use plain characters", tuple((it, plain) for it in spans)),),
    )


def _bare_label(code: str, line: int) -> Cause | None:
    match = _LONE_NAME.fullmatch(code)
    if not match:
        return None
    colon = _span(code, line, match.end(1), match.end(1))
    fix = Fix("Add the colon", ((colon, ":"),))
    return Cause(f"the label {match[1]} lacks its colon", _span(code, line, *match.span(1)), (fix,))


def _punctuation(code: str, line: int) -> Cause | None:
    if match := LABEL_WITH_SIGIL.fullmatch(code):
        message, title, new = "a label is defined without its '%'", "Drop the '%'", match[1][1:]
    elif match := RESULT_WITHOUT_SIGIL.match(code):
        message, title, new = "the name of a result starts with '%'", "Add the '%'", f"%{match[1]}"
    elif match := RESULT_WITHOUT_EQUALS.match(code):
        message, title, new = f"the '=' after {match[1]} is missing", "Add the '='", f"{match[1]} ="
    elif match := _REPEATED_TYPE.match(code):
        message, title, new = "both operands have one type, which is written only once", "Drop the type", ""
    else:
        return None
    span = _span(code, line, *match.span(1))
    return Cause(message, span, (Fix(title, ((span, new),)),))


def _opcode(code: str, line: int) -> Cause | None:
    if not (slip := misspelt_opcode(code)):
        return None
    span = _span(code, line, slip.column, slip.column + len(slip.written))
    fix = Fix(f"Change to {slip.meant}", ((span, slip.meant),))
    return Cause(f"{slip.written} is not an instruction; did you mean {slip.meant}?", span, (fix,), may_be_new=True)


def _untyped_address(code: str, line: int) -> Cause | None:
    parser = TypeParser(code)
    for index, opcode in enumerate(parser.words):
        if opcode not in _ADDRESSING:
            continue
        parser.at = index + 1
        while parser.peek() in FLAGS or parser.peek() == "(":
            parser.at += 1
        try:
            pointer = parser.type()
        except ParseError:
            return None
        after = parser.peek()
        if isinstance(pointer, PointerType) and (after[:1] in ("%", "@") or after in OPCODES | CONSTANT_WORDS):
            example = f"`{opcode} {pointer.pointee or 'i32'}, ptr …`"
            message = f"{opcode} must state a type before its address, as in {example}"
            return Cause(
                f"{message}; without one it is syntax from before LLVM 3.7", Span(line), (), bool(pointer.pointee)
            )
    return None


def _span(code: str, line: int, start: int, end: int) -> Span:
    return Span(line, len(encode(code[:start])), len(encode(code[:end])))
