"""Finds the loops that take a counter from a start to a limit, and so can be written as `for` or `do`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from irlens.engine.facts.statements.registers import Registers
from irlens.engine.interpretation.inductions import (
    is_invariant,
    latch_positions,
    numeric,
    phis_of,
    step_of,
    with_divisions,
)
from irlens.engine.interpretation.trace import Trace
from irlens.engine.interpretation.variables import Binding
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, linear, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.values import Instruction

_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}
_DEEPEST = 4
_MOST_GUARDS = 12
_NARROWEST = 32  # bits; a narrower counter may be meant to wrap
_ONLY_COMPUTES = ("phi", "icmp", "br", "sext", "zext", "trunc")


@dataclass(frozen=True, eq=False)
class Counted:
    loop: Loop
    tester: Block  # the header or the latch, whose branch is the loop's own test
    after: Block
    phi: Symbol
    step: int
    start: Number | None  # None where the edges into the loop differ
    end: Number  # the first value of `phi` that makes no trip, or one on the way to it
    finals: dict[Symbol, Number]  # each counter's value as the test fails
    siblings: dict[Symbol, Number]  # the counters that keep step with `phi`, in terms of it
    binding: Binding | None  # of the variable that is the phi plus a constant
    store: Instruction | None  # that gives each trip's value to a variable in memory
    guard: Instruction | None

    @property
    def instruction(self) -> Instruction:
        assert self.phi.point is not None
        return self.phi.point.instruction

    @cached_property
    def is_only_exit(self) -> bool:
        """Any other way out ends the function at once."""
        inside = self.loop.blocks - {self.tester}
        targets = (each for block in inside for each in block.successors if each not in self.loop.blocks)
        return all(not each.successors and inside.issuperset(each.predecessors) for each in targets)

    @property
    def tests_last(self) -> bool:
        """Written as a `for`, such a loop steps its phis once more than the IR does."""
        return self.tester in self.loop.latches


class Earlier(NamedTuple):
    """What a loop that the optimiser made can rely on."""

    finals: dict[Symbol, Number]  # of the loops before it
    drops_guards: bool  # a `max(0, n)` is the compiler's, and may be left out


class _Test(NamedTuple):
    """It holds where the number is not 0, or else where it is above 0."""

    number: Number
    is_inequality: bool


def counted(trace: Trace, registers: Registers, loop: Loop, earlier: Earlier | None) -> Counted | None:
    """With `earlier`, the optimiser made this one, and enters it only with trips to make."""
    if len(loop.latches) != 1 or any(each.terminator is None for each in (loop.header, *loop.header.predecessors)):
        return None
    if any(each.opcode == "phi" and loop.latches[0].label not in each.labels for each in loop.header.instructions):
        return None  # half edited
    steps = {phi: step for phi in phis_of(trace, loop.header) if (step := _step(trace, loop, phi))}
    for tester in (loop.latches[0], *_first_tester(registers, loop, steps)) if steps else ():
        after = [each for each in tester.successors if each not in loop.blocks]
        if len(after) == 1 and len(tester.successors) == 2 and trace.body.flow.loop_of(tester) is loop:
            test = _test(trace, tester, next(each for each in tester.successors if each is not after[0]))
            if test and (found := _counted(trace, registers, loop, tester, after[0], test, steps, earlier)):
                return found
    return None


def _first_tester(registers: Registers, loop: Loop, steps: dict[Symbol, int]) -> list[Block]:
    """The block whose branch is the first thing that a trip does. OpenMP's loops have it apart from their phis."""
    blocks = [loop.header, *(loop.header.successors if len(loop.header.successors) == 1 else ())]
    is_bare = all(each.debug or each.opcode in _ONLY_COMPUTES for block in blocks for each in block.instructions)
    records = (each for block in blocks for own in registers.in_block[block].values() for each in own)
    assigns = any(  # also in the trip that the test refuses, which a `for` has no place for
        each.frame is None
        and each not in registers.phis
        and (linear(each.value) or (None,))[0] not in steps
        and each.value != getattr(registers.before(each).bindings.get(each.key), "value", None)
        for each in records
    )
    return blocks[-1:] if is_bare and not assigns else []


