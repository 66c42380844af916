"""Dominators and natural loops. Nothing here recurses, and all of it takes time close to linear."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from irlens.ir.blocks import Block


@dataclass(eq=False, repr=False)
class Loop:
    header: Block
    latches: list[Block]
    parent: Loop | None = None
    children: list[Loop] = field(default_factory=list)
    own_blocks: list[Block] = field(default_factory=list)  # those that are in no inner loop

    @cached_property
    def blocks(self) -> set[Block]:
        """With those of its inner loops."""
        blocks: set[Block] = set()
        pending = [self]
        while pending:
            loop = pending.pop()
            blocks.update(loop.own_blocks)
            pending += loop.children
        return blocks


class ControlFlow:
    def __init__(self, blocks: list[Block]) -> None:
        preorder, parents, postorder = _search(blocks)
        self.order = postorder[::-1]  # of the reachable blocks
        dominators = _immediate_dominators(preorder, parents)
        self._idom = {block: preorder[dominators[n]] for n, block in enumerate(preorder) if n}
        self._intervals = dict(zip(preorder, _tree_intervals(dominators), strict=True))
        self._innermost: dict[Block, Loop] = {}
        self.loops = self._find_loops()  # by header, each before those inside it

    def idom(self, block: Block) -> Block | None:
        """None for the entry, and for a block that cannot be reached."""
        return self._idom.get(block)

    def is_reachable(self, block: Block) -> bool:
        return block in self._intervals

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself. As in LLVM, every block dominates one that cannot be reached."""
        inner = self._intervals.get(b)
        if inner is None:
            return True
        outer = self._intervals.get(a)
        return outer is not None and outer[0] <= inner[0] < outer[1]

    def loop_of(self, block: Block) -> Loop | None:
        return self._innermost.get(block)

    def _find_loops(self) -> dict[Block, Loop]:
        loops: list[Loop] = []
        outermost: dict[Loop, Loop] = {}
        for header in reversed(self.order):
            latches = [p for p in header.predecessors if p in self._intervals and self.dominates(header, p)]
            if latches:
                loops.append(Loop(header, latches))
                self._collect(loops[-1], outermost)
        return {loop.header: loop for loop in reversed(loops)}

    def _collect(self, loop: Loop, outermost: dict[Loop, Loop]) -> None:
        """Walks back from the latches, and steps over each inner loop by its header."""
        self._innermost[loop.header] = loop
        loop.own_blocks.append(loop.header)
        pending = list(loop.latches)
        while pending:
            block = pending.pop()
            if inner := self._innermost.get(block):
                inner = _root(inner, outermost)
                if inner is not loop:
                    inner.parent = outermost[inner] = loop
                    loop.children.append(inner)
                    pending += inner.header.predecessors
            elif block in self._intervals:
                self._innermost[block] = loop
                loop.own_blocks.append(block)
                pending += block.predecessors


def _root(loop: Loop, outermost: dict[Loop, Loop]) -> Loop:
    path = []
    while loop in outermost:
        path.append(loop)
        loop = outermost[loop]
    outermost.update(dict.fromkeys(path, loop))
    return loop


def _search(blocks: list[Block]) -> tuple[list[Block], list[int], list[Block]]:
    """Depth first from the entry: the preorder, each block's parent as an index into that, and the postorder.

    Successors are taken last first, so that the reverse postorder follows the text where it can.
    """
    preorder, parents, seen = blocks[:1], [0] * len(blocks[:1]), set(blocks[:1])
    postorder = []
    stack = [(0, reversed(entry.successors)) for entry in preorder]
    while stack:
        number, successors = stack[-1]
        for successor in successors:
            if successor not in seen:
                seen.add(successor)
                stack.append((len(preorder), reversed(successor.successors)))
                preorder.append(successor)
                parents.append(number)
                break
        else:
            postorder.append(preorder[stack.pop()[0]])
    return preorder, parents, postorder


def _immediate_dominators(preorder: list[Block], parents: list[int]) -> list[int]:
    """Lengauer and Tarjan's algorithm with path compression, on preorder numbers."""
    count = len(preorder)
    numbers = {block: n for n, block in enumerate(preorder)}
    semi, best, ancestor, idom = list(range(count)), list(range(count)), [-1] * count, [0] * count
    buckets: dict[int, list[int]] = {}

    def evaluate(v: int) -> int:
        path, u = [], v
        while ancestor[u] >= 0 and ancestor[ancestor[u]] >= 0:
            path.append(u)
            u = ancestor[u]
        for u in reversed(path):
            above = ancestor[u]
            if semi[best[above]] < semi[best[u]]:
                best[u] = best[above]
            ancestor[u] = ancestor[above]
        return best[v]

    for w in range(count - 1, 0, -1):
        for predecessor in preorder[w].predecessors:
            if (v := numbers.get(predecessor)) is not None:
                semi[w] = min(semi[w], v if v <= w else semi[evaluate(v)])
        buckets.setdefault(semi[w], []).append(w)
        ancestor[w] = parents[w]
        for v in buckets.pop(parents[w], ()):
            u = evaluate(v)
            idom[v] = u if semi[u] < semi[v] else parents[w]
    for w in range(1, count):
        if idom[w] != semi[w]:
            idom[w] = idom[idom[w]]
    return idom


def _tree_intervals(parents: list[int]) -> list[tuple[int, int]]:
    """For a tree whose nodes come after their parents, ranges that nest as the subtrees do."""
    sizes = [1] * len(parents)
    for node in range(len(parents) - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    starts, free = [0] * len(parents), [1] * len(parents)
    for node in range(1, len(parents)):
        starts[node] = free[parents[node]]
        free[parents[node]] += sizes[node]
        free[node] = starts[node] + 1
    return [(start, start + size) for start, size in zip(starts, sizes, strict=True)]
