"""Whatever stops a command gives status 2. Python and click would give 1, which means findings."""

import io
import os
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

_INCOMPLETE = 2


@contextmanager
def clear_ending() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows has a code page that lacks most letters.
        if isinstance(stream, io.TextIOWrapper) and (stream.errors == "strict" or stream.encoding.lower() != "utf-8"):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        except SystemExit:
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except KeyboardInterrupt:
        _end("interrupted")
    except BrokenPipeError:  # The reader has all that it wants, as `head` does.
        _end(None)
    except OSError as error:
        cause = error.strerror or str(error)
        _end(f"{error.filename}: {cause}" if error.filename else f"cannot go on: {cause[:1].lower()}{cause[1:]}")
    except BrokenExecutor:
        _end("a worker process died (is memory short?)")
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Exception as fault:
        with suppress(OSError):
            traceback.print_exc()
        _end(f"internal error: {fault!r}")


def _end(message: str | None) -> NoReturn:
    if message:
        with suppress(OSError):
            click.echo(f"irlens: error: {message}", err=True)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and then change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(_INCOMPLETE)
