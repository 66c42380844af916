"""Names, strings and comments: how they are written, and the one spelling that a name is known by."""

import re

NAME = r'(?:[-\w$.]++|"[^"\n]*+")'  # what follows a sigil

_PLAIN = re.compile(r"[-a-zA-Z._][-\w.]*", re.ASCII)
_ESCAPE = re.compile(rb"\\(\\|[0-9a-fA-F]{2})")
_UNPRINTABLE = re.compile(rb'[^ -~]|["\\]')
_CODE = re.compile(r'(?:[^;"]++|"[^"]*+"?)*+')


def decode(data: bytes | bytearray) -> str:
    """Keeps bytes that are not UTF-8, so that `unescape` can give them back."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def unescape(text: str) -> bytes:
    """The bytes that the inside of a quoted string stands for."""
    return _ESCAPE.sub(lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), encode(text))


def string_text(text: str) -> str:
    """The inside of a quoted string, for reading."""
    if text.isascii() and "\\" not in text:
        return text
    return unescape(text).decode("utf-8", "replace")


def name_text(name: str) -> str:
    """`a b` for `@"a\\20b"`."""
    return string_text(name[2:-1]) if name[1:2] == '"' else name[1:]


def make_name(sigil: str, text: str) -> str:
    """`@"a b"` for `a b`."""
    return _spell(sigil, encode(text))


def canonical_name(name: str) -> str:
    """A name with its sigil, quoted and escaped as LLVM prints it."""
    sigil, rest = name[0], name[1:]
    if rest.isdigit():
        return sigil + (rest.lstrip("0") or "0") if rest[0] == "0" else name
    if sigil == "!" or _PLAIN.fullmatch(rest):
        return name
    return _spell(sigil, unescape(rest[1:-1]) if rest[:1] == '"' else encode(rest))


def _spell(sigil: str, raw: bytes) -> str:
    text = _UNPRINTABLE.sub(lambda match: b"\\\\" if match[0] == b"\\" else b"\\%02X" % match[0][0], raw).decode()
    return sigil + text if _PLAIN.fullmatch(text) else f'{sigil}"{text}"'


def strip_comment(line: str) -> str:
    """A line up to its `;`, if it has one outside a string."""
    if '"' not in line:
        return line.partition(";")[0]
    match = _CODE.match(line)
    return match[0] if match else line
