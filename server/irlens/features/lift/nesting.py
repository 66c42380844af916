"""Nests a graph's nodes along its dominator tree.

A node with one way in goes where that way leaves. One with several follows the shape that dominates it. Every other
transfer is a `goto`, so the result is right for any graph; `tidying` then takes out those that a shape makes needless.
"""

from __future__ import annotations

from collections import defaultdict

from irlens.engine.facts.statements.model import Branch, Choice, Counting, Jump, Node, reachable
from irlens.features.lift.shapes import Goto, If, Label, Loop, Shape, Switch, negated
from irlens.ir import flow
from irlens.ir.blocks import Block
from irlens.pausing import give_way

_DEEPEST = 60  # of nesting; what lies deeper goes to the function's end
_LARGEST_INLINE_EXIT = 24  # nodes: more code that only follows a way out of a loop is not put inside it


def nest(entry: Node) -> list[Shape]:
    """Handlers of exceptions come last, so that they do not break up the loops that they are reached from."""
    usual = _Nesting([entry], set())
    handlers = (each.handler for node in reachable(entry) for each in node.statements if each.handler)
    others = [node for node in dict.fromkeys(handlers) if node not in usual.blocks]
    return usual.shapes() + (_Nesting(others, set(usual.blocks)).shapes() if others else [])


