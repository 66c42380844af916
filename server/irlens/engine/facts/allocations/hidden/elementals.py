"""Reads the loop that fills a temporary back as the array expression that was written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.engine.expressions.computations import Computation
from irlens.engine.expressions.tree import (
    UNKNOWN,
    Call,
    Expr,
)
from irlens.engine.facts.allocations.hidden.sweeps import Sweep
from irlens.engine.facts.allocations.hidden.uses import Uses
from irlens.engine.facts.model import Reason
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.polynomial import symbols_in
from irlens.engine.values.symbols import Pointer
from irlens.ir.flow import Loop
from irlens.ir.types import I1, IntType, VectorType
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


_MOST_NODES = 64
_LONGEST = 72


class Elemental:
    def __init__(self, temporaries: Temporaries, uses: Uses) -> None:
        self._temporaries, self._uses = temporaries, uses
        self._trace = temporaries.resolver.trace
        self._definitions, self._flow = self._trace.body.definitions, self._trace.body.flow
        self._count = temporaries.count_of(uses)
        self._sweep = Sweep(temporaries, uses.made_at, self._count)

    def contents(self) -> tuple[Reason | None, Expr | None]:
        """A reason, if it is a constructor or an inlined intrinsic; and the expression."""
        uses, sweep = self._uses, self._sweep
        outside = self._flow.loop_of(uses.made_at.block)
        looped = [store for store in uses.stores if self._flow.loop_of(store.block) is not outside]
        if not looped:
            return self._listed(uses.stores) if isinstance(self._count, int) and uses.stores else None, None
        looped = [store for store in looped if not isinstance(store.instruction.types[0], VectorType)]
        if updates := [store for store in looped if self._accumulates(store)]:
            return "intrinsic", next(filter(None, map(self._matrix_product, updates)), None)
        if any(map(self._is_counted_in_memory, looped)):
            # A `forall` saves its right sides in the same way, and reads them back likewise.
            return None if any(map(self._is_counted_in_memory, uses.loads)) else "constructor", None
        firsts = [store for store in looped if sweep.at_start(sweep.offset(store)) == 0]
        store = max(firsts, key=lambda each: len(sweep.loops_in(sweep.offset(each))), default=None)
        return self._expression(store) if store and self._is_one_sweep(store, looped) else (None, None)

    def _is_one_sweep(self, first: Point, looped: list[Point]) -> bool:
        """Inlined, `cshift` and its like fill a temporary piece by piece, and the first piece is not the whole."""
        sweep, loop = self._sweep, self._flow.loop_of(first.block)
        versions = self._temporaries.versions_of(loop) if loop else []
        for store in self._uses.stores:
            offset, own = sweep.offset(store), self._flow.loop_of(store.block)
            is_peeled = own not in versions and (offset == 0 or any(map(sweep.is_counter, symbols_in(offset or 0))))
            is_elsewhere = store in looped and own not in versions and own not in (each.parent for each in versions)
            if is_elsewhere or not (own in versions or is_peeled) or not isinstance(store.instruction.operands[0], str):
                return False
        return not any(each.position == 0 for each in self._uses.blocks)

    def _expression(self, store: Point) -> tuple[Reason | None, Expr | None]:
        """What the store computes for one element, with each operand's element replaced by its whole section."""
        sweep, arrays = self._sweep, dict[str, Expr]()
        loops = sweep.loops_in(sweep.offset(store))
        pending, is_tested = [store.instruction.operands[0]], False
        for value in pending:
            made = self._made(value) if len(pending) <= _MOST_NODES else None
            if made is None or made.result is None:
                continue
            number = numeric(self._trace.operands.result(made)[1]) if isinstance(made.type, IntType) else None
            if made.opcode == "load":
                if own := sweep.loops_of(self._trace.points[made]):
                    arrays[made.result] = self._operand(self._trace.points[made], own, loops)
            elif made.type is not I1 and any(map(sweep.is_counter, symbols_in(number or 0))):
                # Only an implied do has its counter as a value. An inlined intrinsic may test its own.
                return None if is_tested else "constructor", None
            elif made.opcode != "phi":
                is_tested |= made.opcode == "icmp"
                pending += (each for each in made.operands if each not in pending)
        if not arrays or UNKNOWN in arrays.values():
            return None, None
        computation, last = Computation(self._temporaries.namer(store), arrays), self._made(pending[0])
        is_test = last is not None and last.opcode == "zext" and last.types[0] is I1
        tree = (
            computation.condition(last.operands[0]) if last and is_test else computation.operand(store.instruction, 0)
        )
        return None, tree if tree.is_complete and tree.length <= _LONGEST else None

    def _operand(self, load: Point, own: list[Loop | None], loops: list[Loop | None]) -> Expr:
        """An array whose dimensions do not go with the temporary's comes from an inlined intrinsic."""
        if own == loops:
            return self._sweep.elements(load)
        is_transposed = len(own) == 2 and own[::-1] == loops
        return Call("transpose", (self._sweep.elements(load),)) if is_transposed else UNKNOWN

    def _accumulates(self, store: Point) -> bool:
        """It adds to what the element held."""
        total = self._made(store.instruction.operands[0])
        parts = map(self._made, total.operands) if total and total.opcode in ("fadd", "add") else ()
        return any(each and each.opcode == "load" and self._reads(each) for each in parts)

    def _listed(self, stores: list[Point]) -> Reason | None:
        """Elements that are stored one by one. The optimiser also leaves a short array expression like that."""
        if self._temporaries.is_optimised:
            made = [self._definitions.get(str(store.instruction.operands[0])) for store in stores]
            is_uniform = all(each and each.opcode not in ("load", "insertelement") for each in made)
            if is_uniform and len({each.opcode for each in made if each}) == 1:
                return None
        return "constructor"

    def _is_counted_in_memory(self, store: Point) -> bool:
        """A constructor keeps the position of its next element in a slot."""
        slots = (each.location.base for each in symbols_in(self._sweep.offset(store) or 0) if each.location)
        return any(slot.is_temporary and isinstance(slot.type, IntType) for slot in slots)

    def _matrix_product(self, store: Point) -> Expr | None:
        """Inlined, `matmul` adds the product of two elements to the result's."""
        total = self._made(store.instruction.operands[0])
        parts = [self._made(each) for each in total.operands] if total else []
        term = next((each for each in parts if each and each.opcode in ("fmul", "mul")), None)
        factors = [self._made(each) for each in term.operands] if term else []
        if not factors or not all(each and each.opcode == "load" for each in factors):
            return None
        loads = [self._trace.points[each] for each in factors if each]
        sweep = Sweep(self._temporaries, self._uses.made_at, self._count, conforms=False)
        # The result's rows are those of the left operand. With a vector on the left, they are the right's columns.
        rows = sweep.loops_in(sweep.offset(store), self._flow.loop_of(store.block))
        ranked = [(sweep.loops_of(load), load) for load in loads]
        for (left, first), (right, second) in (ranked, ranked[::-1]):
            is_plain = len(left) == 2 and left[:1] == rows and left[1:] == right[:1]
            if is_plain or (len(left) == 1 and len(right) == 2 and left == right[:1]):
                product = Call("matmul", (sweep.elements(first), sweep.elements(second)))
                return product if product.is_complete else None
        return None

    def _reads(self, load: Instruction) -> bool:
        address = self._trace.value(load, 0)
        return isinstance(address, Pointer) and address.base is self._uses.base

    def _made(self, value: Value) -> Instruction | None:
        made = self._definitions.get(value) if isinstance(value, str) else None
        return made if made in self._trace.points else None
