"""The way in: from a function, or some of its instructions, to lifted statements."""

from collections.abc import Collection, Iterator

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.statements.routines import routine_of
from irlens.features.lift.nesting import nest
from irlens.features.lift.selection import select
from irlens.features.lift.shortcuts import shorten
from irlens.features.lift.steps import Lifted, Step
from irlens.features.lift.syntax import syntax_of
from irlens.features.lift.tidying import tidy
from irlens.features.lift.wording import Wording
from irlens.ir.module import Function
from irlens.ir.values import Instruction
from irlens.syntax.names import name_text


def lift(
    analyzer: Analyzer, function: Function, only: Collection[Instruction] | None = None, keeps_stores: bool = False
) -> Lifted | None:
    """All that a function does, or `only` what these instructions do. None after a fault, which the analyzer counts.

    With `keeps_stores`, a store that the optimiser moved out of a loop stays there, so that a comparison sees the move.
    """
    facts = analyzer.facts(function)
    chosen = None if only is None else set(only)

    def lifted() -> Lifted | None:
        if facts.questions is None:
            return None
        routine = routine_of(facts.questions, chosen or set(), keeps_stores)
        syntax, first_line = syntax_of(routine.language), analyzer.module.line_of(function)
        shorten(routine.entry)
        shapes = tidy(nest(routine.entry), syntax.abilities)
        if chosen is not None:
            shapes = select(shapes, chosen)
        subprogram = analyzer.info.subprogram(function)
        whole = Step(
            "function", syntax.header(routine), "", [first_line], subprogram.declaration if subprogram else None
        )
        whole.comment, whole.body = facts.truncated, Wording(syntax, analyzer.info, first_line, shapes).steps(shapes)
        return Lifted(name_text(function.name), routine.name, routine.language, whole, routine.regions)

    return facts.guarded(lifted)


def with_regions(analyzer: Analyzer, function: Function) -> Iterator[Lifted]:
    """A function, and then the parallel regions that the compiler moved out of it."""
    symbols = [function.name]
    for symbol in symbols:
        each = function if symbol == function.name else analyzer.module.function(symbol)
        if each and each.is_definition and (lifted := lift(analyzer, each)):
            symbols += (region for region in lifted.regions if region not in symbols)
            yield lifted
