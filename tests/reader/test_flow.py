import random

import pytest

from support.reading import body_of


def graph(edges):
    def block(number, targets):
        return f"b{number}:\n  indirectbr ptr null, [{', '.join(f'label %b{target}' for target in targets)}]"

    return body_of("\n".join(block(number, targets) for number, targets in enumerate(edges)))


def reached(starts, neighbours, avoiding=None):
    seen, pending = set(), list(starts)
    while pending:
        block = pending.pop()
        if block is not avoiding and block not in seen:
            seen.add(block)
            pending += getattr(block, neighbours)
    return seen


@pytest.mark.parametrize("seed", range(60))
def test_dominators_and_loops_match_their_definitions(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 25)
    edges = [
        [min(n + 1, count - 1)] * (rng.random() < 0.9) + rng.choices(range(1, count), k=n % 2) for n in range(count)
    ]
    body = graph(edges)
    flow, entry = body.flow, body.blocks[:1]
    live = reached(entry, "successors")
    dominated = {a: live - reached(entry, "successors", avoiding=a) for a in live}
    assert set(flow.order) == live
    for b in live:
        assert {a for a in live if flow.dominates(a, b)} == {a for a in live if b in dominated[a]}
        strict = [a for a in live if b in dominated[a] and a is not b]
        assert flow.idom(b) is min(strict, key=lambda a: len(dominated[a]), default=None)
    latches = {header: [p for p in header.predecessors if p in dominated[header]] for header in live}
    loops = {h: ({h} | reached(ls, "predecessors", avoiding=h)) & live for h, ls in latches.items() if ls}
    assert {header: loop.blocks for header, loop in flow.loops.items()} == loops
    for b in live:
        innermost = min((h for h in loops if b in loops[h]), key=lambda h: len(loops[h]), default=None)
        assert flow.loop_of(b) is flow.loops.get(innermost)


def test_the_order_follows_the_text_where_it_can():
    assert [block.index for block in graph([[1], [2, 4], [3], [1], []]).flow.order] == [0, 1, 2, 3, 4]


def test_five_thousand_nested_loops_need_no_recursion():
    depth = 5000
    edges = [[n + 1] for n in range(depth + 1)] + [[depth - n, depth + n + 2] for n in range(depth)] + [[]]
    body = graph(edges)
    innermost = body.flow.loop_of(body.blocks[depth])
    assert len(body.flow.loops) == depth
    assert (len(innermost.blocks), innermost.parent.header.index) == (2, depth - 1)
    assert body.flow.dominates(body.blocks[1], body.blocks[-1])