def _counted(
    trace: Trace,
    registers: Registers,
    loop: Loop,
    tester: Block,
    after: Block,
    test: _Test,
    steps: dict[Symbol, int],
    earlier: Earlier | None,
) -> Counted | None:
    tested = next((phi for phi in symbols_in(test.number) if phi in steps), None)
    factor = test.number.terms.get((tested,)) if tested and isinstance(test.number, Poly) else None
    if (
        tested is None
        or factor not in (1, -1)
        or factor is None
        or (factor * steps[tested] > 0 and not test.is_inequality)
    ):
        return None
    limit = tested.number - test.number * factor
    if not is_invariant(limit, loop):
        return None
    tests_last, step = tester in loop.latches, steps[tested]
    end, is_exact = limit + step * tests_last, test.is_inequality or abs(step) == 1
    start = _start(tested)
    ahead = (
        [] if start is None else list(guards(trace, loop.header, (end - start) * (1 if step > 0 else -1), abs(step)))
    )
    is_entered = isinstance(distance := None if start is None else (end - start) * step, int) and distance > 0
    if tests_last and not (test.is_inequality or ahead or is_entered or earlier is not None):
        return None  # its first trip does not ask
    ends = {tested: end}
    for phi, own in steps.items() if start is not None and is_exact else ():
        moved = divide_exactly((end - start) * own, step) if start is not None and phi is not tested else None
        if moved is not None and (first := _start(phi)) is not None:
            ends[phi] = first + moved if earlier is None else _after_any_version(trace, first + moved, earlier)
    held = {phi: _holder(registers, trace, loop, phi) for phi in ends}
    stores = {phi: None if tests_last else _store_of(trace, loop, phi) for phi in ends}
    phi = max(ends, key=lambda each: (bool(held[each] or stores[each]), _uses(trace, each)))
    finals = {each: value - steps[each] * tests_last for each, value in ends.items() if is_exact}
    siblings: dict[Symbol, Number] = {phi: phi.number}
    for other in steps:
        ours, theirs = _start(phi), _start(other)
        if steps[other] == steps[phi] and ours is not None and theirs is not None and isinstance(theirs - ours, int):
            siblings[other] = phi.number + theirs - ours
    guard = ahead[0] if ahead else None
    return Counted(
        loop, tester, after, phi, steps[phi], _start(phi), ends[phi], finals, siblings, held[phi], stores[phi], guard
    )


def _after_any_version(trace: Trace, end: Number, earlier: Earlier) -> Number:
    """A remainder loop's start and count are phis, but their sum is the source's limit whichever loop ran before."""
    merges = [each.point for each in symbols_in(end) if each.kind is Kind.MERGE and each.point]
    phis = {each.instruction.result: each.instruction for each in merges if each.block is merges[0].block}
    if not phis or any(phi.opcode != "phi" for phi in phis.values()):
        return end
    reader, sums = trace.reader.scratch(None), []
    for label in merges[0].instruction.labels:
        taken = {
            name: numeric(trace.spelled(phi, phi.labels.index(label)))
            for name, phi in phis.items()
            if label in phi.labels
        }
        on_edge = substitute(end, lambda symbol: taken.get(symbol.name))  # noqa: B023 (it is used at once)
        total = substitute(on_edge, earlier.finals.get)
        if not earlier.drops_guards and has_guard(total):
            return end
        sums.append(with_divisions(reader, total))
    whole = min(sums, key=lambda each: len(each.terms) if isinstance(each, Poly) else 0)
    is_alike = all(
        each == whole or _is_without_trips(trace, label, merges[0].block, each - whole)
        for label, each in zip(merges[0].instruction.labels, sums, strict=True)
    )
    is_named = all(symbol.id <= trace.last_symbol for symbol in symbols_in(whole))
    return whole if is_named and is_alike else end


def _is_without_trips(trace: Trace, label: str, towards: Block, rest: Number) -> bool:
    """Whether `rest` is 0 on an edge. The loop before is skipped where its quotient is 0, but also where arrays overlap
    or a stride is not 1."""
    if substitute(rest, lambda symbol: 0 if symbol.operator == "/" else None) != 0:
        return False
    source = trace.body.by_label.get(label)
    if source and len(source.successors) == len(source.predecessors) == 1:
        source, towards = source.predecessors[0], source
    test = _test(trace, source, towards) if source else None
    dividends = (numeric(each.operands[0]) or 0 for each in symbols_in(rest) if each.operator == "/")
    counts = {part for each in dividends for part in symbols_in(unguarded(each))}
    return test is not None and counts.issuperset(symbols_in(unguarded(test.number)))


