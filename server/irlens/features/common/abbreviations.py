"""Shorter forms of long names, for the end of a line. A hover and the JSON have them in full."""

import os.path
import re
from functools import lru_cache

from irlens.debuginfo.spelling import canonical, spell
from irlens.debuginfo.type_names import public_name, without_template_arguments
from irlens.debuginfo.types import SourceType

_SHORT_ENOUGH = 32
_SHORTEST_PREFIX = 8  # that is worth writing once
_OPERATOR = re.compile(r"\boperator\b")
_UP_TO_MEMBER = re.compile(r"(?:[^\[\]()]|\[[^\[\]]*\]|\([^()]*\))*(?:\.|->|%)")


@lru_cache(maxsize=256)
def short_type(source_type: SourceType) -> str:
    """`std::_Vector_base<Point, std::allocator<Point> >::pointer` is better known as `Point *`."""
    declared = spell(source_type)
    if len(declared) <= _SHORT_ENOUGH or "<" not in declared:
        return public_name(declared)
    spelled = min(public_name(declared), public_name(canonical(source_type)), key=len)
    return spelled if len(spelled) <= _SHORT_ENOUGH else without_template_arguments(spelled, "<…>")


@lru_cache(maxsize=4096)
def short_function(name: str) -> str:
    """Drops template arguments, and then the outermost scopes."""
    name = public_name(name)
    if len(name) <= _SHORT_ENOUGH:
        return name
    operator = _OPERATOR.search(name)
    cut = operator.start() if operator else len(name)
    name = without_template_arguments(name[:cut]) + name[cut:]
    while len(name) > _SHORT_ENOUGH and "::" in _OPERATOR.split(name)[0]:
        name = name.partition("::")[2]
    return name


def alternatives(exprs: list[str], separator: str) -> str:
    """`cells[i].{x, y}`: a long path that all share is written once."""
    shared = _UP_TO_MEMBER.match(os.path.commonprefix(exprs))  # noqa: RUF071 (they are not file paths)
    if len(exprs) < 2 or not shared or shared.end() < _SHORTEST_PREFIX:
        return separator.join(exprs)
    return f"{shared[0]}{{{separator.join(expr[shared.end() :] for expr in exprs)}}}"
