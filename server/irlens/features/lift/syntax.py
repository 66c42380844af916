"""How each language writes control flow. A `{}` stands for a piece of code."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from irlens.engine.facts.statements.code import Code
from irlens.engine.facts.statements.model import Counting, Routine
from irlens.features.lift.tidying import Abilities

Words = Callable[[Code], str]


@dataclass(frozen=True, slots=True)
class Syntax:
    abilities: Abilities
    comment: str = "//"
    end: str = ";"  # of a simple statement
    opening: str = " {"
    closing: str = "}"  # empty where indentation alone ends a block
    if_: str = "if ({})"
    then: str = ""
    while_: str = "while ({})"
    forever: str = "for (;;)"
    switch: str = "switch ({})"
    case: str = "case {}:"
    between_cases: str = ": case "
    default: str = "default:"
    has_braced_cases: bool = False
    break_: str = "break"
    continue_: str = "continue"
    label: str = "{}"

    def header(self, routine: Routine) -> str:
        result = routine.result or ("void" if routine.result is None else "")
        return f"{result}{' ' * (result[-1:] not in '*&')}{routine.name}({', '.join(routine.parameters)})"

    def counted(self, loop: Counting, words: Words) -> str:
        counter, first = words(loop.test.code), words(loop.first)
        start = "" if first == counter else f"{counter} = {first}"
        return f"for ({start}; {words(loop.condition)}; {stepped(counter, loop.step)})"


def stepped(counter: str, step: int) -> str:
    """As C writes it."""
    sign = "+" if step > 0 else "-"
    return f"{counter}{sign}{sign}" if abs(step) == 1 and counter[0] not in "*&" else f"{counter} {sign}= {abs(step)}"


class _Fortran(Syntax):
    def header(self, routine: Routine) -> str:
        if routine.is_program:
            return f"program {routine.name}"
        keyword = "subroutine" if routine.result is None else "function"
        return f"{keyword} {routine.name}({', '.join(routine.parameters)})"

    def counted(self, loop: Counting, words: Words) -> str:
        counter, first, last = map(words, (loop.test.code, loop.first, loop.last))
        return f"do {counter} = {first}, {last}" + (f", {loop.step}" if loop.step != 1 else "")


class _Rust(Syntax):
    def header(self, routine: Routine) -> str:
        return f"fn {routine.name}({', '.join(routine.parameters)})" + (
            f" -> {routine.result}" if routine.result else ""
        )

    def counted(self, loop: Counting, words: Words) -> str:
        (counter, first, last, end), step = map(words, (loop.test.code, loop.first, loop.last, loop.end)), loop.step
        if step == 1:
            return f"for {counter} in {first}..{end}"
        span = f"({first}..{end})" if step > 0 else f"({last}..={first}).rev()"
        return f"for {counter} in {span}" + (f".step_by({abs(step)})" if step != -1 else "")


_C = Syntax(Abilities(breaks_switch=True, has_for=True, tests_last=True))
_SYNTAXES = {
    "fortran": replace(
        _Fortran(Abilities(names_loops=True), comment="!", end="", opening="", closing="", then=" then"),
        while_="do while ({})",
        forever="do",
        switch="select case ({})",
        case="case ({})",
        between_cases=", ",
        default="case default",
        break_="exit",
        continue_="cycle",
    ),
    "rust": replace(
        _Rust(Abilities(names_loops=True), if_="if {}", while_="while {}", forever="loop", label="'{}"),
        switch="match {}",
        case="{} =>",
        between_cases=" | ",
        default="_ =>",
        has_braced_cases=True,
    ),
}


def syntax_of(language: str) -> Syntax:
    return _SYNTAXES.get(language, _C)
