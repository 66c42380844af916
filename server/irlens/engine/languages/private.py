"""What has no public word. A value goes by its IR name, and an object is a part of the user's own."""

from irlens.engine.expressions.tree import (
    LIBRARY,
    UNKNOWN,
    Address,
    Call,
    Cast,
    Expr,
    Field,
    Gives,
    Index,
    IrName,
    Name,
    Private,
    Sum,
    Unary,
    Word,
    start_of,
)


def without_private_names(expr: Expr) -> Expr:
    if not expr.marks & LIBRARY:
        return expr
    if not _is_private_object(expr):
        hidden = expr.changed(without_private_names)
        if expr.read_as and not hidden.is_users_own:
            return IrName(expr.read_as, expr.type)
        parts = hidden.parts()
        is_one_part = isinstance(hidden, Sum) and all(isinstance(each, Private) and each == parts[0] for each in parts)
        return parts[0] if is_one_part else hidden
    if expr.read_as:
        return IrName(expr.read_as, expr.type)
    return UNKNOWN if isinstance(expr, Name) else part_of(expr)


def part_of(expr: Expr) -> Private:
    """Of the last object on the way to it that the user can name."""
    owner: Expr | None = expr
    while owner is not None and (_is_private_object(owner) or _is_no_object(owner)):
        owner = _before(owner)
    return Private(
        UNKNOWN if owner is None or not isinstance(start_of(owner), (Name, Call)) else without_private_names(owner)
    )


def _before(expr: Expr) -> Expr | None:
    if isinstance(expr, (Field, Word)):
        return expr.owner
    return expr.array if isinstance(expr, Index) else expr.operand if isinstance(expr, (Unary, Cast)) else None


def _is_no_object(expr: Expr) -> bool:
    """A library sees the user's object through casts."""
    inner = expr.operand if isinstance(expr, Unary) else expr
    return (
        isinstance(inner, Cast)
        or isinstance(expr, Address)
        or (isinstance(expr, Word) and expr.gives is not Gives.OBJECT)
    )


def _is_private_object(expr: Expr) -> bool:
    """Whether the way to it leads through something private, whatever its subscripts hold."""
    step: Expr | None = expr
    while step is not None and step.marks & LIBRARY:
        is_private = step.is_librarys if isinstance(step, Field) else isinstance(step, Word) and not step.is_sure
        if is_private or isinstance(step, (Name, Private)):
            return True
        step = _before(step)
    return False
