"""Pairs the functions of two modules, for `irlens diff`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.differences import Difference, differences
from irlens.features.passes.history import name_of
from irlens.features.passes.views import View
from irlens.syntax.names import name_text


@dataclass(frozen=True, slots=True)
class Comparison:
    function: str
    symbol: str
    differences: list[Difference]
    only_in: Literal["first", "second"] | None = None


def compare(first: Analyzer, second: Analyzer, wanted: Wanted | None, in_ir: bool = False) -> Iterator[Comparison]:
    """Every function that is wanted, also those that do not differ."""
    ours, theirs = _views(first, wanted), _views(second, wanted)
    unmatched = {name_of(view): symbol for symbol, view in theirs.items() if symbol not in ours}
    pairs: list[tuple[View | None, View | None]] = []
    for symbol, view in ours.items():  # Compilers mangle differently, and rustc does so from level to level.
        partner = symbol if symbol in theirs else unmatched.pop(name_of(view), "")
        pairs.append((view, theirs.pop(partner, None) or _without_line(second, symbol)))
    pairs += [(_without_line(first, symbol), view) for symbol, view in theirs.items()]
    del ours, theirs
    while pairs:
        before, after = pairs.pop(0)  # what was worked out for a pair is let go
        either = before or after
        assert either is not None
        name, symbol = name_of(either), name_text(either.function.name)
        found = differences(before, after, in_ir) if (before and after) or either.only is not None else []
        yield Comparison(name, symbol, found, None if before and after else "first" if before else "second")


def _views(analyzer: Analyzer, wanted: Wanted | None) -> dict[str, View]:
    everything = ((function, None) for function in analyzer.module.functions() if function.is_definition)
    found = wanted.find(analyzer) if wanted else everything
    return {function.name: View(analyzer, function, only) for function, only in found}


def _without_line(analyzer: Analyzer, symbol: str) -> View | None:
    function = analyzer.module.function(symbol)
    return View(analyzer, function, []) if function and function.is_definition else None
