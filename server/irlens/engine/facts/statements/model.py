"""A function as a graph of source statements. Nothing is nested yet."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from irlens.engine.expressions.tree import Constant, Expr, IrName, Name, Operation, Sum
from irlens.engine.facts.model import Fact, Loop
from irlens.engine.facts.statements.code import Code
from irlens.engine.interpretation.trace import Point
from irlens.ir.values import Instruction
from irlens.pausing import give_way

Kind: TypeAlias = Literal["assignment", "call", "allocation", "return", "unreachable", "other"]


@dataclass(slots=True, eq=False)
class Statement:
    kind: Kind
    code: Code
    instructions: list[Instruction]  # the first says which source line it is from
    target: Code | None = None  # what an assignment sets
    is_definition: bool = False  # of a value that has only its name in the IR
    is_register: bool = False  # it sets a variable or a value that is in no memory
    is_effect: bool = False  # an instruction carries it out, so it is shown even where it reads `x = x`
    comment: str | None = None
    handler: Node | None = None  # where an exception goes
    is_last: bool = False  # control does not go on after it
    needs: list[Statement] = field(default_factory=list)  # the definitions that it uses
    reads: list[tuple[Expr, Point]] = field(default_factory=list)  # each with where its names hold
    allocation: Fact | None = None

    @property
    def is_trivial(self) -> bool:
        """It only returns, or copies a value to a name from the IR."""
        match self.code.parts:
            case ("return",) | (IrName(), " = ", IrName() | Name() | Constant()):
                return not any(each.call for each in self.instructions)
        return False

    @property
    def step(self) -> int | None:
        """What it adds to its target, if that is all."""
        match self.code.parts:
            case (target, " = ", Sum(terms=((1, term),)) as value) if term == target:
                return value.constant
        return None

    @property
    def is_one_test(self) -> bool:
        """It is one branch of the IR, and not several that were joined."""
        return sum(each.opcode == "br" for each in self.instructions) == 1


@dataclass(slots=True, eq=False)
class Jump:
    target: Node


@dataclass(slots=True, eq=False)
class Branch:
    test: Statement  # its code is the condition
    yes: Node
    no: Node


@dataclass(slots=True, eq=False)
class Choice:
    test: Statement  # its code is the value
    cases: list[tuple[list[Code], Node]]
    default: Node | None  # None if it cannot be reached


@dataclass(slots=True, eq=False)
class Counting:
    """A loop's head that takes a counter from `first` to `last`, and stops short of `end`."""

    test: Statement  # its code is the counter
    first: Code
    last: Code
    end: Code
    step: int  # in the counter's own units
    body: Node
    after: Node
    is_entered: bool  # it is known to make a trip
    guard: Instruction | None = None  # a branch that only skips the loop where it would make no trip

    @property
    def condition(self) -> Code:
        """Under which it makes a trip, by whichever of its limits is written shorter."""
        counter, last, end = (next(each.trees) for each in (self.test.code, self.last, self.end))
        sign = "<" if self.step > 0 else ">"
        is_inclusive = isinstance(end, Sum) and end.constant == (1 if self.step > 0 else -1)
        return self.end.with_parts(
            Operation(sign + "=", counter, last) if is_inclusive else Operation(sign, counter, end)
        )


Exit: TypeAlias = Jump | Branch | Choice | Counting


@dataclass(slots=True, eq=False)
class Node:
    label: str  # of its block in the IR, with the `%`
    statements: list[Statement] = field(default_factory=list)
    exit: Exit | None = None
    instruction: Instruction | None = None  # that leaves it; for a loop's head, the one that goes round
    is_head: bool = False  # of a loop
    loop: Loop | None = None  # what the optimiser made of that

    @property
    def successors(self) -> list[Node]:
        """Each once, and without the handlers of exceptions."""
        match self.exit:
            case Jump(target):
                return [target]
            case Branch(_, first, second) | Counting(body=first, after=second):
                return [first] if first is second else [first, second]
            case Choice(_, cases, default):
                return list(dict.fromkeys([*(node for _, node in cases), *filter(None, [default])]))
        return []


@dataclass(slots=True)
class Routine:
    name: str
    parameters: list[str]
    result: str | None  # its type; None if it gives nothing
    language: str
    entry: Node
    is_program: bool = False
    regions: list[str] = field(default_factory=list)  # the symbols of its OpenMP regions


def reachable(entry: Node) -> list[Node]:
    """With the handlers of exceptions."""
    nodes, seen = [entry], {entry}
    for node in nodes:
        give_way()
        for following in (*node.successors, *(each.handler for each in node.statements)):
            if following and following not in seen:
                seen.add(following)
                nodes.append(following)
    return nodes
