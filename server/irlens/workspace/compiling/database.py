"""Finds and reads `compile_commands.json`."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from irlens.workspace.compiling.languages import DATABASE, Language, language_of
from irlens.workspace.inputs import InputError, decode

_MOST_NESTED = 8  # response files that name response files


@dataclass(frozen=True)
class Entry:
    """How a project compiles one file. With no `command`, nobody has said."""

    file: Path
    directory: Path
    language: Language
    command: str | tuple[str, ...] = ()

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The compiler and its flags. Splitting them is slow, and most of a large database is never asked for."""
        try:
            words = _split(self.command) if isinstance(self.command, str) else self.command
            return tuple(_expanded(words, self.directory, _MOST_NESTED))
        except ValueError as error:
            raise InputError(f"{self.file}: its command cannot be read: {str(error).lower()}") from None


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: list[Entry] = []
        self.foreign = 0  # files in other languages, such as assembly
        for number, record in enumerate(_records(path), 1):
            try:
                self._add(record)
            except (LookupError, TypeError, ValueError):
                raise InputError(f'{path}: entry {number} needs "directory", "file" and a command') from None

    def entry(self, source: Path) -> Entry | None:
        """The first for this file, by whichever links it is reached."""
        real = source.resolve()
        named = (entry for entry in self.entries if entry.file.name in (source.name, real.name))
        return next((entry for entry in named if entry.file.resolve() == real), None)

    def _add(self, record: dict[str, str]) -> None:
        directory = self.path.absolute().parent / record["directory"]
        file = directory / record["file"]
        command = tuple(record["arguments"]) if "arguments" in record else record["command"]
        if not command or b"\0" in os.fsencode("".join([str(directory), str(file), *command])):
            raise ValueError
        if language := language_of(file):
            self.entries.append(Entry(file, directory, language, command))
        else:
            self.foreign += 1


def databases_near(source: Path, others: Sequence[Path]) -> Iterator[Path]:
    """Where clangd looks: in each folder above the file, and in its `build`. Then likewise in the others."""
    owners = {source.stat().st_uid, getattr(os, "getuid", int)(), 0}
    for folder in dict.fromkeys([*Path(os.path.abspath(source)).parents, *others]):
        for path in (folder / DATABASE, folder / "build" / DATABASE):
            # A database names programs to run, and anyone can leave one in a shared folder such as /tmp.
            if os.path.isfile(path) and path.stat().st_uid in owners:
                yield path


def _records(path: Path) -> list[dict[str, str]]:
    try:
        records = json.loads(os.fsdecode(decode(path.read_bytes())))
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from None
    if not isinstance(records, list):
        raise InputError(f"{path}: not a compilation database, which is a list of commands")
    return records


def _split(command: str) -> list[str]:
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


def _expanded(words: Sequence[str], directory: Path, depth: int) -> Iterator[str]:
    """A response file may hold flags that write. One that the build has yet to generate is left out."""
    for previous, word in zip(["", *words], words, strict=False):
        if word == "--options-file":  # nvcc's way to name one
            continue
        if not word.startswith("@") and previous != "--options-file":
            yield word
        elif depth and os.path.isfile(path := directory / word.removeprefix("@")):
            try:
                text = os.fsdecode(decode(path.read_bytes()))
            except OSError as error:
                raise InputError(f"{path}: {str(error.strerror).lower()}") from None
            yield from _expanded(_split(text), directory, depth - 1)
