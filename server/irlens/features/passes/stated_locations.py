"""Makes locations out of the comments that `-print-inst-debug-locs` writes: `a.h:3:4 @[ a.c:10:2 ]`."""

from __future__ import annotations

import re

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.subjects import frames
from irlens.ir.module import Function

NOWHERE = 900_000_000  # the first location that is made up: in the function, on no line
_FRAME = re.compile(r"(.*?):(\d+)(?::(\d+))?[ \]\r]*")

_Frame = tuple[str, int, int]  # file, line, column


class StatedLocations:
    def __init__(self, base: Analyzer, function: Function) -> None:
        self._base = base
        self._own = function.dbg
        self._numbers: dict[tuple[_Frame, ...], int] = {(): NOWHERE}
        self._on_line: dict[int, list[int]] = {}
        self.made = [] if function.dbg is None else [f"!{NOWHERE} = !DILocation(line: 0, scope: !{function.dbg})"]

    def number(self, comment: str, guess: int | None) -> int:
        """A guess that agrees is kept: all of a macro has one column, so the comment cannot tell its scopes apart."""
        found = map(_FRAME.fullmatch, comment.split(" @[ "))
        chain = tuple((frame[1], int(frame[2]), int(frame[3] or 0)) for frame in found if frame)
        if guess is not None and tuple(self._frame(at) for at, _ in frames(self._base.info, guess)) == chain:
            return guess
        for start in reversed(range(len(chain))):
            if chain[start:] not in self._numbers:
                self._numbers[chain[start:]] = self._make(chain[start], chain[start + 1 :])
        return self._numbers[chain]

    def _frame(self, number: int) -> _Frame | None:
        position = self._base.info.position(number)
        return (position.scope.file, position.line, position.column) if position else None

    def _make(self, frame: _Frame, calls: tuple[_Frame, ...]) -> int:
        scope = self._scope(frame, is_own=not calls)
        if scope is None:
            return self._numbers[calls]
        number, call = NOWHERE + len(self.made), f", inlinedAt: !{self._numbers[calls]}" if calls else ""
        self.made.append(f"!{number} = !DILocation(line: {frame[1]}, column: {frame[2]}, scope: !{scope}{call})")
        return number

    def _scope(self, frame: _Frame, is_own: bool) -> int | None:
        """That of a location in the base which is at the same place."""
        line = frame[1]
        if line not in self._on_line:
            nodes = self._base.module.metadata.search(b"!DILocation(line: %d," % line) if line else ()
            self._on_line[line] = [node.number for node in nodes if node.number is not None]
        for number in self._on_line[line]:
            position = self._base.info.position(number)
            owner = position.scope.subprogram if position and self._frame(number) == frame else None
            if position and owner and (not is_own or owner.scope.number == self._own):
                return position.scope.number
        return self._own if is_own else None