class _Nesting:
    def __init__(self, roots: list[Node], placed: set[Node]) -> None:
        self._root = Block("", 0, 0, False)
        self.blocks: dict[Node, Block] = {}
        self._link(roots, placed)
        self._nodes = {block: node for node, block in self.blocks.items()}
        self._flow = flow.ControlFlow([self._root, *self.blocks.values()])
        self._order = {block: at for at, block in enumerate(self._flow.order)}
        self._sizes = dict.fromkeys(self._flow.order, 1)
        for block in reversed(self._flow.order):
            if above := self._flow.idom(block):
                self._sizes[above] += self._sizes[block]
        self._after: dict[Block | flow.Loop, list[Block]] = defaultdict(list)
        self._apart: set[Block] = set()  # the blocks that are in `_after`
        self._place()

    def _link(self, roots: list[Node], placed: set[Node]) -> None:
        pending = [(self._root, roots)]
        for block, successors in pending:
            for node in successors:
                if node in placed:
                    continue
                if node not in self.blocks:
                    self.blocks[node] = Block(node.label, len(self.blocks) + 1, 0, True)
                    pending.append((self.blocks[node], node.successors))
                block.successors.append(self.blocks[node])
                self.blocks[node].predecessors.append(block)

    def _place(self) -> None:
        for block in self._flow.order[1:]:
            ways_in = [each for each in block.predecessors if not self._flow.dominates(block, each)]
            above = self._flow.idom(block) or self._root
            left = self._outermost_left(above, block)
            if len(ways_in) > 1 or above is self._root or (left and self._sizes[block] > _LARGEST_INLINE_EXIT):
                self._set_apart(block, left or above)
        for loop in reversed(self._flow.loops.values()):
            after = self._usual_exit(loop)
            if after and after not in self._apart and not self._flow.dominates(after, loop.header):
                self._set_apart(after, loop, is_first=True)

    def _set_apart(self, block: Block, owner: Block | flow.Loop, is_first: bool = False) -> None:
        self._apart.add(block)
        self._after[owner].insert(0 if is_first else len(self._after[owner]), block)

    def _outermost_left(self, source: Block, target: Block) -> flow.Loop | None:
        left, loop = None, self._flow.loop_of(source)
        while loop and target not in loop.blocks:
            left, loop = loop, loop.parent
        return left

    def _usual_exit(self, loop: flow.Loop) -> Block | None:
        """Where the loop's own test leads: that at its head, or else that at its end."""
        if way := self._head_test(loop):
            return self.blocks.get(way[1])
        ends = [end for latch in loop.latches for end in (latch, *latch.predecessors[:1]) if end in loop.blocks]
        sources = [*ends, *sorted(loop.own_blocks, key=self._order.__getitem__)]
        exits = (each for source in sources for each in source.successors if each not in loop.blocks)
        found = next((each for each in exits if not _is_dead_end(self._nodes[each])), None)
        # Where several ways out meet, each does best to set its values inside the loop and break.
        is_step = found and isinstance(self._nodes[found].exit, Jump) and found.successors[:1] == self._after[loop][:1]
        return None if is_step and self._after[loop] else found

    def _head_test(self, loop: flow.Loop) -> tuple[Node, Node] | None:
        """The body and what follows, of a loop that starts with its test."""
        head = self._nodes[loop.header]
        if isinstance(head.exit, Counting):
            return head.exit.body, head.exit.after
        if isinstance(head.exit, Branch) and not head.statements:
            for body, after in ((head.exit.yes, head.exit.no), (head.exit.no, head.exit.yes)):
                if self.blocks.get(after) not in loop.blocks and not _is_dead_end(after):
                    return body, after
        return None

    def shapes(self) -> list[Shape]:
        shapes: list[Shape] = []
        for block in self._after[self._root]:  # it grows by what is nested too deeply
            shapes += self._from(block, 0)
        return shapes

    def _from(self, start: Block, depth: int) -> list[Shape]:
        """A block, with all that it dominates. What merely follows takes no recursion, since it may be long."""
        shapes: list[Shape] = []
        pending = [start]
        while pending:
            give_way()
            block = pending.pop()
            shapes.append(Label(self._nodes[block]))
            if loop := self._flow.loops.get(block):
                shapes += self._loop(loop, depth + 1)
                pending += reversed(self._after[loop])
            else:
                following = self._own(block, shapes, depth)
                pending += reversed([*filter(None, [following]), *self._after[block]])
        return shapes

    def _loop(self, loop: flow.Loop, depth: int) -> list[Shape]:
        head = self._nodes[loop.header]
        shape = Loop(head, [])
        way = self._head_test(loop)
        following = self._go(head, way[0], shape.body) if way else self._own(loop.header, shape.body, depth)
        for block in (*filter(None, [following]), *self._after[loop.header]):
            shape.body += self._from(block, depth)
        if way is None:
            return [shape]
        if isinstance(head.exit, Branch):
            shape.test = head.exit.test if head.exit.yes is way[0] else negated(head.exit.test)
        elif isinstance(head.exit, Counting):
            shape.counting = head.exit
        return [shape, Goto(way[1], head.instruction)]

    def _own(self, block: Block, shapes: list[Shape], depth: int) -> Block | None:
        """Adds a node's statements and its way out. Returns the block that simply comes next."""
        node = self._nodes[block]
        shapes += node.statements
        match way := node.exit:
            case Jump(target):
                return self._go(node, target, shapes)
            case Branch(test, yes, no) if _is_dead_end(yes):
                shapes.append(If(test, self._arm(node, yes, depth)))
                return self._go(node, no, shapes) if no is not yes else None
            case Branch(test, yes, no) if _is_dead_end(no):
                shapes.append(If(negated(test), self._arm(node, no, depth)))
                return self._go(node, yes, shapes)
            case Branch(test, yes, no) if yes is no:
                shapes.append(If(test, []))
                return self._go(node, yes, shapes)
            case Branch(test, yes, no):
                shapes.append(If(test, self._arm(node, yes, depth), self._arm(node, no, depth)))
            case Choice(test, cases, default):
                arms = [*cases, *([([], default)] if default else [])]
                shapes.append(Switch(test, [(values, self._arm(node, target, depth)) for values, target in arms]))
            case Counting():  # no way leads back to it: its body ends the program
                shapes.append(Loop(node, self._arm(node, way.body, depth), way))
                return self._go(node, way.after, shapes)
        return None

    def _go(self, source: Node, target: Node, shapes: list[Shape]) -> Block | None:
        block = self.blocks.get(target)
        if block is None or block in self._apart or self._flow.dominates(block, self.blocks[source]):
            shapes.append(Goto(target, source.instruction))
            return None
        return block

    def _arm(self, source: Node, target: Node, depth: int) -> list[Shape]:
        shapes: list[Shape] = []
        block = self._go(source, target, shapes)
        if block and depth >= _DEEPEST:
            self._set_apart(block, self._root)
            return [Goto(target, source.instruction)]
        return self._from(block, depth + 1) if block else shapes


def _is_dead_end(node: Node) -> bool:
    """It throws, panics or stops the program."""
    return node.exit is None and not any(each.kind == "return" for each in node.statements[-1:])
