"""Names a loop's counter after a variable that moves in step with it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.scopes import Variable
from irlens.engine.interpretation.inductions import loop_of_phi, numeric, phis_of, step_of, with_divisions
from irlens.engine.interpretation.loop_shapes import LoopShapes, latch_test
from irlens.engine.interpretation.motion import Motions
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.scopes import Scopes
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, linear, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.types import I8, VectorType
from irlens.ir.values import Instruction

_MOST_BLOCKS_AFTER = 24  # between a vector body and the loop that resumes it
_MOST_MERGES = 6
_MOST_HOLDERS = 32


class Counting(NamedTuple):
    """`variable` is `start + sign*counter`."""

    variable: Variable
    start: Number
    sign: int = 1


class LoopCounters:
    def __init__(self, trace: Trace, scopes: Scopes, unit: Unit) -> None:
        self._trace = trace
        self._scopes = scopes
        self._unit = unit
        self._found: dict[Loop, Counting | None] = {}
        self.shapes = LoopShapes(unit, trace)
        self.motions = Motions(unit, trace)

    def moves(self, symbol: Symbol, point: Point | None) -> bool:
        """Whether it changes as any loop around the instruction goes round."""
        loop = self._trace.body.flow.loop_of(point.block) if point else None
        return any(self.motions.of(symbol.number, each) != 0 for each in self.motions.outwards(loop))

    def rewritten(self, value: Number, point: Point | None, named: Callable[[Variable], Poly]) -> Number:
        """With each counter that no variable holds written in terms of one that moves with it."""

        def stand_in(counter: Symbol) -> Number | None:
            found = self._counting(counter, point) if counter.kind is Kind.LOOP and point else None
            return (named(found.variable) - found.start) * found.sign if found else None

        return substitute(value, stand_in)

    def stale_variable(self, point: Point | None) -> Variable | None:
        """A vector body has no debug records, so the last one of its variable still gives the value before it."""
        loop = self._trace.body.flow.loop_of(point.block) if point else None
        found = self.of_vector_body(loop) if loop else None
        return found.variable if found else None

    def of_vector_body(self, loop: Loop) -> Counting | None:
        """The source loop's variable, as it is in the first lane."""
        if loop not in self._found:
            index = None if loop.children else self.shapes.of(loop).index
            is_unnamed = index and index not in self._trace.variables.holders
            found = (self._from_remainder(loop) or self._from_scope(index, loop)) if index and is_unnamed else None
            self._found[loop] = found
        return self._found[loop]

    def _counting(self, counter: Symbol, point: Point) -> Counting | None:
        loop = loop_of_phi(self._trace, counter)
        if loop is None or counter.is_pointer or not self.motions.follows(loop) or point.block not in loop.blocks:
            return None
        if not loop.children and self.shapes.of(loop).index is counter and (found := self.of_vector_body(loop)):
            return found
        if self._scopes.holders(counter, point, self._scopes.ranks(point)):
            return None
        return self._from_sum(counter, point) or self._from_sibling(counter, loop, point)

    @cached_property
    def _sums(self) -> dict[Symbol, list[Poly]]:
        """The values of variables that are a counter plus something else, as in a loop that threads share."""
        sums: dict[Symbol, list[Poly]] = {}
        for value in self._trace.variables.of_polynomial:
            for (symbol, *others), factor in value.terms.items():
                if symbol.kind is Kind.LOOP and not others and abs(factor) == 1:
                    sums.setdefault(symbol, []).append(value)
        return sums

    def _from_sum(self, counter: Symbol, point: Point) -> Counting | None:
        for value in self._sums.get(counter, ())[:_MOST_HOLDERS]:
            sign = value.terms[counter,]
            start = value - counter.number * sign
            if all(symbol.id < counter.id and not self._is_named(symbol, point) for symbol in symbols_in(start)):
                for _, binding, variable in self._scopes.holders(value, point, self._scopes.ranks(point)):
                    if binding.size is None:
                        return Counting(variable, start, sign)
        return None

    def _is_named(self, symbol: Symbol, point: Point) -> bool:
        return bool(self._scopes.holders(symbol, point, self._scopes.ranks(point)))

    def _from_sibling(self, counter: Symbol, loop: Loop, point: Point) -> Counting | None:
        """Another phi takes the same steps, and a variable holds that one."""
        step, own = step_of(self._trace, counter), _start(counter)
        if step is None or own is None:
            return None
        for phi in phis_of(self._trace, loop.header):
            if not phi.is_pointer and (theirs := _start(phi)) is not None and step_of(self._trace, phi) == step:
                for _, binding, variable in self._scopes.holders(phi, point, self._scopes.ranks(point)):
                    if (distance := _distance(binding, phi)) is not None:
                        return Counting(variable, theirs + distance - own)
        return None

    def _from_remainder(self, loop: Loop) -> Counting | None:
        """The scalar loop starts at `start` if the vector body is skipped, and at `start + limit` after it."""
        test = latch_test(self._trace, loop)
        limit = numeric(test.operands[1]) if test else None
        if limit is None or limit == 0:
            return None
        reader = self._trace.reader.scratch(None)
        limit = with_divisions(reader, limit)
        for block in self._blocks_after(loop):
            for phi in phis_of(self._trace, block) if block in self._trace.body.flow.loops else ():
                held = self._variable_of(phi) if isinstance(step_of(self._trace, phi), int) else None
                starts = {with_divisions(reader, value): spelled for value, spelled in _starts(phi)} if held else {}
                for start, spelled in starts.items():
                    sign = next((sign for sign in (1, -1) if start + limit * sign in starts), None)
                    if held and sign and _is_before(start, limit):
                        return Counting(held[0], spelled + held[1], sign)
        return None

    def _blocks_after(self, loop: Loop) -> Iterator[Block]:
        """Nearest first, and without going round the loop outside."""
        flow = self._trace.body.flow
        blocks = [loop.latches[0]]
        for block in blocks:
            for following in block.successors:
                is_new = following not in blocks and following not in loop.blocks
                if is_new and len(blocks) < _MOST_BLOCKS_AFTER and not flow.dominates(following, loop.header):
                    blocks.append(following)
                    yield following

    def _variable_of(self, phi: Symbol) -> tuple[Variable, int] | None:
        """The variable that is the phi plus a constant, before its loop's body touches memory."""
        assert phi.point is not None
        held = self._scopes.named(self._trace.variables.holders.get(phi, ())[:_MOST_HOLDERS])
        for binding, variable in sorted(held, key=lambda entry: not self._scopes.is_users(entry[0])):
            before = (point.instruction for point in self._trace.sequence[phi.point.index : binding.index])
            distance = _distance(binding, phi)
            if distance is not None and not any(each.opcode in ("load", "store") for each in before):
                return variable, distance
        return None

    def _from_scope(self, index: Symbol, loop: Loop) -> Counting | None:
        """With a constant count no remainder is left, but the `for` statement's scope declares the variable."""
        branch = loop.latches[0].terminator
        position = self._unit.info.position(branch.dbg) if branch else None
        if position is None or index.point is None or index.choices != (0,) or not self._is_subscript(index, loop):
            return None
        scopes = (position.scope, position.scope.parent)
        declared = [
            Counting(variable, binding.value)
            for binding, variable in self._scopes.named(binding for _, binding in index.point.bindings.items())
            if variable.scope in scopes
            and variable.declaration
            and variable.declaration.line == position.line
            and not variable.argument
            and binding.frame == position.inlined_at
            and isinstance(binding.value, (int, Poly))
        ]
        return declared[0] if len(declared) == 1 else None

    def _is_subscript(self, index: Symbol, loop: Loop) -> bool:
        """Whether addresses take it as it is, as they would not if the variable fell or rose by more than 1."""
        instructions = (instruction for block in loop.own_blocks for instruction in block.instructions)
        uses = ((numeric(value), unit) for instruction in instructions for value, unit in self._indexed(instruction))
        factors = ((value.terms.get((index,)), unit) for value, unit in uses if isinstance(value, Poly))
        return {factor == unit for factor, unit in factors if factor} == {True}

    def _indexed(self, instruction: Instruction) -> Iterator[tuple[Abstract, int | None]]:
        """A typed index or the address of a vector, and how far that moves from one element to the next."""
        if instruction.opcode == "getelementptr" and instruction.source_type is not I8:
            yield from ((self._trace.value(instruction, at), 1) for at in range(1, len(instruction.operands)))
        elif instruction.opcode in ("load", "store"):
            type = instruction.type if instruction.opcode == "load" else instruction.types[0]
            if isinstance(type, VectorType):
                yield (
                    self._trace.value(instruction, len(instruction.operands) - 1),
                    self._unit.layout.size(type.element),
                )


