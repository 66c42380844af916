"""`irlens annotate`."""

import sys
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import click

from irlens.cli import common
from irlens.cli.batch import Batch
from irlens.features.common.advice import debug_info_note
from irlens.features.common.markup import visible
from irlens.features.common.subjects import symbols_between
from irlens.features.hints.annotate import with_hints
from irlens.features.hints.placement import symbol_hints
from irlens.features.listings.records import records
from irlens.features.navigation.lookup import functions_named
from irlens.ir.module import Function, Module
from irlens.settings import Allocator, Hints, Settings
from irlens.syntax.entities import EntityKind
from irlens.syntax.names import decode, encode
from irlens.workspace.collector import collect_between_functions, tune_for_one_pass
from irlens.workspace.inputs import Input, InputError
from irlens.workspace.parallel import cores, worker_pool
from irlens.workspace.surroundings import analyzer_at, surroundings

_PIECE_LINES = 1000
_WORTH_WORKERS = 15_000  # lines of code; fewer are done sooner than a worker starts


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--function", "name", metavar="NAME", help="Print only this function: its symbol or its source name.")
@click.option("--source-lines", is_flag=True, help="Also quote each source line where its code starts.")
@common.format_option("text", "json")
@common.allocator_option
@common.source_map_option
def command(
    path: str,
    name: str | None,
    source_lines: bool,
    output_format: str,
    allocators: tuple[Allocator, ...],
    source_map: dict[str, str],
) -> None:
    """Print IR with its source names and types as trailing comments.

    FILE is IR text, bitcode, a source file, or - for standard input. The modules of an archive or a folder follow one
    another.
    """
    hints = Hints(source_lines=source_lines, max_length=common.LONGEST_HINT)
    settings = Settings(hints, allocators=allocators, source_map=source_map)
    batch = Batch([path])
    printed = False
    for file in batch.inputs:
        job = _Job(file.path, settings, output_format == "json", file.name if len(batch.inputs) > 1 else None)
        try:
            printed |= _print_module(file, job, name, batch)
        except InputError as error:
            batch.reject(error)
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)
    if not printed:
        raise common.Failure(f"{path}: no function named {name} is defined")


@dataclass(frozen=True, slots=True)
class _Job:
    path: Path | None
    settings: Settings
    as_json: bool
    label: str | None  # the module's name, where there are several


@dataclass(frozen=True, slots=True)
class _Piece:
    output: bytes
    unread: list[tuple[int, str]]  # line and reason
    faults: list[str]


class _Annotator:
    def __init__(self, data: bytes, job: _Job) -> None:
        self.analyzer = analyzer_at(job.path, Module(data), job.settings)
        self._job = job
        self._surroundings = surroundings(job.path, job.settings.source_map, self.analyzer.module)

    def __reduce__(self) -> tuple[type["_Annotator"], tuple[bytes, _Job]]:
        """A worker that is not forked opens the text for itself."""
        return _Annotator, (bytes(self.analyzer.module.buffer.data), self._job)

    def piece(self, lines: range) -> _Piece:
        analyzer, module = self.analyzer, self.analyzer.module
        collect_between_functions(analyzer.drop_analyses)
        earlier_faults = len(analyzer.faults)
        symbols = list(symbols_between(module, lines))
        if self._job.as_json:
            label = {"file": self._job.label} if self._job.label else {}
            found = (each for s in symbols if module.line_of(s) in lines for each in records(analyzer, s))
            output = "".join(f"{common.json_line(label | each)}\n" for each in found).encode()
        else:
            hints = [hint for s in symbols for hint in symbol_hints(analyzer, s, *self._surroundings, lines)]
            output = with_hints(_text(module, lines), lines.start, hints)
        unread = [(u.line, u.message) for s in symbols if isinstance(s, Function) for u in module.unreadable(s)]
        return _Piece(output, unread, analyzer.faults[earlier_faults:])


def _print_module(file: Input, job: _Job, name: str | None, batch: Batch) -> bool:
    """False if it has no function of that name."""
    annotator = _Annotator(file.read(), job)
    module = annotator.analyzer.module
    if name is None:
        ranges = _split(module)
    else:
        functions = functions_named(annotator.analyzer, name)
        ranges = [range(module.line_of(function), module.last_line_of(function) + 1) for function in functions]
    if not ranges:
        return False
    if job.label and not job.as_json:
        common.echo(f"; {visible(job.label)}")
    unread = []
    for piece in _pieces(annotator, ranges):
        _write(piece.output)
        unread += piece.unread
        for fault in piece.faults:
            batch.fail(f"{file.name}: {fault}")
    if name is None and not job.as_json:
        _write(_text(module, range(ranges[-1].stop, module.buffer.line_count)))
    if unread:
        others = f" (and {len(unread) - 1} more)" if unread[1:] else ""
        common.note(f"{file.name}:{unread[0][0] + 1}: cannot read this line: {unread[0][1]}{others}")
    batch.advise(file, debug_info_note(annotator.analyzer))
    return True


def _split(module: Module) -> list[range]:
    """Pieces of whole functions, from the first line to the last that can have a hint."""
    cuts = [0]
    end = 0
    for entity in module.entities(EntityKind.DEFINE, EntityKind.DECLARE, EntityKind.GLOBAL):
        if end - cuts[-1] >= _PIECE_LINES:
            cuts.append(end)
        end = module.last_line_of(entity) + 1
    return [range(*pair) for pair in pairwise([*cuts, end])]


def _pieces(annotator: _Annotator, ranges: list[range]) -> Iterator[_Piece]:
    workers = min(cores(), len(ranges))
    if workers < 2 or sum(map(len, ranges)) < _WORTH_WORKERS:
        tune_for_one_pass()
        yield from map(annotator.piece, ranges)
        return
    pool = worker_pool(workers, _keep_in_worker, (annotator,))
    try:
        yield from pool.map(_piece_in_worker, ranges)
    except BrokenProcessPool:
        raise common.Failure("a worker process died (is memory short?)") from None
    finally:
        pool.shutdown(cancel_futures=True)


_worker: _Annotator


def _keep_in_worker(annotator: _Annotator) -> None:
    global _worker
    _worker = annotator


def _piece_in_worker(lines: range) -> _Piece:
    return _worker.piece(lines)


def _text(module: Module, lines: range) -> bytes:
    return module.buffer.slice(module.buffer.offset_of(lines.start), module.buffer.offset_of(lines.stop))


def _write(output: bytes) -> None:
    """A file gets the module's own bytes, and a terminal nothing that it would obey."""
    if sys.stdout.isatty():
        output = encode(common.safe(decode(output).replace("\r\n", "\n")))
    click.echo(output, nl=False)
