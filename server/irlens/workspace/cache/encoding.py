"""Plain data to JSON and back. Unlike a pickle, what is read can name no code to run.

The document is a list of values, each of which may refer to earlier ones by position, and the last is the whole. An
equal part is thus written once. A record is a dataclass or a named tuple of irlens, and no constructor of it is called.
"""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

_Build: TypeAlias = Callable[[list[Any]], object]

_SCALARS = frozenset((str, int, float, bool, type(None)))
_CONTAINERS: dict[str, _Build] = {
    "tuple": tuple,
    "frozenset": frozenset,
    "list": list,
    "set": set,
    "dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "bytes": lambda parts: bytes.fromhex(parts[0]),
}


def encode(value: object) -> bytes:
    """Raises `TypeError` for what is not plain data."""
    writer = _Writer()
    writer.add(value)
    return json.dumps([list(writer.kinds), writer.rows], separators=(",", ":"), check_circular=False).encode()


def decode(data: bytes) -> object:
    """Raises `ValueError` for what `encode` did not write."""
    try:
        kinds, rows = json.loads(data)
        builders = [_builder(kind) for kind in kinds]
        values: list[Any] = []
        add, earlier = values.append, values.__getitem__
        for row in rows:
            add(builders[row.pop()]([*map(earlier, row)]) if type(row) is list else row)
        return values[-1]
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"not a stored value: {error!r}") from None


class _Writer:
    def __init__(self) -> None:
        self.kinds: dict[str, int] = {}
        self.rows: list[object] = []  # a scalar, or the positions of its parts and then its kind
        self._equal: dict[object, int] = {}
        self._same: dict[int, int] = {}  # by `id`
        self._seen: list[object] = []  # so that no `id` is used again

    def add(self, value: Any) -> int:
        kind: Any = type(value)
        if kind in _SCALARS:
            row, key = value, (kind, repr(value) if kind is float else value)
        else:
            name, parts_of, is_frozen = _description(kind)
            parts = [self._same.get(id(part)) or self.add(part) for part in parts_of(value)]
            row = (*parts, self.kinds.setdefault(name, len(self.kinds)))
            key = row if is_frozen else (kind, id(value))
        position = self._same[id(value)] = self._equal.setdefault(key, len(self.rows))
        if position == len(self.rows):
            self.rows.append(row)
        self._seen.append(value)
        return position


@cache
def _description(kind: Any) -> tuple[str, Callable[[Any], Iterable[object]], bool]:
    """A type's name, how to take a value of it apart, and whether equal values may become one."""
    name = f"{kind.__module__}:{kind.__qualname__}"
    if kind in (tuple, frozenset, list, set):
        return kind.__name__, iter, kind in (tuple, frozenset)
    if kind is dict:
        return "dict", lambda value: chain.from_iterable(value.items()), False
    if kind is bytes:
        return "bytes", lambda value: [value.hex()], True
    _builder(name)
    if issubclass(kind, Enum):
        return name, lambda value: [value.name], True
    if issubclass(kind, tuple):
        return name, iter, True
    names, options = [field.name for field in dataclasses.fields(kind)], kind.__dataclass_params__
    return name, lambda value: [getattr(value, each) for each in names], options.frozen and options.eq


@cache
def _builder(name: str) -> _Build:
    if name in _CONTAINERS:
        return _CONTAINERS[name]
    module, _, class_name = name.partition(":")
    # Nothing is imported. Whoever asks for a stored value has loaded the code that would have made it.
    kind = vars(sys.modules[module]).get(class_name) if module.startswith("irlens.") and module in sys.modules else None
    if isinstance(kind, type) and kind.__module__ == module:
        if issubclass(kind, Enum):
            members = kind.__members__
            return lambda parts: members[parts[0]]
        if issubclass(kind, tuple):
            return lambda parts: tuple.__new__(kind, parts)
        if dataclasses.is_dataclass(kind):
            return _record_builder(kind, [field.name for field in dataclasses.fields(kind)])
    raise TypeError(f"{name} is not plain data, so it cannot be stored")


def _record_builder(kind: type, names: list[str]) -> _Build:
    def build(parts: list[Any]) -> object:
        record: object = object.__new__(kind)
        for name, part in zip(names, parts, strict=True):
            object.__setattr__(record, name, part)
        return record

    return build
