"""What the loops and parallel regions around an instruction add to its fact."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.facts import Fact
from irlens.engine.trace import Point

if TYPE_CHECKING:
    from irlens.engine.function_facts import Questions


class Regions:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions

    def describe(self, fact: Fact, point: Point) -> None:
        pass
