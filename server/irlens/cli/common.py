"""What all commands share: exit codes, messages and options."""

import json
import re
from collections.abc import Callable
from typing import IO, Any, TypeVar

import click

from irlens.features.common.markup import visible, visible_lines
from irlens.settings import Allocator

FINDINGS = 1
INCOMPLETE = 2
LONGEST_HINT = 200  # a file has more room than an editor's line

_Command = TypeVar("_Command", bound=Callable[..., Any])
_ALLOCATOR = re.compile(r"(.+?):([0-9]{1,3}(?:,[0-9]{1,3})*)(?::([0-9]{1,3}))?")

json_line = json.JSONEncoder(allow_nan=False).encode


class Failure(click.ClickException):
    """The command cannot do its work. Its message is one line that names the cause."""

    exit_code = INCOMPLETE

    def show(self, file: IO[Any] | None = None) -> None:
        error(self.message)


def safe(text: str) -> str:
    """Text from a user's file, with nothing left in it that a terminal would obey."""
    return visible_lines(text)


def echo(text: str) -> None:
    click.echo(safe(text))


def note(text: str) -> None:
    click.echo(f"irlens: note: {visible(text)}", err=True)


def error(text: str) -> None:
    click.echo(f"irlens: error: {visible(text)}", err=True)


def format_option(*choices: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(choices),
        default=choices[0],
        show_default=True,
        help="How to print the results.",
    )


def _allocators(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[Allocator, ...]:
    allocators = []
    for value in values:
        found = _ALLOCATOR.fullmatch(value)
        if not found:
            raise click.BadParameter(f"{value!r} is not NAME:SIZE[,SIZE][:RESULT], such as pool_get:1")
        name, size, result = found.groups()
        allocators.append(Allocator(name, tuple(map(int, size.split(","))), int(result) if result else None))
    return tuple(allocators)


def _source_map(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    mapping = {}
    for value in values:
        prefix, _, local = value.partition("=")
        if not prefix or not local:
            raise click.BadParameter(f"{value!r} is not PREFIX=FOLDER, such as /build/src=src")
        mapping[prefix] = local
    return mapping


allocator_option = click.option(
    "--allocator",
    "allocators",
    multiple=True,
    metavar="NAME:SIZE[,SIZE][:RESULT]",
    callback=_allocators,
    help="Treat NAME as an allocator. The SIZE arguments multiply to its bytes, and the RESULT argument receives "
    "the pointer if it is not returned. Arguments count from 0. May be repeated.",
)

source_map_option = click.option(
    "--source-map",
    multiple=True,
    metavar="PREFIX=FOLDER",
    callback=_source_map,
    help="Look in FOLDER for sources whose path in the debug info starts with PREFIX. May be repeated.",
)
