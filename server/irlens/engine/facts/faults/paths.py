"""Which blocks can run, and which branches decide whether they do."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from irlens.engine.facts.faults.conditions import Test, decided, implied, leaves
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import ControlFlow
from irlens.ir.types import PTR, Type

_MOST_TESTS = 4
_OPTIMISED = (b"!tbaa", b"unnamed_addr", b"tail call", b".sroa.", b"captures(", b"nocapture")


class Guard(NamedTuple):
    """The last branches that decide whether a block runs, by their blocks' positions; -1 for none.

    A branch is opaque unless it rests on the arguments' first values alone. Such a branch may know what the analysis
    does not, as a flag does that was set together with an allocation.
    """

    last: int = -1
    opaque: int = -1
    last_if: int = -1  # the last that is no loop's test
    tests: tuple[Test, ...] | None = ()  # all of them, if they are few and on the arguments


class Paths:
    def __init__(self, unit: Unit, trace: Trace) -> None:
        self._unit, self._trace, self._flow = unit, trace, trace.body.flow
        self._parameters = {each.name: at for at, each in enumerate(trace.function.parameters)}
        self._entry_values: dict[Symbol, int | None] = {}
        self._implied: dict[tuple[Block, bool], list[Test | None]] = {}
        self.successors: dict[Block, list[Block]] = {}  # of the blocks that can run, in reverse postorder
        reached = set(self._flow.order[:1])
        for block in self._flow.order:
            if block in reached:
                self.successors[block] = [each for each in block.successors if self._may_go(block, each)]
                reached.update(self.successors[block])
        for block, targets in self.successors.items():  # A cycle with two ways in leaves blocks out.
            self.successors[block] = [each for each in targets if each in self.successors]
        self.position = {block: at for at, block in enumerate(self.successors)}

    @cached_property
    def is_optimised(self) -> bool:
        """flang writes no `optnone`, but from -O1 on it tags accesses, and LLVM marks functions and calls."""
        function = self._trace.function
        if not self._unit.is_fortran and "optnone" in self._unit.module.attributes(function.attributes):
            return False
        return any(sign in function.text for sign in _OPTIMISED)

    def can_run(self, point: Point) -> bool:
        return point.is_live and point.block in self.successors

    def condition(self, block: Block, spelled: bool = False) -> Abstract:
        branch = block.terminator
        if branch is None or branch.opcode != "br" or len(block.successors) != 2 or not branch.operands:
            return None
        return self._trace.spelled(branch, 0) if spelled else self._trace.value(branch, 0)

    def _may_go(self, block: Block, target: Block) -> bool:
        branch = block.terminator
        if len(block.successors) == 1 or branch is None:
            return True
        if branch.opcode == "switch" and isinstance(value := self._trace.value(branch, 0), int):
            cases = (at for at in range(1, len(branch.labels)) if self._trace.value(branch, at) == value)
            return target.label == branch.labels[next(cases, 0)]
        if self.condition(block) is None:
            return True
        tests = self._on_edge(block, target) + (self._tests(block, target) if self._enters_body(block, target) else [])
        return not any(test and decided(test) is False for test in tests)

    def _on_edge(self, block: Block, target: Block) -> list[Test | None]:
        assert block.terminator is not None
        if (key := (block, target.label == block.terminator.labels[0])) not in self._implied:
            self._implied[key] = list(implied(self.condition(block), key[1]))
        return self._implied[key]

    def _enters_body(self, block: Block, target: Block) -> bool:
        loop = self._flow.loops.get(block)
        return loop is not None and [each for each in block.successors if each in loop.blocks] == [target] != [block]

    def _tests(self, block: Block, target: Block) -> list[Test | None]:
        """Of a loop's header, as they are on the first trip."""
        tests = self._on_edge(block, target)
        if not self._enters_body(block, target):
            return tests

        def start(symbol: Symbol) -> Number | None:
            is_own = symbol.kind is Kind.LOOP and symbol.point and symbol.point.block is block
            return numeric(symbol.choices[0]) if is_own and len(set(symbol.choices)) == 1 else None

        return [test and Test(test.relation, substitute(test.difference, start)) for test in tests]

    def guard(self, block: Block) -> Guard:
        return self._guards[block]

    @cached_property
    def _guards(self) -> dict[Block, Guard]:
        guards: dict[Block, Guard] = {}
        for block in self.successors:
            above = self._flow.idom(block)
            if above is None or above not in guards:
                guards[block] = Guard()
            elif self.always_follows(block, above):
                guards[block] = guards[above]
            else:
                guards[block] = self._behind(above, block, guards[above])
        return guards

    def _behind(self, branch: Block, block: Block, outer: Guard) -> Guard:
        sources = [each for each in block.predecessors if each in self.successors]
        if [each for each in sources if not self._flow.dominates(block, each)] != [branch]:
            at = self.position[block] - 1
            return Guard(at, at, at, None)
        at, is_loop = self.position[branch], self._enters_body(branch, block)
        found = self._tests(branch, block) if self.condition(branch) is not None else [None]
        tests = [test for test in found if test and not decided(test)]
        symbols = {symbol for test in tests for symbol in leaves(test.difference)}
        if None in found or not all(self.argument_in(each) is not None for each in symbols):
            return Guard(at, at, outer.last_if if is_loop else at, None)
        if not tests:
            return outer
        is_few = outer.tests is not None and len(outer.tests) + len(tests) <= _MOST_TESTS
        plain = (Test(test.relation, unguarded(test.difference)) for test in tests)
        return Guard(
            at, outer.opaque, outer.last_if if is_loop else at, (*(outer.tests or ()), *plain) if is_few else None
        )

    def always_follows(self, later: Block, earlier: Block) -> bool:
        """Whether every way from `earlier` to the function's end, or to a `stop`, passes `later`."""
        if self.successors[earlier] == [later]:
            return True
        flow, mirror = self._backwards
        return flow.is_reachable(mirror[earlier]) and flow.dominates(mirror[later], mirror[earlier])

    @cached_property
    def _backwards(self) -> tuple[ControlFlow, dict[Block, Block]]:
        end = Block("", -1, 0, False)
        mirror = {block: Block(block.label, block.index, block.line, True) for block in self.successors}
        for block, targets in self.successors.items():
            for source in [mirror[target] for target in targets] or [end]:
                source.successors.append(mirror[block])
                mirror[block].predecessors.append(source)
        return ControlFlow([end, *mirror.values()]), mirror

    def parameter(self, symbol: Symbol) -> int | None:
        return self._parameters.get(symbol.name or "") if symbol.kind is Kind.PARAMETER else None

    def argument_in(self, symbol: Symbol) -> int | None:
        """The position of the parameter that the symbol is, or that points to it on entry."""
        if symbol.kind is not Kind.LOAD:
            return self.parameter(symbol)
        if symbol not in self._entry_values:
            at = symbol.location
            position = self.parameter(at.base) if at and at.offset == 0 and not symbol.is_pointer else None
            if at and symbol.type and position is not None:
                first = self._trace.sequence[0]
                position = position if sole_symbol(self.held(first, at, symbol.type)) is symbol else None
            self._entry_values[symbol] = position
        return self._entry_values[symbol]

    def held(self, point: Point, at: Pointer, type: Type, after: bool = False) -> Abstract:
        """The canonical value at a canonical address, before or after an instruction."""
        contents, offset = self._trace.operands.contents(point.after if after else point.memory, at)
        size = self._unit.layout.store_size(type) or 0
        cell = contents.cells.get(offset)
        if cell and cell.size == size and type is PTR and isinstance(cell.value, Pointer):
            return cell.value
        return self._trace.reader.scratch(point).read(contents, offset, type, size, None, (at, at))[0]

    def is_invariant(self, value: Number, blocks: set[Block]) -> bool:
        return not any(
            symbol.point and symbol.point.block in blocks and self.argument_in(symbol) is None
            for symbol in (leaves(value) if any(symbols_in(value)) else ())
        )
