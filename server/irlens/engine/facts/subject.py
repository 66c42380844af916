"""A function that facts are worked out about: its trace, and the means to name what is in it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from irlens.debuginfo.types import Language
from irlens.engine.facts.naming import Namer, in_best_frame
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.languages import language_named
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import Unit

T = TypeVar("T")


class Subject:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self.unit = unit
        self.trace = trace
        self.resolver = Resolver(unit, trace)
        subprogram = unit.info.subprogram(trace.function)
        self.language: Language = subprogram.language if subprogram else unit.info.language
        self._language = language_named(self.language)

    def namer(self, point: Point | None, user_only: bool = False) -> Namer:
        return Namer(self.resolver, point, self._language, user_only)

    def in_best_frame(self, point: Point | None, describe: Callable[[Namer], T], user_only: bool = False) -> T:
        return in_best_frame(self.resolver, point, self._language, user_only, describe)

    @cached_property
    def has_descriptors(self) -> bool:
        return self.unit.is_fortran or self.unit.has_c_descriptors
