"""The tests that select one version of a loop, and those of them that no conforming program passes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.engine.facts.loops.loop_accesses import LoopAccesses, Touch
from irlens.engine.facts.loops.overlap_checks import OverlapChecks
from irlens.engine.facts.model import Quantity
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.descriptor_fields import field_of
from irlens.engine.values.arithmetic import COMPARISONS, unguarded
from irlens.engine.values.polynomial import Number, Poly, constant_part, sole_symbol, variable_part
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.types import VectorType
from irlens.ir.values import Instruction, Value

_MOST_PARTS = 256  # of one condition
_MOST_PAIRS = 2
_APART = "does not overlap"
_OPPOSITES = {"eq": "ne", "ne": "eq", "gt": "le", "le": "gt", "lt": "ge", "ge": "lt"}


class Term(NamedTuple):
    subject: str
    sign: str
    bound: Quantity

    def implies(self, other: Term) -> bool:
        """`n >= 16` leaves nothing for `n >= 4` to say."""
        is_comparable = self.subject == other.subject and self.sign == other.sign == ">="
        return (
            is_comparable and isinstance(self.bound, int) and isinstance(other.bound, int) and self.bound > other.bound
        )

    def __str__(self) -> str:
        return f"{self.subject} {self.sign} {self.bound}"


_UNREAD = Term("a run-time", "check", "passes")


class Test(NamedTuple):
    """A condition that cannot be split further, and the outcome that it must have."""

    point: Point
    holds: bool


class Guards:
    def __init__(self, subject: Subject, accesses: LoopAccesses, overlaps: OverlapChecks) -> None:
        self._subject = subject
        self._trace = subject.trace
        self._body, self._flow = self._trace.body, self._trace.body.flow
        self._accesses = accesses
        self._overlaps = overlaps
        self._impossible: dict[Block, str | None] = {}

    def selecting(self, loop: Loop, versions: list[Loop]) -> str | None:
        """What holds on the way to this version, and not on the way to all the others."""
        others = [each.header for each in versions if each is not loop and each.parent is loop.parent]
        tests: list[Test] = []
        block: Block | None = loop.header
        while block and others and not all(self._flow.dominates(block, other) for other in others):
            tests[:0] = self._tests_before(block)
            block = self._flow.idom(block)
        terms = list(dict.fromkeys(self._term(test, versions) for test in tests if not self._is_sign_test(test)))
        kept = [term for term in terms if not any(other.implies(term) for other in terms)]
        if len(pairs := [term for term in kept if term.sign == _APART]) > _MOST_PAIRS:
            arrays = dict.fromkeys(str(name) for pair in pairs for name in (pair.subject, pair.bound))
            kept = [term for term in kept if term not in pairs] + [Term(", ".join(arrays), "do not", "overlap")]
        return " and ".join(map(str, sorted(kept, key=lambda term: term is _UNREAD))) or None

    def impossible(self, loop: Loop) -> str | None:
        """A test on the way to it that always fails."""
        if not self._subject.has_descriptors:
            return None
        chain: list[Block] = []
        block: Block | None = loop.header
        while block and block not in self._impossible:
            chain.append(block)
            block = self._flow.idom(block)
        found = self._impossible[block] if block else None
        for block in reversed(chain):
            found = found or next(filter(None, map(self._one_byte_stride, self._tests_before(block))), None)
            self._impossible[block] = found
        return found

    def _one_byte_stride(self, test: Test) -> str | None:
        """The vectoriser bets that an unknown stride is 1. A descriptor's is in bytes, so wider elements lose."""
        comparison = test.point.instruction
        if _predicate(test) != "eq" or comparison.operands[1] != 1:
            return None
        stride = sole_symbol(self._trace.value(comparison, 0))
        touch = self._byte_strides.get(stride) if stride and stride.kind in (Kind.LOAD, Kind.MERGE) else None
        if touch is None:
            return None
        # Only flang has no other way to step by bytes. C may do so with any number.
        name = self._stride_name(test.point) or (self._stride_of(touch) if self._subject.unit.is_fortran else None)
        return f"{name} == 1" if name else None

    @cached_property
    def _byte_strides(self) -> dict[Symbol, Touch]:
        """What a loop's counter is multiplied by, and by nothing else, to reach elements wider than a byte."""
        found: dict[Symbol, Touch] = {}
        for loop in self._flow.loops.values():
            for touch in () if loop.children else self._accesses.touches(loop):
                address = self._trace.value(touch.point.instruction, touch.position)
                lane = touch.type.element if isinstance(touch.type, VectorType) else touch.type
                if not isinstance(address, Pointer) or not isinstance(address.offset, Poly):
                    continue
                for part, factor in address.offset.terms.items():
                    is_product = len(part) == 2 and any(symbol.kind is Kind.LOOP for symbol in part)
                    if is_product and abs(factor) == 1 and (self._subject.unit.layout.size(lane) or 0) > 1:
                        found.update((symbol, touch) for symbol in part if symbol not in found)
        return found

    def _stride_name(self, point: Point) -> str | None:
        resolver, load = self._subject.resolver, sole_symbol(self._trace.spelled(point.instruction, 0))
        place = resolver.of_load(load) if load and load.kind is Kind.LOAD else None
        field = field_of(resolver.unit, place) if place and place.is_descriptor else None
        if place is None or field is None or field.name != "stride" or field.dim is None:
            return None
        namer = self._subject.namer(point)
        name = namer.place(place)
        return f"stride({namer.text(name)}, {field.dim + 1})" if name.is_current else None

    def _stride_of(self, touch: Touch) -> str:
        return f"stride({self._accesses.array_of(touch) or '?'})"

    def _tests_before(self, block: Block) -> list[Test]:
        """Those of the one branch that enters the block. A loop's own test is not among them."""
        entries = [each for each in block.predecessors if not self._flow.dominates(block, each)]
        branch = entries[0].terminator if len(entries) == 1 else None
        if branch is None or branch.opcode != "br" or len(set(branch.labels)) != 2 or not branch.operands:
            return []
        left = self._flow.loop_of(entries[0])
        if left and block not in left.blocks:
            return []
        return list(self._split(branch.operands[0], branch.labels[0] == block.label))

    def _split(self, condition: Value, holds: bool) -> Iterator[Test]:
        pending = [(condition, holds)]
        for _ in range(_MOST_PARTS):
            if not pending:
                return
            value, holds = pending.pop()
            made = self._body.definitions.get(value) if isinstance(value, str) else None
            if made is None or made not in self._trace.points:
                continue
            if made.opcode == "freeze" or (made.opcode == "xor" and made.operands[1] == 1):
                pending.append((made.operands[0], holds == (made.opcode == "freeze")))
            elif parts := _both(made, holds):
                pending += ((part, holds) for part in reversed(parts))
            else:
                yield Test(self._trace.points[made], holds)

    def _is_sign_test(self, test: Test) -> bool:
        """The vectoriser asks which way a step in bytes goes, though the step is an array's size."""
        step, bound = (
            (self._trace.value(test.point.instruction, at) for at in (0, 1)) if _predicate(test) else (None, None)
        )
        is_scaled = isinstance(step, Poly) and all(factor > 1 for factor in step.terms.values()) and not step.constant
        return is_scaled and (_predicate(test), bound) in (("ge", 0), ("gt", -1))

    def _term(self, test: Test, versions: list[Loop]) -> Term:
        instruction = test.point.instruction
        # Two ranges overlap if each starts before the other ends.
        halves = _both(instruction, not test.holds)
        first = next(self._split(halves[0], True), test) if halves else test
        if first.point.instruction.opcode == "icmp" and (arrays := self._overlaps.arrays(first.point, versions)):
            is_one = arrays[0] == arrays[1]
            return (
                Term(f"the parts of {arrays[0]}", "do not", "overlap") if is_one else Term(arrays[0], _APART, arrays[1])
            )
        return self._comparison(test) or _UNREAD

    def _comparison(self, test: Test) -> Term | None:
        instruction, predicate = test.point.instruction, _predicate(test)
        if predicate is None:
            return None
        left, right = (self._trace.spelled(instruction, position) for position in (0, 1))
        if not isinstance(left, Poly) or not isinstance(right, (int, Poly)):
            return None
        if isinstance(right, int):
            if right < 0 and instruction.flags[-1].startswith("u"):
                return None  # a test that a count does not wrap
            if predicate == "gt":
                predicate, right = "ge", right + 1
            left = unguarded(_unless_empty(left) if predicate == "ge" and right > 0 else left)
            left, right = variable_part(left), right - constant_part(left)
        namer = self._subject.namer(test.point, user_only=True)
        subject, bound = self._stride_name(test.point) or namer.current_quantity(left), namer.current_quantity(right)
        if subject is None or bound is None:
            return None
        sign = namer.language.OPERATORS.get(COMPARISONS[predicate], COMPARISONS[predicate])
        return Term(str(subject), sign, bound)


def _predicate(test: Test) -> str | None:
    """As it must hold, without its sign."""
    instruction = test.point.instruction
    name = instruction.flags[-1][-2:] if instruction.opcode == "icmp" and instruction.flags else None
    return None if name not in _OPPOSITES else name if test.holds else _OPPOSITES[name]


def _unless_empty(count: Poly) -> Number:
    """flang makes each extent of an array 0 if another is."""
    choice = sole_symbol(count)
    if choice is None or choice.operator != "?" or choice.operands[1] != 0:
        return count
    test, kept = sole_symbol(choice.operands[0]), choice.operands[2]
    is_empty = test is not None and test.operator == "==" and test.operands[1] == 0
    return _unless_empty(kept) if is_empty and isinstance(kept, Poly) else count


def _both(instruction: Instruction, holds: bool) -> tuple[Value, ...]:
    """The two conditions that must each have this outcome, for an `and` that holds or an `or` that does not."""
    operands = instruction.operands
    if instruction.opcode == ("and" if holds else "or"):
        return operands
    if instruction.opcode == "select" and len(operands) == 3 and operands[2 if holds else 1] == int(not holds):
        return operands[0], operands[1 if holds else 2]
    return ()
