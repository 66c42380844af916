"""Reads the `irlens` section of a client's configuration. A bad value is named, and keeps its default."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeGuard

from irlens.checks.run import LEVELS, RULES
from irlens.settings import Allocator, Hints, Settings

SECTION = "irlens"

_SHORTEST_HINT = 10
_LONGEST_QUOTE = 60


def read_settings(section: object, root: Path | None) -> tuple[Settings, list[str]]:
    """The settings, and a sentence for each fault. Relative paths start at `root`."""
    reader = _Reader(root)
    # Other keys belong to the client, as the path of the server does.
    given = reader.table(section, SECTION)
    settings = Settings(
        hints=reader.hints(given.get("hints")),
        rules=reader.rules(given.get("rules")),
        allocators=reader.allocators(given.get("allocators")),
        source_map=reader.source_map(given.get("sourceMap")),
        llvm_as=reader.expanded(given.get("llvmAs"), "llvmAs"),
        build_directory=reader.path(given.get("buildDirectory"), "buildDirectory"),
        compile_flags=reader.flags(given.get("compileFlags")),
    )
    return settings, reader.faults


class _Reader:
    def __init__(self, root: Path | None) -> None:
        self.faults: list[str] = []
        self._root = root

    def table(self, value: object, key: str) -> dict[str, Any]:
        if isinstance(value, dict):
            return {name: item for name, item in value.items() if item is not None}
        if value not in (None, []):  # Lua writes an empty table as a list.
            self._refuse(key, "an object", value)
        return {}

    def text(self, value: object, key: str) -> str | None:
        if value is None or (isinstance(value, str) and "\0" not in value):
            return value or None
        self._refuse(key, "a string", value)
        return None

    def expanded(self, value: object, key: str) -> str | None:
        """Editors pass their own variable on as it is written."""
        text = self.text(value, key)
        return text and os.path.expanduser(text).replace("${workspaceFolder}", str(self._root or "."))

    def path(self, value: object, key: str) -> str | None:
        text = self.expanded(value, key)
        return text and os.path.normpath(os.path.join(self._root or "", text))

    def flags(self, value: object) -> tuple[str, ...]:
        if isinstance(value, list):
            return tuple(flag for item in value if (flag := self.expanded(item, "each of compileFlags")))
        if value not in (None, {}):
            self._refuse("compileFlags", 'a list, such as ["-O2"]', value)
        return ()

    def hints(self, value: object) -> Hints:
        names = {_camel_case(field.name): field.name for field in fields(Hints)}
        chosen: dict[str, Any] = {}
        for key, item in self.table(value, "hints").items():
            if key not in names:
                self.faults.append(f"hints has no setting {_quote(key)}")
            elif key == "maxLength" and not (_is_index(item) and item >= _SHORTEST_HINT):
                self._refuse("hints.maxLength", f"a whole number of at least {_SHORTEST_HINT}", item)
            elif key == "position" and item not in ("start", "end"):
                self._refuse("hints.position", '"start" or "end"', item)
            elif key not in ("maxLength", "position") and not isinstance(item, bool):
                self._refuse(f"hints.{key}", "true or false", item)
            else:
                chosen[names[key]] = item
        return Hints(**chosen)

    def rules(self, value: object) -> dict[str, str]:
        levels = {}
        for code, level in self.table(value, "rules").items():
            if code not in RULES:
                self.faults.append(f"there is no rule {_quote(code)}")
            elif level not in LEVELS:
                self._refuse(f"rules.{code}", f"one of {', '.join(LEVELS)}", level)
            else:
                levels[code] = level
        return levels

    def allocators(self, value: object) -> tuple[Allocator, ...]:
        if not isinstance(value, list):
            if value not in (None, {}):
                self._refuse("allocators", "a list", value)
            return ()
        allocators = []
        for index, item in enumerate(value):
            if allocator := _allocator(item):
                allocators.append(allocator)
            else:
                self._refuse(f"allocators[{index}]", 'like {"name": "my_calloc", "size": [0, 1]}', item)
        return tuple(allocators)

    def source_map(self, value: object) -> dict[str, str]:
        paths = {
            prefix: self.path(item, "each target in sourceMap")
            for prefix, item in self.table(value, "sourceMap").items()
        }
        return {prefix: path for prefix, path in paths.items() if path}

    def _refuse(self, key: str, wanted: str, value: object) -> None:
        self.faults.append(f"{key} must be {wanted}, not {_quote(value)}")


def _allocator(item: object) -> Allocator | None:
    match item:
        case {"name": str(name), "size": [*size], **rest} if name and size and rest.keys() <= {"result"}:
            result = rest.get("result")
            if all(map(_is_index, size)) and (result is None or _is_index(result)):
                return Allocator(name, tuple(size), result)
    return None


def _is_index(value: object) -> TypeGuard[int]:
    return type(value) is int and value >= 0


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def _quote(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
