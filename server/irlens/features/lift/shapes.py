"""The shapes that control flow takes in source code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from irlens.engine.facts.statements.code import Code
from irlens.engine.facts.statements.model import Counting, Node, Statement
from irlens.ir.values import Instruction


@dataclass(slots=True, eq=False)
class If:
    test: Statement
    then: list[Shape]
    otherwise: list[Shape] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Loop:
    head: Node
    body: list[Shape]
    counting: Counting | None = None
    test: Statement | None = None  # it goes on while this holds
    tests_last: bool = False
    start: Statement | None = None  # with `advance`, the other parts of C's `for`
    advance: Statement | None = None


@dataclass(slots=True, eq=False)
class Switch:
    test: Statement
    cases: list[tuple[list[Code], list[Shape]]]  # the default has no values


@dataclass(slots=True, eq=False)
class Label:
    node: Node


@dataclass(slots=True, eq=False)
class Goto:
    target: Node
    instruction: Instruction | None


@dataclass(slots=True, eq=False)
class Leave:
    """Leaves a loop or a switch, or starts a loop's next trip."""

    how: Literal["break", "continue"]
    owner: Loop | Switch
    instruction: Instruction | None
    is_outer: bool = False


Shape: TypeAlias = Statement | If | Loop | Switch | Label | Goto | Leave


def bodies(shape: Shape) -> list[list[Shape]]:
    match shape:
        case If():
            return [shape.then, shape.otherwise]
        case Loop():
            return [shape.body]
        case Switch():
            return [body for _, body in shape.cases]
    return []


def walk(shapes: list[Shape]) -> Iterator[Shape]:
    """In the order of the text."""
    pending = shapes[::-1]
    while pending:
        yield (shape := pending.pop())
        for body in reversed(bodies(shape)):
            pending += reversed(body)


def own_statements(shape: Shape) -> list[Statement]:
    """Those that its first line shows."""
    match shape:
        case Statement():
            return [shape]
        case If() | Switch():
            return [shape.test]
        case Loop():
            return [
                each
                for each in (shape.counting and shape.counting.test, shape.test, shape.start, shape.advance)
                if each
            ]
    return []


def own_instructions(shape: Shape) -> list[Instruction]:
    if isinstance(shape, Goto | Leave):
        return [shape.instruction] if shape.instruction else []
    found = [instruction for statement in own_statements(shape) for instruction in statement.instructions]
    return [shape.head.instruction, *found] if isinstance(shape, Loop) and shape.head.instruction else found


def negated(test: Statement) -> Statement:
    return Statement(test.kind, test.code.negated(), test.instructions, comment=test.comment, needs=test.needs)


def joined(first: Statement, second: Statement, operator: Literal["&&", "||"]) -> Statement:
    code = first.code.joined(operator, second.code)
    return Statement(first.kind, code, first.instructions + second.instructions, needs=first.needs + second.needs)
