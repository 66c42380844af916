"""Finds what to compile for a file that is part of another: a header, a file of a unity build, or a Rust module."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from irlens.workspace.compiling.database import Entry
from irlens.workspace.compiling.flags import folders

_INCLUDE = re.compile(rb"^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">\n\0]+)", re.MULTILINE)
# An indented `use super::*` is that of a module of tests, and means the file itself.
_NEEDS_CRATE = re.compile(rb"\bcrate::|^(?:pub\S*\s+)?(?:use\s+super::|mod\s+\w+\s*;)", re.MULTILINE)


def includer(part: Path, entries: Iterable[Entry], directly: bool = False) -> Entry | None:
    """The entry that includes it. One of the same name is likeliest to use its code, and then one that lies near."""
    part, included = part.resolve(), cache(_included)
    for entry in _nearest_first(part, entries):
        files, searched = [entry.file], cache(partial(folders, entry, "-iquote", "-I", "-isystem"))
        for file in files:  # It grows by the included files.
            for name in included(file):
                if directly and os.path.basename(name) != part.name:
                    continue
                paths = (folder / name for folder in (file.parent, *searched()))
                found = next((path.resolve() for path in paths if os.path.isfile(path)), None)
                if found == part:
                    return entry
                files += [found] if found and found not in files and not directly else []
    return None


def _nearest_first(file: Path, entries: Iterable[Entry]) -> list[Entry]:
    above = set(file.parents)
    return sorted(entries, key=lambda entry: (entry.file.stem != file.stem, -len(above & set(entry.file.parents))))


def crate_root(source: Path) -> Path:
    """A module that stands alone is its own root, so that it needs none of the crate's dependencies."""
    if not _NEEDS_CRATE.search(_text(source)):
        return source
    return next(_roots_above(Path(os.path.abspath(source))), source)


def _roots_above(source: Path) -> Iterator[Path]:
    for folder in source.parents:
        module = re.escape(os.fsencode(Path(source.relative_to(folder).parts[0]).stem))
        for root in (folder / "lib.rs", folder / "main.rs"):
            if re.search(rb"\bmod\s+%s\s*[;{]" % module, _text(root)):
                yield root
        if os.path.isfile(folder / "Cargo.toml"):
            return


def _included(file: Path) -> list[str]:
    return [os.fsdecode(name) for name in _INCLUDE.findall(_text(file))]


def _text(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError:
        return b""