def has_guard(value: Number, depth: int = 0) -> bool:
    """Whether dividing it would lose a `max(0, n)`."""
    parts = (numeric(each) for symbol in symbols_in(value) if symbol.kind is Kind.OPERATION for each in symbol.operands)
    return unguarded(value) != value or (depth < _DEEPEST and any(has_guard(each or 0, depth + 1) for each in parts))


def _step(trace: Trace, loop: Loop, phi: Symbol) -> int | None:
    assert phi.point is not None
    if phi.is_pointer or getattr(phi.point.instruction.type, "bits", 0) < _NARROWEST:
        return None
    step = step_of(trace, phi)
    if step is None and (store := _store_of(trace, loop, phi)):  # Fortran lets nothing else change a `do` variable.
        following = numeric(trace.spelled(phi.point.instruction, latch_positions(phi, loop)[0]))
        found = linear(following)
        if found and found[1] == 1 and found[0].location == trace.value(store, 1) and isinstance(following, Poly):
            step = following.constant
    return step if isinstance(step, int) else None


def _start(phi: Symbol) -> Number | None:
    return numeric(phi.operands[0]) if len(phi.operands) == 1 else None


def _test(trace: Trace, block: Block, towards: Block) -> _Test | None:
    """What holds when a block's branch leads to `towards`."""
    branch = block.terminator
    test = sole_symbol(trace.spelled(branch, 0)) if branch and branch.opcode == "br" and branch.operands else None
    if branch is None or test is None or test.operator not in _OPPOSITES:
        return None
    left, right = map(numeric, test.operands)
    made = trace.body.definitions.get(str(branch.operands[0]))
    is_unsigned = made is not None and made.flags[-1:] in (("ult",), ("ule",), ("ugt",), ("uge",))
    if left is None or right is None or (is_unsigned and isinstance(right, int) and right < 0):
        return None
    operator = test.operator if branch.labels[0] == towards.label else _OPPOSITES[test.operator]
    if operator in ("==", "!="):
        return _Test(left - right, True) if operator == "!=" else None
    return _Test((left - right if operator[0] == ">" else right - left) + operator.endswith("="), False)


def guards(trace: Trace, block: Block, distance: Number, step: int = 0) -> Iterator[Instruction]:
    """The branches on the way to a block which say just that a counter has some way to go."""
    flow = trace.body.flow
    for _ in range(_MOST_GUARDS):
        above = flow.idom(block)
        if above is None:
            return
        is_only_way = all(each is above or flow.dominates(block, each) for each in block.predecessors)
        test = _test(trace, above, block) if is_only_way and len(above.successors) == 2 else None
        if test and above.terminator:
            said, wanted = unguarded(_forwarded(test.number)), unguarded(_forwarded(distance))
            if said == wanted or (test.is_inequality and step == 1 and -said == wanted):
                yield above.terminator
        block = above


def _forwarded(number: Number) -> Number:
    """Two loads of one place are one value."""
    return substitute(number, lambda symbol: numeric(symbol.value) if symbol.kind is Kind.LOAD else None)


def _holder(registers: Registers, trace: Trace, loop: Loop, phi: Symbol) -> Binding | None:
    """One of the user's variables that is the phi plus a constant in every trip."""
    found = [
        binding
        for binding in trace.variables.holders.get(phi, ())
        if binding.variable and binding.variable.is_users and binding.size is None and linear(binding.value) == (phi, 1)
        if (block := registers.block_of(binding)) and block in loop.blocks
        if trace.body.flow.dominates(block, loop.latches[0])
    ]
    return min(found, key=lambda each: (each not in registers.phis, each.value != phi.number, each.index), default=None)


def _store_of(trace: Trace, loop: Loop, phi: Symbol) -> Instruction | None:
    """At -O0, flang starts each trip by storing the counter in its variable."""
    body = next((each for each in loop.header.successors if each in loop.blocks), loop.header)
    first = next(
        (
            each
            for each in body.instructions
            if each.opcode in ("store", "load") or (each.call and direct_callee(each) != "@llvm.stacksave.p0")
        ),
        None,
    )
    return first if first and first.opcode == "store" and trace.value(first, 0) == phi.number else None


def _uses(trace: Trace, phi: Symbol) -> int:
    """Other than to count."""
    users = trace.users.get(phi.name or "", ())
    counts = {"phi", "icmp"}
    return sum(
        user.opcode not in counts
        and (not user.result or any(each.opcode not in counts for each in trace.users.get(user.result, ())))
        for user in users
    )
