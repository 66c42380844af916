"""When two scalar types may stand for each other."""

from irlens.checks.interfaces.model import Data

_INTEGER_LIKE = {"integer", "logical", "byte"}
_INTERCHANGEABLE = (_INTEGER_LIKE, {"integer", "address"}, {"character", "byte"})


def alike(one: Data, other: Data) -> bool:
    """Whether the bits of one mean the same as the other. Signs are ignored, and records are not looked into."""
    categories = {one.category, other.category}
    if "unknown" in categories or categories == {"record"}:
        return True
    if one.size and other.size and one.size != other.size:
        return False
    if categories == {"character", "integer"}:
        return True  # Of equal size, so `integer(1)`, or `char32_t`.
    return len(categories) == 1 or any(categories <= group for group in _INTERCHANGEABLE)
