"""How many times a loop's body runs, from the one test that leaves it."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.engine.expressions import differences
from irlens.engine.facts.model import Quantity
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.inductions import numeric, quotient, with_divisions
from irlens.engine.interpretation.motion import Motions, points_in
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}
_DEEPEST = 8


def exits_of(loop: Loop) -> list[Block]:
    """The blocks that may leave the loop, other than by an exception or to abort the program."""
    return sorted((block for block in loop.blocks if any(_ways_out(block, loop))), key=lambda block: block.index)


def _ways_out(block: Block, loop: Loop) -> Iterator[Block]:
    branch = block.terminator
    unwinds = branch.labels[-1] if branch and branch.opcode == "invoke" and branch.labels else None
    for target in block.successors:
        if target not in loop.blocks and target.label != unwinds and not _aborts(target):
            yield target


def _aborts(block: Block) -> bool:
    for _ in range(_DEEPEST):
        if len(block.successors) != 1:
            break
        block = block.successors[0]
    return block.terminator is not None and block.terminator.opcode == "unreachable"


class TripCount:
    def __init__(self, namer: Namer, motions: Motions, loop: Loop) -> None:
        self._namer = namer
        self._trace = namer.resolver.trace
        self._reader = self._trace.reader.scratch(None)
        self._motions = motions
        self._loop = loop

    def quantity(self) -> Quantity | None:
        """None if the loop can end early, or if the count cannot be written in source terms."""
        exits = exits_of(self._loop)
        if len(exits) != 1 or not self._motions.always_runs(exits[0], self._loop):
            return None
        test = self._test(exits[0])
        if test is None or self._trace.body.flow.loop_of(exits[0]) is not self._loop:
            return None
        operator, difference = test
        step, first = self._motions.of(difference, self._loop), self._at_start(difference)
        if not isinstance(step, int) or step == 0 or first is None:
            return None
        if step < 0:
            operator, first, step = operator.translate(str.maketrans("<>", "><")), -first, -step
        distance = -with_divisions(self._reader, first) + step * (exits[0] in self._loop.latches)
        if any(symbol.is_pointer for symbol in symbols_in(distance)):
            return self._between_pointers(operator, distance, step)
        return self._namer.current_quantity(self._count(operator, distance, step))

    def _test(self, block: Block) -> tuple[str, Number] | None:
        """The loop goes on while the number compares so with 0."""
        branch = block.terminator
        if branch is None or branch.opcode != "br" or not branch.operands:
            return None
        test = sole_symbol(self._trace.spelled(branch, 0))
        if test is None or test.operator not in _OPPOSITES:
            return None
        left, right = map(numeric, test.operands)
        if left is None or right is None or self._may_wrap(branch.operands[0], right):
            return None
        stays = self._trace.body.by_label.get(branch.labels[0]) in self._loop.blocks
        return test.operator if stays else _OPPOSITES[test.operator], self._motions.forwarded(left - right, self._loop)

    def _may_wrap(self, condition: object, limit: Number) -> bool:
        """The numbers here are unbounded, which those of a narrow or a negative unsigned comparison are not."""
        comparison = self._trace.body.definitions.get(str(condition))
        if comparison is None or comparison.opcode != "icmp" or not comparison.flags:
            return False
        is_negative = isinstance(limit, int) and limit < 0 and comparison.flags[-1].startswith("u")
        return is_negative or getattr(comparison.types[0], "bits", 64) < 32

    def _at_start(self, difference: Number) -> Number | None:
        starts: dict[Symbol, Number] = {}
        for symbol in symbols_in(difference):
            if self._callee_may_change(symbol):
                return None
            if self._motions.of(symbol.number, self._loop) != 0:
                found = self._motions.recurrence(symbol)
                if found is None or found.loop is not self._loop or found.start is None:
                    return None
                starts[symbol] = found.start
        return substitute(difference, starts.get)

    def _callee_may_change(self, symbol: Symbol) -> bool:
        if not self._reads_shared_memory(symbol, 0):
            return False
        calls = (point.instruction for point in points_in(self._trace, self._loop) if point.instruction.call)
        unit = self._namer.resolver.unit
        return any((effects := effects_of(unit, call)).writes_other or effects.writes_arguments for call in calls)

    def _reads_shared_memory(self, symbol: Symbol, depth: int) -> bool:
        if self._motions.is_before(symbol, self._loop):
            return False
        if symbol.location:
            return not symbol.location.base.is_isolated
        inner = (each for operand in symbol.operands for each in symbols_in(numeric(operand) or 0))
        return symbol.kind is Kind.OPERATION and (
            depth > _DEEPEST or any(self._reads_shared_memory(each, depth + 1) for each in inner)
        )

    def _count(self, operator: str, distance: Number, step: int) -> Number | None:
        if operator == "!=":
            count = divide_exactly(distance, step)
            if count is None and isinstance(distance, Poly):
                count = quotient(self._reader, distance, step)
        elif operator in ("<", "<="):
            count = quotient(self._reader, distance + (step - (operator == "<")), step)
        else:
            return None
        return None if isinstance(count, int) and count <= 0 else count

    def _between_pointers(self, operator: str, distance: Number, step: int) -> Quantity | None:
        """`end-begin` counts elements, so it is the answer only if each trip passes one."""
        terms = distance.terms if isinstance(distance, Poly) and not distance.constant else {}
        ends = {factor: part[0] for part, factor in terms.items() if len(part) == 1 and part[0].is_pointer}
        if len(terms) != 2 or ends.keys() != {1, -1} or operator not in ("!=", "<"):
            return None
        count, size = differences.between(self._namer, Pointer(ends[1]), Pointer(ends[-1]))
        return self._namer.as_quantity(count) if size == step and count.is_current else None
