"""What the statements of one function share: its counted loops, and the state in which each is named."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.engine.expressions.tree import Expr, IrName, Name, Origin
from irlens.engine.facts.instructions.statements import is_computing
from irlens.engine.facts.questions import Questions
from irlens.engine.facts.statements.code import Code, Part
from irlens.engine.facts.statements.counters import Counted, Earlier, counted
from irlens.engine.facts.statements.registers import Registers
from irlens.engine.facts.statements.speaker import LAST, Speaker
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.scopes import Distances, Frame
from irlens.engine.values.contents import Abstract
from irlens.engine.values.persistent import PersistentMap
from irlens.engine.values.symbols import Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.module import Function
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction
from irlens.pausing import give_way


class Terms:
    """What the statements of one function share."""

    def __init__(self, questions: Questions, keeps_stores: bool) -> None:
        self.questions = questions
        self.keeps_stores = keeps_stores  # after a loop, where the optimiser has moved them
        self.trace, self.unit = questions.trace, questions.unit
        self.flow = self.trace.body.flow
        self.registers = Registers(self.trace)
        self.language = questions.namer(None).language
        self.subprogram = subprogram = self.unit.info.subprogram(self.trace.function)
        self.is_for_user = subprogram is not None and not subprogram.scope.is_system
        follows, shapes = questions.resolver.loop_counters.motions.follows, questions.resolver.loop_counters.shapes
        self.counted: dict[Loop, Counted] = {}
        earlier = Earlier({}, self.language.conventions.guards_extents)
        for loop in filter(follows, self.flow.loops.values()):
            if found := counted(
                self.trace, self.registers, loop, earlier if shapes.of(loop).role != "scalar" else None
            ):
                self.counted[loop] = found
                earlier.finals.update(found.finals if found.is_only_exit else {})
        self.counter_names: dict[Symbol, Expr] = {}  # inside its loop, a phi in terms of the loop's counter
        self.likely_names: dict[Expr, Expr] = {}  # of phis, where only the source's text or a later loop tells
        self.implied_tests: set[Instruction] = set()  # branches whose first way a statement takes for granted
        self.status_stores: set[Instruction] = set()  # those that a `stat=` or an `iostat=` says
        self._plain: dict[int, tuple[PersistentMap[Binding], PersistentMap[Binding]]] = {}
        self.stepped: dict[Point, Counted] = {}  # the states after a `for`, whose variables have been stepped
        self.arrays: dict[Abstract, Expr] = {}  # a temporary's first name, by the address of its data
        results = (each.name for each in self.trace.function.parameters if "sret" in each.attributes)
        # A better name for an IR value, such as the array that an address was allocated for.
        self.aliases: dict[str, Expr] = {name: IrName("%result") for name in results}
        self.held_phis = {
            phi: binding
            for binding, phi in self.registers.phis.items()
            if binding.variable and binding.variable.is_users and not self._is_overruled(binding)
        }
        in_loops = (
            each for each in self.registers.bindings if (at := self.registers.block_of(each)) and self.flow.loop_of(at)
        )
        self.set_in_loops = {binding.variable for binding in in_loops}
        self.changing = self.set_in_loops | {binding.variable for binding in self.held_phis.values()}
        self._telling = {binding.variable for binding in self.registers.bindings if self._tells(binding)}
        self.counter_variables: dict[Counted, Variable | None] = {}
        self.parameters = self._declared_parameters()
        self.parameter_names = self._parameter_names()

    def _is_overruled(self, head: Binding) -> bool:
        """A loop's counter has one value through a trip, whatever other records say of its variable."""
        block = self.registers.block_of(head)
        counters = (each.binding for each in self.around(block) if each.binding) if block else ()
        return any(each.key == head.key and each.value != head.value for each in counters)

    def _declared_parameters(self) -> dict[int, Variable]:
        """By their place in the source's list, from 1."""
        node = self.unit.module.metadata.node(self.trace.function.dbg)
        retained = self.unit.module.metadata.node(node.fields.get("retainedNodes")) if node else None
        recorded = (each[0].variable for each in self.trace.variables.by_number.values())
        variables = (*map(self.unit.info.variable, retained.items if retained else ()), *recorded)
        own = (each for each in variables if each and each.scope and each.scope.subprogram is self.subprogram)
        return dict(sorted({each.argument: each for each in own if each.argument}.items()))

    def _parameter_names(self) -> dict[str, str]:
        """By the IR's names. A record may be gone, or be of a variable that was given the parameter's value."""
        passed = [each for each in self.trace.function.parameters if "sret" not in each.attributes]
        sizes = [each.type.bare.size if each.type else None for each in self.parameters.values()]
        if sizes == [self.unit.layout.size(each.type) for each in passed] and not self.unit.is_fortran:
            return {
                each.name: own.name or each.name for each, own in zip(passed, self.parameters.values(), strict=True)
            }
        facts = {each.name: self.questions.parameter_fact(each.name) for each in passed}
        names = {name: fact.expr if fact and fact.expr else name for name, fact in facts.items()}
        for record in self.trace.body.blocks[0].instructions if self.trace.body.blocks else ():
            variable = self.unit.info.variable(record.debug.variable) if record.debug and record.operands else None
            is_converted = record.debug and record.debug.expression[:1] == ("DW_OP_LLVM_convert",)  # as a `bool` is
            if variable and is_converted and variable in self.parameters.values() and str(record.operands[0]) in names:
                names[str(record.operands[0])] = variable.name
        return names

    def name_of(self, function: Function) -> str:
        subprogram = self.unit.info.subprogram(function)
        if subprogram is None:
            return source_name(function.name)
        return subprogram.name if self.unit.is_fortran else subprogram.qualified_name

    def first_point(self, block: Block) -> Point:
        """After its phis, and the records that say which variables they are."""
        points = [point for each in block.instructions if (point := self.trace.points.get(each))]
        return next((point for point in points if point.instruction.opcode != "phi"), points[-1])

    def code(self, *parts: Part) -> Code:
        return Code(parts, self.language, self.is_for_user)

    def at(self, point: Point) -> Speaker:
        give_way()
        return Speaker(self, self._pinned(point))

    def throughout(self, loop: Counted) -> Speaker:
        """For a loop's limit, which Fortran works out once. C does so in each trip, so the loop may not change it."""
        entries = [each for each in loop.loop.header.predecessors if each not in loop.loop.blocks]
        if self.unit.is_fortran and len(entries) == 1 and (before := self.entering(loop, entries[0])):
            return before
        point = self._pinned(self.first_point(loop.loop.header))
        bindings = point.bindings
        for key in {key for block in loop.loop.blocks for key in self.registers.in_block[block]}:
            bindings = bindings.set(key, None)
        return Speaker(self, replace(point, bindings=bindings))

    def entering(self, loop: Counted, source: Block) -> Speaker | None:
        """For a loop's head, which comes after the edge into the loop has set its other variables."""
        speaker = self.on_edge(source, loop.loop.header)
        if speaker is None or speaker.point is None:
            return None
        bindings = speaker.point.bindings
        for key, (head, *_) in self.registers.in_block[loop.loop.header].items():
            phi, held = self.registers.phis.get(head), bindings.get(key)
            if phi and held and source.label in phi.labels and held.value != self.registers.taken(head, source):
                bindings = bindings.set(key, None)
        return speaker.at(replace(speaker.point, bindings=bindings))

    def on_edge(self, source: Block, target: Block) -> Speaker | None:
        end = self.registers.at_end(source)
        if end is None:
            return None
        end, left = replace(self._pinned(end)), self.left_by(source, target)
        if left and left.tests_last:
            stepped = [
                key for key, each in self.registers.in_block[left.loop.header].items() if each[0] in self.registers.phis
            ]
            for key in (*stepped, *([left.binding.key] if left.binding else [])):
                end = replace(end, bindings=end.bindings.set(key, None))
            self.stepped[end] = left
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
        if self.registers.shadows:
            point = replace(point, bindings=self._without_shadows(point.bindings))
        for each in self.around(point.block):
            if each.binding and point.bindings.get(each.binding.key) is not each.binding:
                point = replace(point, bindings=point.bindings.set(each.binding.key, each.binding))
        return point

    def _without_shadows(self, bindings: PersistentMap[Binding]) -> PersistentMap[Binding]:
        """A variable in memory is assigned by its stores, where a record may give it a value earlier or alone."""
        if id(bindings) not in self._plain:
            kept = bindings
            for key in self.registers.shadows:
                if (binding := kept.get(key)) and not binding.is_home:
                    kept = kept.set(key, None)
            self._plain[id(bindings)] = bindings, kept  # the first keeps the id from being used again
        return self._plain[id(bindings)][1]

    def way_out(self, loop: Counted, block: Block) -> bool | None:
        """Whether a block outside the loop is reached as its test fails. None if it may be reached either way."""
        above: Block | None = block
        while above is not None and above not in loop.loop.blocks:
            block, above = above, self.flow.idom(above)
        sources = {each for each in block.predecessors if not self.flow.dominates(block, each)}
        if above and sources == {loop.tester}:
            return True
        if above and sources <= loop.loop.blocks and loop.tester not in sources:
            return False
        return True if loop.is_only_exit else None

    def frame(self, point: Point | None) -> Frame:
        """The function's own, with the scopes of the user's code that was inlined into it."""
        *inlined, own = frames = self.questions.resolver.scopes.frames(point)
        if not inlined:
            return own
        users = (frame for frame in reversed(frames) if frame is own or not frame.is_system)
        distances = ((site, distance) for distance, frame in enumerate(users) for site in frame.distances)
        return own._replace(distances=Distances(distances))

    def is_register(self, name: Expr) -> bool:
        """Only the statements that assign it change it."""
        if isinstance(name, Name):
            return name.variable in self.registers.keys or name.origin is Origin.SOURCE_TEXT
        made = self.trace.body.definitions.get(name.text.removesuffix(LAST)) if isinstance(name, IrName) else None
        return made is not None and made.opcode != "alloca"

    def is_alias(self, variable: Variable) -> bool:
        """Most variables of an inlined call are only other names for what its caller has."""
        owner = variable.scope.subprogram if variable.scope else None
        is_inlined = owner is not None and owner is not self.subprogram and not variable.is_global
        return (
            is_inlined and variable not in self._telling and bool(variable.argument or variable in self.registers.keys)
        )

    def _tells(self, binding: Binding) -> bool:
        """A loop changes its variable, or that names arithmetic which would otherwise be written out repeatedly."""
        block, value = self.registers.block_of(binding), binding.record.operands[0]
        made = self.trace.body.definitions.get(value) if isinstance(value, str) else None
        if made is None or made not in self.trace.points or block is None:
            return False
        is_local = binding.variable is not None and not binding.variable.argument
        if made.opcode == "phi":
            return self.trace.points[made].block in self.flow.loops and (is_local or binding in self.registers.phis)
        return (
            is_local
            and is_computing(made)
            and not isinstance(made.type, PointerType)
            and len(self.trace.users.get(made.result or "", ())) > 1
        )
