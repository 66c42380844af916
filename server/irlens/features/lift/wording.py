"""Puts shapes into a language's words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import attrgetter

from irlens.debuginfo.info import DebugInfo
from irlens.engine.facts.statements.code import Code
from irlens.engine.facts.statements.model import Node, Statement
from irlens.features.common.phrases import contents_text, hidden_text, loop_shape
from irlens.features.common.subjects import user_location
from irlens.features.lift.shapes import Goto, If, Label, Leave, Loop, Shape, Switch, own_instructions, walk
from irlens.features.lift.steps import Step
from irlens.features.lift.syntax import Syntax, Words, stepped
from irlens.features.lift.tidying import goes_on

_TEXT: Words = attrgetter("text")
_KEY: Words = attrgetter("key")


class Wording:
    def __init__(self, syntax: Syntax, info: DebugInfo, first_line: int, shapes: list[Shape]) -> None:
        self._syntax = syntax
        self._info = info
        self._first_line = first_line
        self._labels: dict[tuple[Node, bool], str] = {}
        self._continued = {
            each.owner.head
            for each in walk(shapes)
            if isinstance(each, Leave) and each.is_outer and isinstance(each.owner, Loop)
        }
        for shape in walk(shapes):
            if isinstance(shape, Label):
                self._label(shape.node)
            elif isinstance(shape, Loop) and shape.head in self._continued:
                self._label(shape.head, is_loop=True)

    def _label(self, node: Node, is_loop: bool = False) -> str:
        """Numbered in the order of the text."""
        if (target := (node, is_loop)) not in self._labels:
            self._labels[target] = self._syntax.label.format(f"L{len(self._labels) + 1}")
        return self._labels[target]

    def steps(self, shapes: list[Shape]) -> list[Step]:
        return [step for shape in shapes for step in self._steps(shape)]

    def _steps(self, shape: Shape) -> Iterator[Step]:
        syntax = self._syntax
        match shape:
            case Statement():
                step = self._step(shape, shape.kind, lambda words: words(shape.code))
                step.key = "" if shape.is_trivial else step.key
                handler = f"on an exception, goto {self._label(shape.handler)}" if shape.handler else None
                step.comment = "; ".join(filter(None, [shape.comment, _allocation_comment(shape), handler])) or None
                yield step
            case If():
                yield from self._if(shape, "if")
            case Loop():
                yield self._loop(shape)
            case Switch():
                step = self._step(shape, "switch", lambda words: syntax.switch.format(words(shape.test.code)))
                step.body = [self._case(shape, values, body) for values, body in shape.cases if values or body]
                yield step
            case Label():
                yield Step("label", self._label(shape.node), "")
            case Goto():
                yield self._jump(shape, "goto", f"goto {self._label(shape.target)}")
            case Leave():
                word = syntax.break_ if shape.how == "break" else syntax.continue_
                if shape.is_outer and isinstance(shape.owner, Loop):
                    label = self._label(shape.owner.head, is_loop=True)
                    word = f"{word} {label}" if syntax.abilities.names_loops else f"goto {label}"
                yield self._jump(shape, shape.how, word)

    def _step(self, shape: Shape, kind: str, write: Callable[[Words], str]) -> Step:
        instructions = own_instructions(shape)
        locations = (user_location(self._info, each.dbg) for each in instructions)
        source = next((location for location in locations if location and location.line), None)
        lines = list(dict.fromkeys(self._first_line + each.line for each in instructions))
        return Step(kind, write(_TEXT), write(_KEY), lines[:1] + sorted(lines[1:]), source)

    def _jump(self, shape: Shape, kind: str, text: str) -> Step:
        return self._step(shape, kind, lambda words: text if words is _TEXT else "")

    def _if(self, shape: If, kind: str) -> Iterator[Step]:
        prefix = "else " * (kind == "else if")
        step = self._step(shape, kind, lambda words: self._syntax.if_.format(words(shape.test.code)))
        step.text, step.body, step.comment = prefix + step.text, self.steps(shape.then), shape.test.comment
        step.key = min(step.key, self._syntax.if_.format(shape.test.code.negated().key))
        yield step
        match shape.otherwise:
            case [If() as inner]:
                yield from self._if(inner, "else if")
            case [_, *_]:
                yield Step("else", "else", "", body=self.steps(shape.otherwise))

    def _loop(self, loop: Loop) -> Step:
        step = self._step(loop, "do while" if loop.tests_last else "loop", lambda words: self._head(loop, words))
        step.body, step.comment = self.steps(loop.body), _loop_comment(loop)
        if loop.head in self._continued and self._syntax.abilities.names_loops:
            step.text = f"{self._label(loop.head, is_loop=True)}: {step.text}"
        elif loop.head in self._continued:
            step.body += [
                Step("label", self._label(loop.head, is_loop=True), ""),
                Step("continue", self._syntax.continue_, ""),
            ]
        return step

    def _head(self, loop: Loop, words: Words) -> str:
        if way := loop.counting:
            return self._syntax.counted(way, words)
        if loop.test is None:
            return self._syntax.forever
        if loop.advance is None:
            return self._syntax.while_.format(words(loop.test.code))
        start, advance = words(loop.start.code) if loop.start else "", words(loop.advance.code)
        if loop.advance.step and loop.advance.target:
            advance = stepped(words(loop.advance.target), loop.advance.step)
        return f"for ({start}; {words(loop.test.code)}; {advance})"

    def _case(self, switch: Switch, values: list[Code], body: list[Shape]) -> Step:
        syntax = self._syntax
        text = syntax.case.format(syntax.between_cases.join(map(_TEXT, values))) if values else syntax.default
        steps = self.steps(body)
        if syntax.abilities.breaks_switch and goes_on(body):
            steps.append(Step("break", syntax.break_, ""))
        return Step("case", text, "", self._step(switch, "case", lambda _: "").ir_lines[:1], body=steps)


def _loop_comment(shape: Loop) -> str | None:
    """What the optimiser made of it, if anything."""
    loop = shape.head.loop
    if loop is None or (loop.role == "scalar" and not loop.unroll and not loop.interleave and not loop.dead):
        return None
    return f"{loop_shape(loop)}; never runs" if loop.dead else loop_shape(loop)


def _allocation_comment(statement: Statement) -> str | None:
    fact = statement.allocation
    if fact is None or fact.allocation is None:
        return None
    if fact.allocation.temporary:
        return hidden_text(fact.allocation, fact.language)
    return (
        contents_text(fact.allocation, fact.language)
        if fact.allocation.element and fact.language != "fortran"
        else None
    )
