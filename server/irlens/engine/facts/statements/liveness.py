"""Which names are still to be read, at each node of a graph of statements."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from irlens.engine.expressions.tree import Address, Expr, IrName, Name
from irlens.engine.facts.statements.code import Code
from irlens.engine.facts.statements.model import Branch, Choice, Counting, Node, Statement


class Liveness(NamedTuple):
    on_entry: dict[Node, set[Expr]]
    clashes: dict[Expr, set[Expr]]  # one is set while the other is still to be read


class _Step(NamedTuple):
    sets: tuple[Expr, ...]
    reads: set[Expr]
    copied: Expr | None = None  # where it does no more than copy


def _step(statement: Statement, names: set[Expr]) -> _Step:
    parts = statement.code.parts
    if statement.is_register and isinstance(parts[0], Address):  # a reference is bound anew
        parts = (parts[0].operand, *parts[1:])
    at = parts.index(" = ") if " = " in parts else -1
    sets = tuple(part for part in parts[: max(at, 0)] if isinstance(part, Name | IrName))
    rest = (part for index, part in enumerate(parts) if index > at or part not in sets)
    copied = parts[2] if at == 1 and len(parts) == 3 and not isinstance(parts[2], str) else None
    return _Step(tuple(each for each in sets if each in names), _read(statement.code.with_parts(*rest), names), copied)


def _read(code: Code, names: set[Expr]) -> set[Expr]:
    return {node for node in code.walk() if isinstance(node, Name | IrName) and node in names}


def _steps(node: Node, names: set[Expr]) -> list[_Step]:
    steps = [_step(statement, names) for statement in node.statements]
    if isinstance(way := node.exit, Branch | Choice):
        steps.append(_Step((), _read(way.test.code, names)))
    elif isinstance(way, Counting):  # Each trip reads the counter, to step it.
        counter = _read(way.test.code, names)
        steps.append(_Step(tuple(counter), counter | _read(way.end, names)))
    return steps


def liveness(nodes: list[Node], names: set[Expr]) -> Liveness:
    steps = {node: _steps(node, names) for node in nodes}
    successors: dict[Node, list[Node]] = {}
    for node in nodes:
        successors[node] = [*node.successors, *(each.handler for each in node.statements if each.handler)]
    _start_counters(nodes, names, steps, successors)
    predecessors = defaultdict(list)
    for node, following in successors.items():
        for each in following:
            predecessors[each].append(node)
    live: dict[Node, set[Expr]] = {node: set() for node in steps}
    clashes: dict[Expr, set[Expr]] = defaultdict(set)
    pending = dict.fromkeys(steps)
    while pending:
        node, _ = pending.popitem()
        now = set().union(*(live[each] for each in successors[node]))
        for step in reversed(steps[node]):
            for name in step.sets:
                for other in now.union(step.sets) - {name, step.copied}:
                    clashes[name].add(other)
                    clashes[other].add(name)
            now = now.difference(step.sets) | step.reads
        if now != live[node]:
            live[node] = now
            pending.update(dict.fromkeys(predecessors[node]))
    return Liveness(live, clashes)


def _start_counters(
    nodes: list[Node], names: set[Expr], steps: dict[Node, list[_Step]], successors: dict[Node, list[Node]]
) -> None:
    """Puts a step that sets the counter on the ways into each counted loop."""
    starts = {}
    for head in nodes:
        if isinstance(way := head.exit, Counting):
            starts[head] = start = Node(head.label)
            steps[start] = [
                _Step(
                    tuple(_read(way.test.code, names)),
                    _read(way.first, names) | _read(way.end, names),
                    next(way.first.trees),
                )
            ]
            successors[start] = [way.body if way.is_entered else head]
    order = _reverse_postorder(nodes[0], successors)
    for node in nodes:
        successors[node] = [starts.get(each, each) if order[each] > order[node] else each for each in successors[node]]


def _reverse_postorder(entry: Node, successors: dict[Node, list[Node]]) -> dict[Node, int]:
    order: dict[Node, int] = {}
    stack, seen = [(entry, iter(successors[entry]))], {entry}
    while stack:
        if following := next((each for each in stack[-1][1] if each not in seen), None):
            seen.add(following)
            stack.append((following, iter(successors[following])))
        else:
            order[stack.pop()[0]] = -len(order)
    return order
