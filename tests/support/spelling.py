"""Compares source expressions and type names by meaning, whatever their spacing or order."""

import ast
import operator
import random
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation

_NOISE = re.compile(r"\b(struct|class|union|enum|const|volatile|restrict|__restrict|_Atomic)\b")
_OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.FloorDiv: operator.floordiv}


def without_groups(text: str, opener: str, closer: str) -> str:
    group = re.compile(rf"\{opener}[^\{opener}\{closer}]*\{closer}")
    while (shorter := group.sub("", text)) != text:
        text = shorter
    return text


def _evaluate(value: object, seed: int) -> int | None:
    """The expression's value with a large pseudo-random number for each variable."""
    text = re.sub(r"->|[.%]", "_", str(value).replace(" ", "").lower()).replace("/", "//")

    def walk(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name):
                return random.Random(f"{name}{seed}").randrange(10**4, 10**5)
            case ast.UnaryOp(ast.USub(), operand):
                return -walk(operand)
            case ast.BinOp(left, operation, right):
                return int(_OPERATIONS[type(operation)](walk(left), walk(right)))
            case ast.Call(ast.Name("max"), [ast.Constant(0), clamped] | [clamped, ast.Constant(0)]):
                return walk(clamped)
        raise ValueError(node)

    try:
        return walk(ast.parse(re.sub(r"(?<!\w)(?=[a-z_])(?!max\()", "v_", text), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ZeroDivisionError):
        return None


def same_value(got: object, want: object) -> bool:
    """`8*(n+2)` equals `16 + 8*n`; what is not arithmetic must match but for spacing and case."""
    if str(got).replace(" ", "").lower() == str(want).replace(" ", "").lower():
        return True
    with suppress(InvalidOperation):
        return Decimal(str(got)) == Decimal(str(want))
    values = [(_evaluate(got, seed), _evaluate(want, seed)) for seed in range(3)]
    return all(a is not None and a == b for a, b in values)


def same_expression(got: str, want: str) -> bool:
    """The same designator, with each subscript and each bound of a range equal in value."""
    (got_frame, got_parts), (want_frame, want_parts) = _subscripts(got), _subscripts(want)
    return got_frame == want_frame and all(map(same_value, got_parts, want_parts))


def _subscripts(text: str) -> tuple[str, list[str]]:
    frame, parts, depth = "", [], 0
    for char in text.replace(" ", ""):
        depth -= char in ")]"
        if depth == 0 or (depth == 1 and char in ",:"):
            frame += char
            parts += [""] * (char in "([,:")
        elif parts:
            parts[-1] += char
        depth += char in "(["
    return frame, parts


def type_key(name: str) -> str:
    """`const struct ns::Vec<int> *&` gives `Vec**`, `type(cell)` gives `cell`, and `real` gives `real(4)`."""
    name = re.sub(r"^(?:type|class)\((\w+)\)$", r"\1", name)
    name = _NOISE.sub("", without_groups(name, "<", ">")).replace("&&", "&").replace("&", "*")
    return re.sub(r"^(integer|real|complex|logical)$", r"\1(4)", name.rsplit("::", 1)[-1].replace(" ", ""))
