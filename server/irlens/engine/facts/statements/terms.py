"""What the statements of one function share: its counted loops, and the state in which each is named."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irlens.debuginfo.scopes import Variable
from irlens.engine.expressions.tree import Expr, IrName, Name, Origin
from irlens.engine.facts.questions import Questions
from irlens.engine.facts.statements.code import Code, Part
from irlens.engine.facts.statements.counters import Counted, counted
from irlens.engine.facts.statements.registers import Registers
from irlens.engine.facts.statements.speaker import LAST, Speaker
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.scopes import Frame
from irlens.engine.values.contents import Abstract
from irlens.engine.values.symbols import Symbol
from irlens.ir.blocks import Block


class Terms:
    """What the statements of one function share."""

    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self.trace, self.unit = questions.trace, questions.unit
        self.flow = self.trace.body.flow
        self.registers = Registers(self.trace)
        self.language = questions.namer(None).language
        self.subprogram = subprogram = self.unit.info.subprogram(self.trace.function)
        self.is_for_user = subprogram is not None and not subprogram.scope.is_system
        follows, shapes = questions.resolver.loop_counters.motions.follows, questions.resolver.loop_counters.shapes
        found = (
            counted(self.trace, self.registers, loop, shapes.of(loop).role != "scalar")
            for loop in self.flow.loops.values()
            if follows(loop)
        )
        self.counted = {each.loop: each for each in found if each}
        self.counter_names: dict[Symbol, Expr] = {}  # inside its loop, a phi in terms of the loop's counter
        self.likely_names: dict[Expr, Expr] = {}  # of phis, where only the source's text or a later loop tells
        self.arrays: dict[Abstract, Expr] = {}  # a temporary's first name, by the address of its data
        results = (each.name for each in self.trace.function.parameters if "sret" in each.attributes)
        # A better name for an IR value, such as the array that an address was allocated for.
        self.aliases: dict[str, Expr] = {name: IrName("%result") for name in results}
        self.held_phis = {
            phi: binding
            for binding, phi in self.registers.phis.items()
            if binding.variable and binding.variable.is_users
        }
        self._changing = {binding.variable for binding in self.held_phis.values()}
        self.counter_variables: dict[Counted, Variable | None] = {}
        facts = {each.name: questions.parameter_fact(each.name) for each in self.trace.function.parameters}
        self.parameter_names = {name: fact.expr if fact and fact.expr else name for name, fact in facts.items()}

    def first_point(self, block: Block) -> Point:
        """After its phis, and the records that say which variables they are."""
        points = [point for each in block.instructions if (point := self.trace.points.get(each))]
        return next((point for point in points if point.instruction.opcode != "phi"), points[-1])

    def code(self, *parts: Part) -> Code:
        return Code(parts, self.language, self.is_for_user)

    def at(self, point: Point) -> Speaker:
        return Speaker(self, self._pinned(point))

    def on_edge(self, source: Block, target: Block) -> Speaker | None:
        end = self.registers.at_end(source)
        if end is None:
            return None
        end, left = self._pinned(end), self.left_by(source, target)
        if left and left.tests_last:
            stepped = [
                key for key, each in self.registers.in_block[left.loop.header].items() if each[0] in self.registers.phis
            ]
            for key in (*stepped, *([left.binding.key] if left.binding else [])):
                end = replace(end, bindings=end.bindings.set(key, None))
        return Speaker(self, end, left)

    def left_by(self, source: Block, target: Block) -> Counted | None:
        """The loop whose own test fails along this edge."""
        loop = self.flow.loop_of(source)
        found = self.counted.get(loop) if loop else None
        return found if found and found.tester is source and found.after is target else None

    def around(self, block: Block) -> Iterator[Counted]:
        loop = self.flow.loop_of(block)
        while loop:
            if found := self.counted.get(loop):
                yield found
            loop = loop.parent

    def _pinned(self, point: Point) -> Point:
        """A counter keeps its value through a trip, so the copies of an unrolled body read `a[i]` and `a[i+1]`."""
        for each in self.around(point.block):
            if each.binding and point.bindings.get(each.binding.key) is not each.binding:
                point = replace(point, bindings=point.bindings.set(each.binding.key, each.binding))
        return point

    def way_out(self, loop: Counted, block: Block) -> bool | None:
        """Whether a block outside the loop is reached as its test fails. None if it may be reached either way."""
        above: Block | None = block
        while above is not None and above not in loop.loop.blocks:
            block, above = above, self.flow.idom(above)
        sources = {each for each in block.predecessors if not self.flow.dominates(block, each)}
        if sources == {loop.tester}:
            return True
        return False if sources <= loop.loop.blocks and loop.tester not in sources else None

    def frame(self, point: Point | None) -> Frame:
        """The function's own, with the scopes of the user's code that was inlined into it."""
        *inlined, own = frames = self.questions.resolver.scopes.frames(point)
        if not inlined:
            return own
        users = (frame for frame in reversed(frames) if frame is own or not frame.is_system)
        return own._replace(ranks={site: rank for rank, frame in enumerate(users) for site in frame.ranks})

    def is_register(self, name: Expr) -> bool:
        """Only the statements that assign it change it."""
        if isinstance(name, Name):
            return name.variable in self.registers.keys or name.origin is Origin.SOURCE_TEXT
        made = self.trace.body.definitions.get(name.text.removesuffix(LAST)) if isinstance(name, IrName) else None
        return made is not None and made.opcode != "alloca"

    def is_alias(self, variable: Variable) -> bool:
        """An inlined call's parameter is only another name for its argument, unless the call changes it."""
        owner = variable.scope.subprogram if variable.scope else None
        return bool(variable.argument) and owner is not self.subprogram and variable not in self._changing
