"""Rules on one descriptor."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule
from irlens.engine.analyzer import Analyzer
from irlens.ir.module import Function, GlobalVariable

RULES: tuple[Rule, ...] = ()


def check_function(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    yield from ()


def check_global(analyzer: Analyzer, variable: GlobalVariable) -> Iterator[Finding]:
    yield from ()
