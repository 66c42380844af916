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
_FAMILIES = [
    family.encode().split(b",")
    for family in (
        "i1,i8,i32,i64,i128,ptr,float,double,{},[0 x i8],<2 x i64>,<2 x ptr>,{ ptr },<vscale x 1 x i8>,token",
        "add,sub,mul,sdiv,udiv,srem,urem,shl,lshr,ashr,and,or,xor,fadd,fmul",
        "zext,sext,trunc,ptrtoint,inttoptr,bitcast,sitofp",
        "eq,ne,slt,sle,sgt,sge,ult,ugt",
        "null,undef,poison,zeroinitializer,true,false",
    )
]
_STAND_INS = {
    b"0": [b"0", b"-1", b"255", b"4294967295", b"9223372036854775807", b"-9223372036854775808", b"1" + b"0" * 40],
    b"%": [b"0", b"-1", b"null", b"undef", b"1.5", b"zeroinitializer"],
    b"!": [b"null", b"!{}", b"7", b"!0", b"!99999"],
    b"@": [b"@malloc", b"@calloc", b"@llvm.memcpy.p0.p0.i64", b"@llvm.smax.i64", b"@_FortranAAssign", b"null"],
}
_WORD = re.compile(rb'[%@!#]?(?:[-\w$.]+|"[^"\n]*")')


def _line_around(data, offset):
    return data.rfind(b"\n", 0, offset) + 1, data.find(b"\n", offset) + 1 or len(data)


def _swap_word(rng, data, offset):
    """For another of its kind, which tends to leave IR that parses and makes no sense."""
    word = _WORD.search(data, max(data.rfind(b" ", 0, offset), 0))
    if word is None:
        return offset, offset, b""
    for family in _FAMILIES:
        if word[0] in family and rng.random() < 0.8:
            return *word.span(), rng.choice(family)
    near = _WORD.findall(data, max(offset - 3000, 0), offset + 3000)
    alike = [other for other in near if _kind(other) == _kind(word[0])]
    return *word.span(), rng.choice(_STAND_INS.get(_kind(word[0]), []) * (len(alike) // 20) + alike or [b""])


def _kind(word):
    if word.lstrip(b"-").isdigit():
        return b"0"
    has_any_name = word[:1] in b'%@"' or (word[:1] in b"!#" and word[1:].isdigit())
    return bytes(word[:1] if has_any_name else word[:6])


def _offset(rng, data):
    """Half of them fall among the functions, which are the smaller part of a file."""
    first, last = data.find(b"define"), data.rfind(b"\n}")
    return rng.randint(first, last) if 0 <= first < last and rng.random() < 0.5 else rng.randint(0, len(data))


def random_swap(rng, data):
    """An edit that changes what a line means, and mostly leaves it readable."""
    return _swap_word(rng, data, _offset(rng, data))


def random_edit(rng, data):
    """`(start, end, new)`, in bytes."""
    offset = _offset(rng, data)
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
