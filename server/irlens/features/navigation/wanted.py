"""What a user asks a command about: a routine, or a line of the source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.sources import NO_SOURCES, Sources
from irlens.features.navigation.lookup import functions_named, instructions_for_source, may_mention
from irlens.ir.module import Function
from irlens.ir.values import Instruction

_SOURCE_LINE = re.compile(r"(.+):([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class Wanted:
    name: str  # a symbol, a name in the source, or with `line` a source file
    line: int | None = None  # from 1

    @staticmethod
    def parse(text: str) -> Wanted:
        found = _SOURCE_LINE.fullmatch(text)
        return Wanted(found[1], int(found[2])) if found else Wanted(text)

    def __str__(self) -> str:
        return self.name if self.line is None else f"{self.name}:{self.line}"

    def may_be_in(self, data: bytes) -> bool:
        return self.line is None or may_mention(data, self.name)

    def find(
        self, analyzer: Analyzer, sources: Sources = NO_SOURCES
    ) -> Iterator[tuple[Function, list[Instruction] | None]]:
        """Each function with the line's instructions, or with None where all of it is wanted."""
        if self.line is None:
            return ((function, None) for function in functions_named(analyzer, self.name))
        return instructions_for_source(analyzer, self.name, self.line, sources)

    @property
    def why_absent(self) -> str:
        if self.line is None:
            return f"no function named {self} is defined; if it was inlined, ask for SOURCE:LINE"
        return f"no instruction comes from {self}; it has no code, or was built without -g"
