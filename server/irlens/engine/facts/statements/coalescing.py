"""Gives one name to values that are only copied into each other, as phis are from one version of a loop to the next.

Two names may be one if neither is set while the other is still to be read. That is a register allocator's test.
"""

from __future__ import annotations

from collections.abc import Iterator

from irlens.engine.expressions.tree import Expr, IrName, Name
from irlens.engine.facts.statements.liveness import liveness
from irlens.engine.facts.statements.model import Counting, Node
from irlens.engine.facts.statements.terms import Terms


def coalesced(nodes: list[Node], terms: Terms) -> dict[Expr, Expr]:
    """The new name of each value that gets one."""
    pairs = [pair for node in nodes for pair in _copies(node)] + [
        (name, value) for value, name in terms.likely_names.items()
    ]
    pairs = [pair for pair in pairs if all(map(terms.is_register, pair)) and _may_share(terms, *pair)]
    names = {name for pair in pairs for name in pair}
    if not names:
        return {}
    clashes = liveness(nodes, names).clashes
    groups = {name: {name} for name in names}
    for first, second in pairs:
        ours, theirs = groups[first], groups[second]
        both = ours | theirs
        is_free = not any(clashes[name] & theirs for name in ours)
        variables = [name.variable for name in both if isinstance(name, Name)]
        seems_to_change = len(both) > 2 and any(each and each not in terms.set_in_loops for each in variables)
        if ours is not theirs and is_free and len(variables) < 2 and not seems_to_change:
            groups.update(dict.fromkeys(both, both))
    best = {name: min(group, key=_plainness) for name, group in groups.items()}
    return {name: new for name, new in best.items() if new != name}


def _may_share(terms: Terms, target: Expr, value: Expr) -> bool:
    """A variable that the source never changes is not to seem changed."""
    return isinstance(value, IrName) or (
        isinstance(target, IrName) and isinstance(value, Name) and value.variable in terms.changing
    )


def _plainness(name: Expr) -> tuple[bool, int, str]:
    return isinstance(name, IrName), name.length, str(name.key())


def _copies(node: Node) -> Iterator[tuple[Expr, Expr]]:
    for statement in node.statements:
        match statement.code.parts:
            case (Name() | IrName() as target, " = ", Name() | IrName() as value):
                yield target, value
    if isinstance(node.exit, Counting):
        yield next(node.exit.test.code.trees), next(node.exit.first.trees)
