"""Gets the dumps of a compiler's passes, from a log or from a run of the compiler, as a stream."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

import webencodings

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.logs import Dump, read_dumps
from irlens.ir.module import Module
from irlens.llvm.child import OnStart
from irlens.syntax.names import name_text
from irlens.workspace.compiling.compilation import Compilation
from irlens.workspace.inputs import InputError

_CHUNK = 1 << 20
_LAST_WORDS = 1 << 14  # bytes of a compiler's output that may say why it failed
_SMALL_MODULE = 150_000  # bytes; the compiler prints such a module twice for every pass in a few seconds
_SMALL_CRATE = 600_000  # rustc's debug info for one `Vec` and one iterator already passes the above
_MOST_CALLERS = 8
_NEWER_OPTIONS = ("-print-loop-func-scope", "-print-inst-debug-locs")  # the last came latest


def dumps_in_log(path: str) -> Iterator[Dump]:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            text, _ = webencodings.iter_decode(iter(partial(file.read, _CHUNK), b""), "utf-8", "surrogateescape")
            yield from read_dumps(part.encode(errors="surrogateescape") for part in text)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeError:
        raise InputError(f"{path}: damaged UTF-16 text") from None


@dataclass(slots=True)
class PassRun:
    """A compilation that prints what happens to some functions. Raises `InputError`."""

    compilation: Compilation
    symbols: list[str]
    start: Dump | None  # the module before any pass
    on_start: OnStart | None = None
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def plan(compilation: Compilation, wanted: Wanted, on_start: OnStart | None = None) -> PassRun:
        """The filter needs symbols. The compiler is stopped as soon as it has printed its first module."""
        run = PassRun(compilation, [], None, on_start)
        dumps = run._dumps(["-print-changed", "-filter-print-funcs=-"])
        start = next(dumps, None)
        dumps.close()
        if start is None or not start.is_module:
            raise InputError(f"{compilation.name}: with these flags, the compiler runs no pass of LLVM's")
        run.symbols, run.start = _symbols(start.text, wanted), start
        if not run.symbols:
            raise InputError(f"{compilation.name}: {wanted.why_absent}")
        if wanted.line is not None and any(start.text.count(f"{each}(".encode()) > 1 for each in run.symbols):
            run._add_callers(wanted)
        return run

    def _add_callers(self, wanted: Wanted) -> None:
        """A line's story goes on in the functions that it is inlined into."""
        callers = [each for each in _symbols(self.compilation.ir(self.on_start), wanted) if each not in self.symbols]
        self.symbols += callers[:_MOST_CALLERS]
        if len(callers) > _MOST_CALLERS:
            self.notes.append(f"{wanted} is inlined into {len(callers)} functions; these are the first {_MOST_CALLERS}")

    def dumps(self) -> Iterator[Dump]:
        """The quiet form leaves out the start, and also a line for each pass on each other function."""
        assert self.start is not None
        options = ["-print-changed=quiet", *(f"-filter-print-funcs={name_text(each)}" for each in self.symbols)]
        limit = _SMALL_CRATE if self.compilation.language == "rust" else _SMALL_MODULE
        options += ["-print-module-scope"] if len(self.start.text) <= limit else _NEWER_OPTIONS
        yield self.start
        yield from self._dumps(options)

    def _dumps(self, options: Sequence[str]) -> Generator[Dump, None, None]:
        last = bytearray()
        with self.compilation.stream(self.compilation.llvm_flags(*options)) as process:
            if self.on_start:
                self.on_start(process)
            assert process.stdout is not None
            yield from read_dumps(_keeping_end(iter(partial(process.stdout.read1, _CHUNK), b""), last))  # type: ignore[attr-defined]
            if not process.wait():
                return
        if options[-1] in _NEWER_OPTIONS and b"Unknown command line argument" in last:
            yield from self._dumps(options[:-1])
        else:
            raise self.compilation.failure(bytes(last).rpartition(b" ***\n")[2])


def _keeping_end(chunks: Iterable[bytes], end: bytearray) -> Iterator[bytes]:
    for chunk in chunks:
        end[:] = (end + chunk[-_LAST_WORDS:])[-_LAST_WORDS:]
        yield chunk


def _symbols(module: bytes, wanted: Wanted) -> list[str]:
    return [function.name for function, _ in wanted.find(Analyzer(Module(module)))]
