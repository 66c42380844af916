"""Puts `c(i, j)` back into a loop, where the optimiser has kept it in a register and stores it afterwards."""

from __future__ import annotations

from collections import defaultdict

from irlens.engine.expressions.intrinsics import function_of
from irlens.engine.expressions.loads import accumulated
from irlens.engine.expressions.tree import Expr, IrName
from irlens.engine.facts.statements.model import Node, Statement
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accumulators import Accumulator
from irlens.engine.unit import direct_callee


def promoted_places(nodes: list[Node], terms: Terms) -> dict[Expr, Expr]:
    """The place of each such register. Its final store then joins the last statement that sets the register."""
    accumulators = terms.questions.resolver.accumulators
    setters: dict[Accumulator, list[Statement]] = defaultdict(list)
    stores = {}
    for node in nodes:
        for statement in node.statements:
            target = statement.code.parts[0]
            if isinstance(target, IrName) and (found := accumulators.of(target.text)):
                setters[found].append(statement)
            elif statement.is_effect and statement.instructions:
                stores[statement.instructions[0]] = node, statement
    places: dict[Expr, Expr] = {}
    for accumulator, statements in setters.items():
        owner, register = accumulator.owner, next(statements[0].code.trees)
        if not isinstance(owner, Point) or owner.instruction not in stores:
            continue
        node, store = stores[owner.instruction]
        if store.code.parts[1:] != (" = ", register):
            continue
        place = next(store.code.trees)
        if all(each.code.parts[0] == register for each in statements) and _can_stand_in(terms, accumulator, place):
            places[register] = place
            node.statements.remove(store)
            statements[-1].instructions += store.instructions
            for statement in statements:
                statement.is_definition = statement.is_register = False
    return places


def _can_stand_in(terms: Terms, accumulator: Accumulator, place: Expr) -> bool:
    """Only the store takes the value, nothing on the way there could tell, and the name means one place."""
    trace, members, store = terms.trace, accumulator.members, accumulator.owner
    assert isinstance(store, Point)
    users = {user for each in members for user in trace.users.get(each.result or "", ()) if not user.debug}
    phis = [trace.points[each] for each in members if each.opcode == "phi"]
    between = trace.sequence[min(phi.index for phi in phis) : store.index]
    blocks = {each.block for each in between} - {store.block}
    return (
        users - members == {store.instruction}
        and all(each in blocks or each is store.block for block in blocks for each in block.successors)
        and all(block.successors for block in blocks)
        and not any(_could_tell(terms, each, store) for each in between)
        and all(accumulated(terms.at(phi), phi.instruction.result or "") == place for phi in phis)
    )


def _could_tell(terms: Terms, point: Point, store: Point) -> bool:
    """Whether it might write the place, or read values there that the IR never stores."""
    instruction = point.instruction
    if instruction.opcode == "load":
        return terms.questions.resolver.changes.is_written_by(point, store)
    is_opaque = instruction.call is not None and function_of(direct_callee(instruction) or "") is None
    return is_opaque or point.after is not point.memory
