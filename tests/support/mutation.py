"""Random edits to IR, of the kinds that people and broken tools make."""

import re

_PIECES = [
    *("", " ", "\n", "\r\n", "\t", ",", "=", ":", ";", '"', "\\", "*", "...", "é", "\u2028", "\0", "/*"),
    *"()[]{}<>%@!#$",
    *("0", "1", "-1", "7", "4294967295", "18446744073709551616", "1.5", "0x7FF8000000000000"),
    *("%0", "%1", "%x", '%"a b"', "@g", "@malloc", "!0", "!1", "!99999", "#0", "!{}", "!DIExpression(DW_OP_deref)"),
    *("i1", "i8", "i64", "ptr", "void", "double", "label", "metadata", "{}", "[0 x i8]", "<2 x ptr>", "%missing"),
    *("null", "undef", "poison", "zeroinitializer", "true", "add", "call", "phi", "load", "distinct", "type"),
    *("\n}\n", "\ndefine void @new() {\n", "\nnext:\n", "\n  ret void\n", "\n  br label %1\n", "\ndeclare "),
    "\n; *** IR Dump After SomePass on f ***\n",
]
_WORD = re.compile(rb'[%@!#]?(?:[-\w$.]+|"[^"\n]*")')


def _line_around(data, offset):
    return data.rfind(b"\n", 0, offset) + 1, data.find(b"\n", offset) + 1 or len(data)


def _kind(word):
    return word[:1] if word[:1] in b'%@!#"' else word.lstrip(b"-").isdigit() or word[:2]


def _swap_word(rng, data, offset):
    """For another of its kind, which tends to leave IR that parses and makes no sense."""
    word = _WORD.search(data, max(data.rfind(b" ", 0, offset), 0))
    if word is None:
        return offset, offset, b""
    near = _WORD.findall(data, max(offset - 3000, 0), offset + 3000)
    return *word.span(), rng.choice([other for other in near if _kind(other) == _kind(word[0])] or [b""])


def random_edit(rng, data):
    """`(start, end, new)`, in bytes. Half of them fall among the functions, which are the smaller part of a file."""
    first, last = data.find(b"define"), data.rfind(b"\n}")
    offset = rng.randint(first, last) if 0 <= first < last and rng.random() < 0.5 else rng.randint(0, len(data))
    start, end = _line_around(data, offset)
    piece = rng.choice(_PIECES).encode()
    match rng.randrange(10):
        case 0:
            return offset, offset, piece
        case 1:
            return offset, min(offset + rng.choice((1, 2, 10, 300)), len(data)), rng.choice((b"", piece))
        case 2:
            return start, end, b""
        case 3:
            other = _line_around(data, min(max(offset + rng.randint(-1500, 1500), 0), len(data)))
            return start, start, bytes(data[slice(*other)])
        case 4:
            return offset, max(end - 1, offset), b""
        case 5:
            return *_swap_word(rng, data, offset)[:2], piece
    return _swap_word(rng, data, offset)


def mutate_line(rng, line):
    data = line.encode()
    start, end, new = random_edit(rng, data)
    return (data[:start] + new + data[end:]).decode(errors="surrogateescape").split("\n")[0]
