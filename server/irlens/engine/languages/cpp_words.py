"""How the words of C++'s library combine: `v.end() - v.begin()` is `v.size()`."""

from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import Pointer, Record, is_librarys_own
from irlens.engine.expressions.tree import (
    NULL_POINTER,
    Address,
    Call,
    Cast,
    Constant,
    Expr,
    Gives,
    Index,
    Operation,
    Range,
    Sum,
    Word,
    added,
    total,
)

ADAPTED = "c"  # the container inside a queue or a stack
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def begin(vector: Expr) -> Word:
    return Word(vector, "begin", gives=Gives.ELEMENTS)


def _is(expr: Expr, name: str) -> bool:
    return isinstance(expr, Word) and expr.name == name


def _measure(owner: Expr, name: str) -> Word:
    """A queue or a stack is as large as the container inside it."""
    return Word(owner.owner if isinstance(owner, Word) and owner.name == ADAPTED else owner, name)


def _top(owner: Expr, kind: str, element: Expr) -> Expr:
    adaptor = _record_of(owner.owner) if isinstance(owner, Word) and owner.name == ADAPTED else None
    is_top = adaptor is not None and stem_of(adaptor.name) == kind
    return Word(owner.parts()[0], "top", element.type, Gives.OBJECT) if is_top else element


def simplified(expr: Expr) -> Expr:
    if isinstance(expr, Word) and expr.name == "size" and _is(expr.owner, ADAPTED):
        return _measure(expr.owner, "size")
    if isinstance(expr, Index) and expr.subscripts == (Constant(0),) and _is(expr.array, ADAPTED):
        return _top(expr.array, "priority_queue", expr)
    if isinstance(expr, Cast) and is_librarys_own(expr.to):
        return expr.operand
    if isinstance(expr, Sum):
        return _with_sizes(added(*expr.terms, (expr.constant, Constant(1))))
    if isinstance(expr, Index) and isinstance(array := expr.array, Word):
        if array.name == "extent":
            return Call("extent", expr.subscripts, array.owner, expr.type)
        if array.name == "end" and expr.subscripts == (Constant(-1),):
            return _top(array.owner, "stack", Word(array.owner, "back", expr.type, Gives.OBJECT))
        if array.name == "end" and not isinstance(index := expr.subscripts[0], Range):
            return Index(array.owner, (added((1, Word(array.owner, "size")), (1, index)),), expr.type, expr.origin)
    if isinstance(expr, Operation) and expr.operator in _COMPARISONS:
        return _compared(expr.operator, *expr.operands) or expr
    if isinstance(expr, Operation) and expr.operator == "!":
        return _is_null(expr.operands[0]) or expr
    if isinstance(expr, Operation) and expr.operator == "?":
        return _of_either_kind(*expr.operands) or expr
    return expr


def _with_sizes(sum: Expr, of_any: bool = False) -> Expr:
    """`v.end() - v.begin()` is `v.size()` where elements lie in one row. For any container, it is 0 if that is."""
    for factor, term in sum.terms if isinstance(sum, Sum) else ():
        if isinstance(sum, Sum) and isinstance(term, Word) and term.name == "end":
            first = begin(term.owner)
            starts = (other for each, other in sum.terms if other == first and each * factor < 0)
            if any(of_any or (isinstance(each, Word) and each.gives is Gives.ELEMENTS) for each in starts):
                return added((1, sum), (-factor, term), (factor, first), (factor, _measure(term.owner, "size")))
    return sum


def _is_null(pointer: Expr) -> Expr | None:
    if not isinstance(pointer, Word) or not pointer.is_sure:
        return None
    if pointer.gives not in (Gives.FIRST, Gives.TARGET, Gives.ELEMENTS):
        return None
    if pointer.gives is Gives.FIRST:
        return Word(pointer.owner, "empty")
    return Operation("!", pointer.owner if pointer.gives is Gives.TARGET else Word(pointer.owner, "data"))


def _compared(sign: str, left: Expr, right: Expr) -> Expr | None:
    if right == NULL_POINTER and sign in ("==", "!=") and (test := _is_null(left)):
        return test if sign == "==" else test.operands[0] if isinstance(test, Operation) else Operation("!", test)
    if not _is(left, "end") and not _is(right, "end"):
        return None
    difference = _with_sizes(
        added((1, left), (-1, right)), sign in ("==", "!=") and isinstance(left, Word) and isinstance(right, Word)
    )
    terms = difference.terms if isinstance(difference, Sum) else ((1, difference),)
    if any(_is(term, "end") or _is(term, "begin") for _, term in terms):
        return None
    constant = difference.constant if isinstance(difference, Sum) else 0
    if len(terms) == 1 and not constant and sign in ("==", "!=") and isinstance(size := terms[0][1], Word):
        empty = Word(size.owner, "empty")
        return empty if sign == "==" else Operation("!", empty)
    first, second = ([(side * factor, term) for factor, term in terms if side * factor > 0] for side in (1, -1))
    return Operation(sign, total(first, max(constant, 0)), total(second, max(-constant, 0)))


def _of_either_kind(test: Expr, *arms: Expr) -> Expr | None:
    """libc++ chooses between the members of a long string and those of a short one."""
    words = [arm for arm in arms if isinstance(arm, Word) and not arm.is_sure and arm.name in ("data", "size")]
    if not words or words[0] != words[-1] or any(each.is_users_own for each in (test, *arms)):
        return None
    if words[0].name == "data" and len(words) == 1:
        return None
    return Word(words[0].owner, words[0].name, words[-1].type, words[0].gives)


def is_list(address: Expr) -> bool:
    record = _record_of(address.operand) if isinstance(address, Address) else None
    return record is not None and record.is_library and stem_of(record.name) == "list"


def _record_of(object: Expr) -> Record | None:
    type = object.type.bare if object.type else None
    type = type.target.bare if isinstance(type, Pointer) and type.sigil != "*" else type
    return type if isinstance(type, Record) else None
