"""The head of a counted loop: its counter's name, and the values that it goes from and to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irlens.engine.expressions.scalars import integer_type
from irlens.engine.expressions.tree import Cast, Constant, Expr, Field, IrName, Name, Origin, Sum, added
from irlens.engine.facts.statements.counters import Counted
from irlens.engine.facts.statements.demands import Demands
from irlens.engine.facts.statements.effects import assignment, said
from irlens.engine.facts.statements.model import Counting, Node
from irlens.engine.facts.statements.operands import accessed, operand
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.values.polynomial import Poly, sole_symbol
from irlens.ir.values import Instruction

_LONGEST_START = 32


def head_of(terms: Terms, demands: Demands, loop: Counted, body: Node) -> Counting:
    """It also tells `terms` what the loop's phi is called inside it. What follows the loop is yet to be filled in."""
    header, phi = loop.loop.header, loop.instruction
    speaker = terms.at(terms.first_point(header))
    counter, own = _counter(speaker, loop)
    terms.counter_names[loop.phi] = own
    terms.counter_variables[loop] = counter.variable if isinstance(counter, Name) else None
    sign = next((factor for factor, term in own.terms if term == counter), 1) if isinstance(own, Sum) else 1
    rest = added((1, own), (-sign, counter))

    def as_counter(value: Expr) -> Expr:
        return added((sign, value), (-sign, rest))

    speaker = terms.throughout(loop)
    first, end, step = counter, as_counter(_end(speaker, loop)), loop.step * sign
    test = said(speaker, "other", counter)
    test.reads = [(end, point) for _, point in test.reads]
    test.instructions = list(filter(None, (loop.tester.terminator, phi, loop.store)))
    entries = [each for each in header.predecessors if each not in loop.loop.blocks and each.label in phi.labels]
    for source in entries:
        if before := terms.entering(loop, source):
            start = as_counter(_start(before, loop, phi.labels.index(source.label)))
            copy = assignment(before, counter, start, reads_target=False)
            if len(entries) == 1:
                first, test.reads = start, test.reads + copy.reads
            else:
                demands.on_edge[source, header][phi] = demands.want(copy)
    end = end if isinstance(first, Constant) and first.value in (0, 1) else _as_signed(end, counter)
    last = added((1, end), (-1 if step > 0 else 1, Constant(1)))
    code = terms.code
    return Counting(
        demands.want(test), code(first), code(last), code(end), step, body, body, loop.tests_last, loop.guard
    )


def _start(speaker: Speaker, loop: Counted, position: int) -> Expr:
    """Not by the counter's own variable, if there is another way to say it."""
    value, type, point = loop.instruction.operands[position], loop.instruction.types[position], speaker.point
    made = speaker.terms.trace.body.definitions.get(value) if isinstance(value, str) else None
    if made and made.opcode == "phi" and isinstance(number := speaker.terms.trace.operands.result(made)[1], Poly):
        return speaker.name_of(made.result or "") if sole_symbol(number) else speaker.number(number)
    if loop.binding and point:
        other = operand(speaker.at(replace(point, bindings=point.bindings.set(loop.binding.key, None))), value, type)
        if other.is_current and other.length < _LONGEST_START:
            return _uncast(other)
    return _uncast(operand(speaker, value, type))


def _end(speaker: Speaker, loop: Counted) -> Expr:
    """A polynomial does not tell a signed maximum from an unsigned one, so the test's own operand comes first."""
    trace, branch = speaker.terms.trace, loop.tester.terminator
    test = trace.body.definitions.get(str(branch.operands[0])) if branch else None
    for value, type in zip(test.operands, test.types, strict=True) if test and speaker.conventions.has_unsigned else ():
        limit = numeric(trace.operands.spelled(value, type))
        if isinstance(limit, Poly) and isinstance(distance := loop.end - limit, int):
            return added((1, _uncast(operand(speaker, value, type))), (1, Constant(distance)))
    return speaker.afresh().number(loop.end)


def _as_signed(end: Expr, counter: Expr) -> Expr:
    """An unsigned part of the limit would make the test unsigned, and so false for a negative counter."""
    own = integer_type(counter)
    is_mixed = isinstance(end, Sum) and own and not own[1] and integer_type(end) == (own[0], True)
    return Cast(end, counter.type, Origin.DEBUG_INFO) if is_mixed and counter.type else end


def _uncast(limit: Expr) -> Expr:
    """The optimiser widens a counter, and its limits with it."""
    return (
        limit.operand
        if isinstance(limit, Cast) and isinstance(limit.operand, Name | Field) and integer_type(limit.operand)
        else limit
    )


def counter_stores(loop: Counted) -> Iterator[Instruction]:
    """The head says what these do: each trip's store of the counter in its variable, and the one after the last."""
    if loop.store:
        yield loop.store
        yield from (
            each for each in loop.after.instructions if each.opcode == "store" and each.operands == loop.store.operands
        )


def _counter(speaker: Speaker, loop: Counted) -> tuple[Expr, Expr]:
    """The counter, and the phi in terms of it."""
    if loop.store:
        stored = accessed(speaker, loop.store)[0]
        return stored, stored
    if loop.binding and loop.binding.variable and isinstance(held := loop.binding.value, Poly):
        name = speaker.variable(loop.binding.variable)
        return name, added((1, name), (-1, Constant(held.constant)))
    own = speaker.inferred(loop.phi)
    parts = own.terms if isinstance(own, Sum) else ((1, own),)
    inferred = [term for factor, term in parts if abs(factor) == 1 and term in speaker.stand_ins.values()]
    if len(inferred) == 1 and isinstance(inferred[0], Name):
        return inferred[0], own
    return IrName(loop.phi.name or "?"), IrName(loop.phi.name or "?")
