"""Which Fortran files must be compiled before which."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from irlens.workspace.compiling.database import Entry
from irlens.workspace.compiling.flags import folders
from irlens.workspace.inputs import decode

_COMMENT = re.compile(rb"!(?!\$ ).*")  # `!$ use omp_lib` is a statement under OpenMP
_CONTINUATION = re.compile(rb"&\s*\n\s*&|&\s*\n|\n {5}[^\sa-z0#]")
_STATEMENT = re.compile(
    rb"(?:^|;)[ \t]*(?:!\$ +)?(?:"
    rb"module[ \t]+(?P<module>\w+)[ \t\r]*(?=$|;)"
    rb"|use(?:[ \t]*(?:,[ \t]*non_intrinsic[ \t]*)?::[ \t]*|[ \t]+)(?P<use>\w+)"
    rb"|submodule[ \t]*\([ \t]*(?P<ancestor>\w+)[ \t]*(?::[ \t]*(?P<parent>\w+)[ \t]*)?\)[ \t]*(?P<submodule>\w+)"
    rb"|#?[ \t]*include[ \t]*['\"<](?P<include>[^'\">\n\0]+))",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(slots=True)
class _Names:
    """A submodule is `ancestor:name`."""

    defined: set[bytes] = field(default_factory=set)
    used: set[bytes] = field(default_factory=set)


class ModuleGraph:
    """Reads statements without preprocessing, so a file may seem to need more than it does."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._names = cache(_names)
        self._definers: dict[bytes, list[Entry]] = defaultdict(list)
        for entry in entries:
            for name in self._names(entry).defined:
                self._definers[name].append(entry)

    def ordered(self, wanted: Iterable[Entry]) -> dict[Entry, list[Entry]]:
        """These files and all that they need, each after those that it lists, whose modules it uses directly or not."""
        order: dict[Entry, list[Entry]] = {}
        direct: dict[Entry, list[Entry]] = {}
        stack = list(wanted)[::-1]
        while stack:
            entry = stack[-1]
            if entry not in direct:
                direct[entry] = self._needs(entry)
                stack += [other for other in direct[entry] if other not in direct]
            elif stack.pop() not in order:
                earlier = [other for other in direct[entry] if other in order]  # the rest would close a cycle
                order[entry] = list(dict.fromkeys([*earlier, *(far for other in earlier for far in order[other])]))
        return order

    def _needs(self, entry: Entry) -> list[Entry]:
        names = self._names(entry)
        wanted = sorted(names.used - names.defined)
        return [_nearest(entry, self._definers[name]) for name in wanted if name in self._definers]


def _nearest(user: Entry, definers: Sequence[Entry]) -> Entry:
    """Of files that define the same name: one whose module file the user would find, then one in the same folder."""
    if len(definers) == 1:
        return definers[0]
    searched = [_module_folder(user), *folders(user, "-I")]

    def distance(definer: Entry) -> tuple[int, int]:
        folder = _module_folder(definer)
        shared = len(set(user.file.parents) & set(definer.file.parents))
        return searched.index(folder) if folder in searched else len(searched), -shared

    return min(definers, key=distance)


def _module_folder(entry: Entry) -> Path:
    return [entry.directory, *folders(entry, "-J", "-module-dir", "-module")][-1]


def _names(entry: Entry) -> _Names:
    names = _Names()
    files = [entry.file]
    for file in files:  # It grows by the included files.
        for found in _statements(file):
            if found["module"]:
                names.defined.add(found["module"].lower())
            elif found["use"]:
                names.used.add(found["use"].lower())
            elif found["submodule"]:
                names.defined.add(b":".join(found.group("ancestor", "submodule")).lower())
                names.used.add(b":".join(filter(None, found.group("ancestor", "parent"))).lower())
            else:
                paths = (folder / os.fsdecode(found["include"]) for folder in (file.parent, *folders(entry, "-I")))
                included = next((path.resolve() for path in paths if os.path.isfile(path)), None)
                files += [included] if included and included not in files else []
    return names


def _statements(file: Path) -> Iterator[re.Match[bytes]]:
    try:
        text = decode(file.read_bytes()) if file.is_file() else b""
    except (OSError, UnicodeError):
        text = b""  # The compiler will say so.
    return _STATEMENT.finditer(_CONTINUATION.sub(b"", _COMMENT.sub(b"", text)))
