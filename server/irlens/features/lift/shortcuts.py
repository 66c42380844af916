"""Makes the graph smaller before it is nested: no empty steps, and `&&` and `||` in place of chains of tests."""

from collections import Counter
from collections.abc import Callable

from irlens.engine.facts.statements.model import Branch, Choice, Counting, Jump, Node, reachable
from irlens.features.lift.shapes import joined, negated

_MOST_TESTS = 12  # in one condition


def shorten(entry: Node) -> None:
    """Each step may open the way for another, so they repeat until the graph stops shrinking."""
    nodes, before = reachable(entry), 0
    while len(nodes) != before:
        _redirect(nodes, _past_empty_nodes())
        _redirect(nodes, _to_first_alike())
        _join_tests(reachable(entry))
        nodes, before = reachable(entry), len(nodes)


def _redirect(nodes: list[Node], moved: Callable[[Node], Node]) -> None:
    for node in nodes:
        for statement in node.statements:
            statement.handler = statement.handler and moved(statement.handler)
        match way := node.exit:
            case Jump():
                way.target = moved(way.target)
            case Branch():
                way.yes, way.no = moved(way.yes), moved(way.no)
            case Counting():
                way.body, way.after = moved(way.body), moved(way.after)
            case Choice():
                way.default = way.default and moved(way.default)
                cases = {target: [] for _, old in way.cases if (target := moved(old)) is not way.default}  # type: ignore[var-annotated]
                for values, old in way.cases:
                    cases.get(moved(old), []).extend(values)
                way.cases = [(values, target) for target, values in cases.items()]
        if isinstance(way, Branch | Choice) and len(node.successors) == 1 and not way.test.code.has_effect:
            node.exit = Jump(node.successors[0])


def _past_empty_nodes() -> Callable[[Node], Node]:
    ends: dict[Node, Node] = {}

    def end_of(node: Node) -> Node:
        passed: dict[Node, None] = {}
        while node not in ends and node not in passed and isinstance(node.exit, Jump) and _is_empty(node):
            passed[node], node = None, node.exit.target
        end = ends.get(node, node)
        ends.update(dict.fromkeys(passed, end))
        return end

    return end_of


def _is_empty(node: Node) -> bool:
    """An outer loop's head stays, or the ways round it would become further trips of the inner loop."""
    return not node.statements and not (node.is_head and any(each.is_head for each in node.successors))


def _to_first_alike() -> Callable[[Node], Node]:
    """Several edges into one block often set its phis alike. Such an edge has its target's label."""
    first: dict[object, Node] = {}
    moved: dict[Node, Node] = {}

    def alike(node: Node) -> Node:
        if node not in moved:
            is_edge = (
                node.instruction is None and node.statements and not isinstance(node.exit, Branch | Choice | Counting)
            )
            key = (node.label, *node.successors, *(each.code.text for each in node.statements)) if is_edge else node
            moved[node] = first.setdefault(key, node)
        return moved[node]

    return alike


def _join_tests(nodes: list[Node]) -> None:
    entries = Counter(following for node in nodes for following in node.successors)
    entries.update(statement.handler for node in nodes for statement in node.statements if statement.handler)
    sizes = dict.fromkeys(nodes, 1)
    for node in reversed(nodes):
        while isinstance(outer := node.exit, Branch) and outer.yes is not outer.no:
            for inner, shared in ((outer.yes, outer.no), (outer.no, outer.yes)):
                way = inner.exit
                is_bare = entries[inner] == 1 and not inner.statements and inner is not node and inner is not nodes[0]
                is_short = sizes[node] + sizes[inner] <= _MOST_TESTS
                if is_bare and is_short and isinstance(way, Branch) and shared in (way.yes, way.no):
                    node.exit = _both(outer, way, shared)
                    sizes[node] += sizes[inner]
                    entries[shared] -= 1
                    inner.exit = None
                    break
            else:
                break


def _both(outer: Branch, inner: Branch, shared: Node) -> Branch:
    """One test for two in a row, either of which may lead to `shared`."""
    if shared is outer.no:
        second, other = (inner.test, inner.yes) if inner.no is shared else (negated(inner.test), inner.no)
        return Branch(joined(outer.test, second, "&&"), other, shared)
    second, other = (inner.test, inner.no) if inner.yes is shared else (negated(inner.test), inner.yes)
    return Branch(joined(outer.test, second, "||"), shared, other)
