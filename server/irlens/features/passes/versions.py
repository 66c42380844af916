"""Follows the wanted functions through a log, from each version to the next."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.carrying import Carrier
from irlens.features.passes.logs import Dump
from irlens.features.passes.views import View
from irlens.ir.module import Function, Module
from irlens.settings import Settings
from irlens.syntax.names import decode, name_text

_NUMBERS = re.compile(rb"(?:, ![\w.]+ )?[!#]\d+|\r| ; [^\n]*")
_MOST_PASSES_KEPT = 200
_FEW_LINES = 6


@dataclass(frozen=True, slots=True)
class Transition:
    """A function changed. Where the log does not show each pass's result, one or more of several passes did it."""

    symbol: str
    passes: tuple[str, ...]  # none for the first version
    line: int  # of the dump's title in the log
    before: View | None
    after: View | None  # None once the function is gone


class _Version:
    def __init__(self, text: bytes, whole: View | None, carried: Callable[[], View]) -> None:
        self.fingerprint = _fingerprint(text)
        self.whole = whole  # from a dump of the whole module
        self._carried = carried

    @cached_property
    def carried(self) -> View:
        """Only like is compared with like, or a name that one dump has and the next lacks would seem a change."""
        return self._carried()


class _Followed:
    """A function, since the last dump of the whole module."""

    def __init__(self, follower: Follower, base: View) -> None:
        self._follower = follower
        self._base = base
        self.version = _Version(base.function.text, base, lambda: self._view(self._own_text))

    @cached_property
    def _carrier(self) -> Carrier:
        return Carrier(self._base.analyzer, self._base.function)

    @cached_property
    def _own_text(self) -> str:
        return self._carrier.own_text()

    @property
    def has_guessed(self) -> bool:
        return self._carrier.has_guessed

    def advance(self, text: bytes) -> None:
        _ = self._own_text  # before the carrier moves on
        self.version = _Version(text, None, partial(self._view, self._carrier.carried(text)))

    def _view(self, text: str) -> View:
        return self._follower.view(Module(self._carrier.module_with(text)), self._base.function.name)


class Follower:
    """With `symbols`, it knows that the log is only about these functions."""

    def __init__(
        self,
        wanted: Wanted,
        settings: Settings | None = None,
        symbols: Collection[str] | None = None,
        analyzer: Callable[[Module, Settings], Analyzer] = Analyzer,
    ) -> None:
        self.wanted = wanted
        self._analyzer: Callable[[Module], Analyzer] = lambda module: analyzer(module, settings or Settings())
        self._symbols = symbols
        self._followed: dict[str, _Followed] = {}
        self._unseen: dict[str | None, list[str]] = defaultdict(list)  # by function: passes whose result is not known
        self._last: Dump | None = None
        self.has_dumps = self.has_functions = self.has_modules = self.has_found = False
        self.has_guessed = False  # whether any version's lines came from matching it with an earlier one

    def transitions(self, dumps: Iterable[Dump]) -> Iterator[Transition]:
        for dump in dumps:
            name = self._author(dump)
            if dump.is_module:
                yield from self._module(dump, name)
            elif dump.is_loop:
                self._note(dump.loops_function, name)
            else:
                yield from self._functions(dump, name)
            self.has_dumps, self._last = True, Dump(dump.pass_name, b"", dump.when)

    def view(self, module: Module, symbol: str) -> View:
        analyzer = self._analyzer(module)
        function = module.function(symbol)
        assert function is not None
        if self.wanted.line is None:
            return View(analyzer, function, None)
        return View(analyzer, function, dict(self.wanted.find(analyzer)).get(function, []))

    def _author(self, dump: Dump) -> str:
        if dump.when == "after":
            return dump.pass_name
        return self._last.pass_name if self._last and self._last.when == "before" else f"a pass before {dump.pass_name}"

    def _note(self, function: str | None, name: str) -> None:
        passes = self._unseen[function]
        if name not in passes and len(passes) < _MOST_PASSES_KEPT:
            passes.append(name)

    def _passes(self, symbol: str, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._unseen.pop(name_text(symbol), ()), *self._unseen.get(None, ()), name]))

    def _module(self, dump: Dump, name: str) -> Iterator[Transition]:
        analyzer = self._analyzer(Module(dump.text))
        views = {view.function.name: view for view in self._views(analyzer)}
        for symbol in list(dict.fromkeys([*self._followed, *views])):
            old, view = self._followed.pop(symbol, None), views.get(symbol)
            passes = self._passes(symbol, name)
            if view is None:
                yield Transition(
                    symbol, passes, dump.line, (old.version.whole or old.version.carried) if old else None, None
                )
                continue
            self._followed[symbol] = new = _Followed(self, view)
            if old is None:
                yield Transition(symbol, _since_inlining(passes) if self.has_modules else (), dump.line, None, view)
            else:
                yield from _between(symbol, passes, dump, old.version, new.version)
        self._unseen.clear()
        self.has_modules = self.has_functions = True
        self.has_found |= bool(views)

    def _views(self, analyzer: Analyzer) -> Iterator[View]:
        """Of what is wanted, and of what was: a function may have lost the line."""
        found: dict[Function, object] = {}
        if self.wanted.line is not None or self._symbols is None:
            for function, instructions in self.wanted.find(analyzer):
                if self._symbols is None or function.name in self._symbols:
                    found[function] = instructions
                    yield View(analyzer, function, instructions)
        is_routine = self.wanted.line is None
        for symbol in self._symbols or self._followed:
            if (known := analyzer.module.function(symbol)) and _has_body(known) and known not in found:
                yield View(analyzer, known, None if is_routine else [])

    def _functions(self, dump: Dump, name: str) -> Iterator[Transition]:
        for written, text in dump.functions():
            symbol, self.has_functions = decode(written), True
            passes = self._passes(symbol, name)
            if followed := self._followed.get(symbol):
                old = followed.version
                if _fingerprint(text) != old.fingerprint:
                    followed.advance(text)
                    self.has_guessed |= followed.has_guessed
                    yield from _between(symbol, passes, dump, old, followed.version)
            elif not self.has_modules and (found := next(self._views(self._analyzer(Module(text))), None)):
                self._followed[symbol], self.has_found = _Followed(self, found), True
                yield Transition(symbol, (), dump.line, None, found)
            else:
                for each in passes:
                    self._note(name_text(symbol), each)
        self._unseen.pop(None, None)


def _between(symbol: str, passes: tuple[str, ...], dump: Dump, old: _Version, new: _Version) -> Iterator[Transition]:
    if old.fingerprint != new.fingerprint:
        before, after = (old.whole, new.whole) if old.whole and new.whole else (old.carried, new.carried)
        yield Transition(symbol, passes, dump.line, before, after)


def _since_inlining(passes: tuple[str, ...]) -> tuple[str, ...]:
    """A line comes to another function by inlining."""
    return passes[next((at for at, name in enumerate(passes) if "Inliner" in name), 0) :]


def _has_body(function: Function) -> bool:
    """The inliner empties a function some passes before it is deleted."""
    is_emptied = function.line_count < _FEW_LINES and [each.opcode for each in function.body.instructions] == [
        "unreachable"
    ]
    return function.is_definition and not is_emptied


def _fingerprint(function: bytes) -> int:
    return hash(_NUMBERS.sub(b"", function.partition(b"\n")[2]))
