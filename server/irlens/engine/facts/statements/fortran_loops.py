"""A `do` loop with an `exit` or a `cycle` in it, as flang leaves it at -O0: it counts its trips down in a temporary."""

from __future__ import annotations

from collections import defaultdict

from irlens.engine.expressions.tree import Cast, Constant, Expr, IrName, Operation, added
from irlens.engine.facts.statements.model import Branch, Counting, Jump, Node, Statement


def restore_do_loops(nodes: list[Node]) -> None:
    sources: dict[Node, list[Node]] = defaultdict(list)
    for node in nodes:
        for following in node.successors:
            sources[following].append(node)
    for head in (node for node in nodes if node.is_head and not node.statements and len(sources[node]) == 2):
        if isinstance(way := head.exit, Branch) and all(isinstance(each.exit, Jump) for each in sources[head]):
            before, latch = sources[head]
            if counting := _counting(way, before.statements[-2:], latch.statements[-2:]):
                head.exit = counting
                del before.statements[-2:], latch.statements[-2:]


def _counting(way: Branch, starts: list[Statement], steps: list[Statement]) -> Counting | None:
    match way.test.code.parts, [each.code.parts for each in starts], steps:
        case (
            (Operation(operator=">", operands=(IrName() as left, Constant(value=0))),),
            [(trips, " = ", Expr() as count), (counter, " = ", Expr() as first)],
            [down, up],
        ) if trips == left and (down.target, up.target) == (starts[0].target, starts[1].target) and down.step == -1:
            last = _last(first, count, up.step) if up.step else None
            if last and up.step:
                code, own = way.test.code.with_parts, [each for part in (*starts, *steps) for each in part.instructions]
                test = Statement(
                    "other", code(counter), way.test.instructions + own, needs=starts[0].needs + starts[1].needs
                )
                end = added((1, last), (1 if up.step > 0 else -1, Constant(1)))
                return Counting(test, code(first), code(last), code(end), up.step, way.yes, way.no, is_entered=False)
    return None


def _last(first: Expr, count: Expr, step: int) -> Expr | None:
    """The count is `(last - first + step)/step`."""
    match count.operand if isinstance(count, Cast) else count:
        case Operation(operator="/", operands=(span, Constant(value=divisor))) if divisor == step:
            return added((1, first), (1, span), (-step, Constant(1)))
        case plain if abs(step) == 1 or isinstance(plain, Constant):
            return added((1, first), (step, plain), (-step, Constant(1)))
    return None