def _start(phi: Symbol) -> Number | None:
    return numeric(phi.operands[0]) if len(phi.operands) == 1 else None


def _distance(binding: Binding, phi: Symbol) -> int | None:
    value = binding.value
    return value.constant if isinstance(value, Poly) and linear(value) == (phi, 1) and binding.size is None else None


def _starts(phi: Symbol) -> Iterator[tuple[Number, Number]]:
    """Each value that the phi may start from, and its spelling, through the merges before its loop."""
    pending = [phi]
    for merge in pending:
        spellings = dict(zip(dict.fromkeys(merge.choices), merge.operands, strict=False))
        for choice in merge.choices:
            inner = sole_symbol(choice)
            if isinstance(choice, (int, Poly)):
                spelled = spellings.get(choice) if len(spellings) == len(merge.operands) else None
                yield choice, spelled if isinstance(spelled, (int, Poly)) else choice
            if inner and inner.kind is Kind.MERGE and inner not in pending and len(pending) < _MOST_MERGES:
                pending.append(inner)


def _is_before(start: Number, limit: Number) -> bool:
    """Of two starts that lie `limit` apart, the one from before the vector body does not hold its rounded count."""
    return not set(symbols_in(start)) & set(symbols_in(limit)) if isinstance(limit, Poly) else False
