"""The variable that a parameter or an instruction's result is."""

from __future__ import annotations

from irlens.debuginfo.scopes import Variable
from irlens.engine.expressions.tree import Private
from irlens.engine.facts.model import Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.resolver import Resolver
from irlens.engine.values.symbols import Pointer

_MOST_SPILLS = 4


def describe_result(fact: Fact, namer: Namer, point: Point) -> None:
    """A variable of the namer's frame, or else of the nearest."""
    resolver, instruction = namer.resolver, point.instruction
    bindings = resolver.scopes.named(resolver.trace.variables.by_operand.get(instruction.result or "", ()))
    distances = resolver.scopes.distances(point)

    def distance(entry: tuple[Binding, Variable]) -> tuple[bool, bool, int, bool]:
        distance = resolver.scopes.distance_of(entry[0], distances)
        return (
            entry[0].frame != namer.frame.call,
            distance is None,
            distance or 0,
            _is_only_on_some_trips(resolver, entry[0], point),
        )

    entries = sorted((entry for entry in bindings if namer.can_use(entry[1])), key=distance)
    if fact.role != "value" or instruction.opcode == "select":  # the rest of its hint is in this frame's names
        entries = [entry for entry in entries if entry[0].frame == namer.frame.call or not fact.is_brief]
    if not entries or (entries[0][1].name == "this" and (fact.role == "allocation" or distance(entries[0])[0])):
        return
    binding, variable = entries[0]
    part = resolver.roots.fragment(binding, variable, instruction.type) if binding.size else None
    is_first_of_several = part is not None and (part.type.bare.size or 0) < (binding.size or 0)
    if binding.size and (
        part is None or part.ties or is_first_of_several or isinstance(namer.as_shown(namer.value_at(part)), Private)
    ):
        return
    fact.expr, fact.type = (namer.text(namer.value_at(part)), part.type) if part else (variable.name, variable.type)
    fact.basis, fact.unknown = "declared", None
    fact.declaration, fact.evidence = variable.declaration, f"variable {variable.name}"


def _is_only_on_some_trips(resolver: Resolver, binding: Binding, made: Point) -> bool:
    """After `if (a[i] > a[best]) best = i`, the counter is still `i`."""
    flow = resolver.trace.body.flow
    loop = flow.loop_of(made.block)
    if loop is None:
        return False
    block = resolver.trace.point_at(binding.index).block
    return block in loop.blocks and not all(flow.dominates(block, latch) for latch in loop.latches)


def describe_parameter(fact: Fact, resolver: Resolver, name: str) -> None:
    trace = resolver.trace
    value, homes = trace.operands.values.get(name), trace.variables.homes
    bindings = [*trace.variables.by_operand.get(name, ())]
    if isinstance(value, Pointer):
        bindings += homes.get(value.base, ())
    entry = (point.instruction for point in trace.sequence if point.block is trace.sequence[0].block)
    spills = (store for store in entry if store.opcode == "store" and trace.value(store, 0) == value)
    for store, _ in zip(() if bindings else spills, range(_MOST_SPILLS), strict=False):
        if isinstance(slot := trace.value(store, 1), Pointer):
            bindings += homes.get(slot.base, ())
    for _, variable in resolver.scopes.named(each for each in bindings if each.frame is None):  # not an inlined call's
        fact.role, fact.expr, fact.type, fact.basis = "variable", variable.name, variable.type, "declared"
        fact.declaration, fact.evidence = variable.declaration, f"argument {variable.name}"
        return
    roots = resolver.roots.undeclared(value.base) if isinstance(value, Pointer) and resolver.unit.is_fortran else ()
    if roots and roots[0].has_source_name:
        fact.role, fact.expr, fact.basis = "variable", roots[0].name, "inferred"
        fact.evidence = "the alias tags of its accesses"
