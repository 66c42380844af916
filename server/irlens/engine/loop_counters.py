"""Names a loop's counter after a variable that moves in step with it."""

from __future__ import annotations

from collections.abc import Callable

from irlens.engine.inductions import loop_of_phi, step_of
from irlens.engine.polynomial import Number, Poly, linear, substitute
from irlens.engine.scopes import Scopes
from irlens.engine.symbols import Kind, Symbol
from irlens.engine.text import Text
from irlens.engine.trace import Trace

_MOST_RESUMES = 16


class LoopCounters:
    def __init__(self, trace: Trace, scopes: Scopes) -> None:
        self._trace = trace
        self._scopes = scopes
        self._found: dict[Symbol, tuple[str, Number] | None] = {}

    def stand_in(self, counter: Symbol, named: Callable[[Text], Poly]) -> Number | None:
        """The counter as a variable less its distance from it."""
        if counter not in self._found:
            self._found[counter] = self._find(counter)
        found = self._found[counter]
        return named(Text(found[0])) - found[1] if found else None

    def _find(self, counter: Symbol) -> tuple[str, Number] | None:
        step = step_of(self._trace, counter)
        if not isinstance(step, int) or counter.is_pointer or len(counter.operands) != 1:
            return None
        return self._from_sibling(counter, step) or self._from_remainder(counter)

    def _variable(self, phi: Symbol) -> tuple[str, int] | None:
        """The variable that is the phi plus a constant, from the top of its loop on."""
        for binding, variable in self._scopes.named(self._trace.variables.holders.get(phi, ())):
            if isinstance(binding.value, Poly) and linear(binding.value) == (phi, 1) and binding.size is None:
                return variable.name, binding.value.constant
        return None

    def _from_sibling(self, counter: Symbol, step: int) -> tuple[str, Number] | None:
        assert counter.point is not None
        for phi in self._phis(counter):
            if phi is not counter and step_of(self._trace, phi) == step and (variable := self._variable(phi)):
                own, theirs = counter.operands[0], phi.operands[0]
                if len(phi.operands) == 1 and isinstance(own, int | Poly) and isinstance(theirs, int | Poly):
                    return variable[0], theirs + variable[1] - own
        return None

    def _phis(self, counter: Symbol) -> list[Symbol]:
        assert counter.point is not None
        phis = (each for each in counter.point.block.instructions if each.opcode == "phi")
        found = (linear(self._trace.operands.result(phi)[0]) for phi in phis)
        return [each[0] for each in found if each and each[0].kind is Kind.LOOP]

    def _from_remainder(self, counter: Symbol) -> tuple[str, Number] | None:
        """A vector body has no debug records. The scalar loop after it resumes at its last count, plus a start."""
        limit = self._limit(counter)
        if limit is None or counter.point is None:
            return None
        for point in self._trace.sequence[counter.point.index :]:
            phi = (
                linear(self._trace.operands.result(point.instruction)[0]) if point.instruction.opcode == "phi" else None
            )
            if phi and phi[0].kind is Kind.LOOP and phi[0].point is point and point.block is not counter.point.block:
                variable = self._variable(phi[0]) if step_of(self._trace, phi[0]) == 1 else None
                if variable and (start := _start_before(phi[0], limit)) is not None:
                    return variable[0], start + variable[1]
            if point.index > counter.point.index + 400 * _MOST_RESUMES:
                break
        return None

    def _limit(self, counter: Symbol) -> Poly | None:
        """What the counter is when its loop ends."""
        loop, step = loop_of_phi(self._trace, counter), step_of(self._trace, counter)
        branch = loop.latches[0].terminator if loop and len(loop.latches) == 1 else None
        test = linear(self._trace.value(branch, 0)) if branch and branch.operands else None
        if test and test[0].operator in ("==", "!=") and step is not None:
            moved, limit = test[0].operands
            if moved == counter.number + step and isinstance(limit, Poly):
                return limit
        return None


def _start_before(phi: Symbol, limit: Poly) -> Number | None:
    """The scalar loop starts at `start`, or at `start + limit` after the vector loop."""
    merge = linear(phi.choices[0]) if len(phi.choices) == 1 else None
    starts = [each for each in merge[0].choices if isinstance(each, int | Poly)] if merge else []
    spelled = dict(zip(merge[0].choices, merge[0].operands, strict=False)) if merge else {}
    start = next((start for start in starts if start + limit in starts), None)
    found = spelled.get(start, start)
    return substitute(found, lambda _: None) if isinstance(found, int | Poly) else None
