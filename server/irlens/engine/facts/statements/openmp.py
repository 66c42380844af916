"""Calls of the OpenMP runtime, without the arguments that only it cares for."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.engine.expressions.tree import Call, Expr, IrName, dereferenced
from irlens.engine.facts.parallel.forks import object_at
from irlens.engine.facts.statements.operands import operand
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import Instruction

_FORKS = ("@__kmpc_fork_call", "@__kmpc_fork_teams", "@__kmpc_fork_call_if")
_REGION = 2  # among a fork's arguments; what the region shares follows
_THREAD_NUMBER = "@__kmpc_global_thread_num"


def regions_of(terms: Terms) -> list[str]:
    """clang wraps a region with debug info in one more function, and a task's code is only passed on."""
    calls = (each for each in terms.trace.body.instructions if each.call)
    named = (name for call in calls for name in (direct_callee(call), *call.operands) if isinstance(name, str))
    return [name for name in dict.fromkeys(named) if name[0] == "@" and (".omp_par" in name or ".omp_outlined" in name)]


def openmp_call(speaker: Speaker, call: Instruction) -> tuple[Call, str | None]:
    """With a comment."""
    symbol = direct_callee(call) or ""
    region = call.operands[_REGION] if symbol in _FORKS and call.operands[_REGION:] else None
    if isinstance(region, str) and (function := speaker.terms.unit.module.function(region)):
        shared = (each for at in range(_REGION + 1, len(call.operands)) for each in _shared(speaker, call, at))
        return Call(speaker.terms.name_of(function), tuple(shared)), "by each thread of a new team"
    kept = (at for at in range(len(call.operands)) if not _is_bookkeeping(speaker, call, at))
    return Call(symbol[1:], tuple(operand(speaker, call.operands[at], call.types[at]) for at in kept)), None


def _is_bookkeeping(speaker: Speaker, call: Instruction, position: int) -> bool:
    """The first argument describes the source location, and the second is mostly the thread's number."""
    value = call.operands[position]
    if position == 0:
        return isinstance(value, str) and value[0] == "@"
    made = speaker.terms.trace.body.definitions.get(value) if isinstance(value, str) and position == 1 else None
    return made is not None and (direct_callee(made) == _THREAD_NUMBER or made.opcode == "load")


def _captured(speaker: Speaker, store: Instruction) -> Expr:
    address = speaker.terms.trace.spelled(store, 0)
    place = object_at(speaker, address) if isinstance(address, Pointer) else None
    return speaker.place(place) if place else dereferenced(operand(speaker, store.operands[0], store.types[0]))


def _shared(speaker: Speaker, fork: Instruction, position: int) -> Iterator[Expr]:
    """flang passes one struct of addresses, among them those of bounds that it worked out."""
    trace, address = speaker.terms.trace, speaker.terms.trace.value(fork, position)
    if not (speaker.conventions.passes_by_reference and isinstance(address, Pointer) and address.base.is_temporary):
        yield operand(speaker, fork.operands[position], fork.types[position])
        return
    stores = (each for each in trace.accesses.get(address.base, ()) if each.opcode == "store")
    names = (_captured(speaker, each) for each in stores)
    yield from (name for name in dict.fromkeys(names) if not any(isinstance(part, IrName) for part in name.walk()))
