"""For a library that has no rows: the method that is named after a private member, as `rows()` is after `m_rows`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from irlens.debuginfo.types import Array, Method, Pointer, Record, SourceType
from irlens.engine.expressions.tree import Field

_DEEPEST_BASE = 16


def getter_of(passed: Sequence[Field]) -> str | None:
    """Of the object that has the first of these members. The way may lead through plain holders of data, but not
    through an object like itself: a transposed matrix has other rows than the one that it refers to."""
    record, type = passed[0].record, passed[-1].type
    is_direct = all(each.owner is before for before, each in pairwise(passed))
    if record is None or type is None or not is_direct or any(each.through for each in passed[1:]):
        return None
    for field in reversed(passed):
        name = field.member.name.removeprefix("m_").strip("_")
        if any(method.name == name and _gives(method, type.bare) for method in _methods(record)):
            return name
        if field.record is None or len(field.record.members) != 1:
            break
    return None


def _gives(method: Method, type: SourceType) -> bool:
    types = method.signature.types if method.signature else ()
    if len(types) != 2:
        return False
    result = types[0].bare
    if isinstance(type, (Array, Pointer)):
        return isinstance(result, Pointer) and result.target.bare is type.target.bare
    return result is type


def _methods(record: Record, depth: int = 0) -> Iterator[Method]:
    yield from record.methods
    for member in record.members if depth < _DEEPEST_BASE else ():
        if member.is_base and isinstance(base := member.type.bare, Record):
            yield from _methods(base, depth + 1)
