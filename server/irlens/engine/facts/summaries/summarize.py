"""Cuts a function down to its summary, and finds the variables that a module starts with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.conditions import implied
from irlens.engine.facts.faults.study import Study, study_of
from irlens.engine.facts.faults.terms import ANYWHERE, Slot
from irlens.engine.facts.summaries.call_steps import record_call
from irlens.engine.facts.summaries.memory_steps import MemorySteps
from irlens.engine.facts.summaries.model import Condition, Edge, Node, Step, Summary, Variable
from irlens.engine.facts.summaries.recorder import Recorder
from irlens.engine.facts.summaries.runtime_steps import RuntimeSteps
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import layout_of
from irlens.fortran.runtime import PREFIX
from irlens.ir.blocks import Block
from irlens.ir.module import Function
from irlens.ir.types import PointerType, Type
from irlens.ir.values import Aggregate, Instruction, Special, Value
from irlens.syntax.entities import EntityKind

_VARIABLE = re.compile(r"@_Q(?:[MSF][a-z0-9_$]*|B\d+)*E[a-z][\w$]*")
_MENTION = re.compile(_VARIABLE.pattern.encode())
_MOST_TARGETS = 8  # of an empty block, for it to be left out


def summary_of(analyzer: Analyzer, function: Function, asked: Instruction | None = None) -> Summary:
    """It has a step that looks at the array which the instruction `asked` uses."""
    study = study_of(analyzer, function)
    is_whole = study and not study.trace.truncated and not function.body.errors and function.is_closed
    if study is None or not is_whole or not study.trace.sequence:
        return unread(analyzer, function)
    return _Summarizer(study).summary(_name(analyzer.unit, function), asked)


def unread(analyzer: Analyzer, function: Function) -> Summary:
    """For a function that is not worth interpreting. It may do anything to the variables that it mentions."""
    mentioned = dict.fromkeys(name.decode() for name in _MENTION.findall(function.text))
    return Summary(_name(analyzer.unit, function), gives=tuple((name, ANYWHERE) for name in mentioned))


def _name(unit: Unit, function: Function) -> str:
    subprogram = unit.info.subprogram(function)
    return subprogram.name if subprogram and subprogram.name else function.name[1:]


class _Summarizer:
    def __init__(self, study: Study) -> None:
        self._study, self._trace, self._paths = study, study.trace, study.paths
        self._recorder = Recorder(study)
        self._memory, self._runtime = MemorySteps(self._recorder), RuntimeSteps(self._recorder)
        self._tests: dict[tuple[Block, Block], tuple[tuple[Slot, bool], ...]] = {}

    def summary(self, name: str, asked: Instruction | None) -> Summary:
        recorder, unit, parameters = self._recorder, self._study.unit, self._trace.function.parameters
        handlers = {
            **{"load": self._memory.load, "store": self._memory.store, "br": self._branch},
            **dict.fromkeys(("call", "invoke"), self._call),
            **dict.fromkeys(("phi", "select", "ptrtoint"), self._loses_sight),
        }
        for point in self._trace.sequence:
            if (handler := handlers.get(point.instruction.opcode)) and point.block in self._paths.successors:
                handler(point)
            if point.instruction is asked:
                self._look(point)
        recorder.shared.update(f"p{at}" for at, each in enumerate(parameters) if "noalias" not in each.attributes)
        nodes = self._nodes()
        steps = [step for node in nodes for step in node.steps]
        gives = dict.fromkeys(given for step in steps for given in _given(step) if _VARIABLE.fullmatch(given[0]))
        gives |= dict.fromkeys((root, ANYWHERE) for root in sorted(recorder.shared) if _VARIABLE.fullmatch(root))
        return Summary(
            name,
            nodes,
            tuple(recorder.names.items()),
            recorder.atoms.names,
            tuple(sorted(recorder.shared)),
            self._only_read(),
            tuple(gives),
            self._paths.is_optimised,
            unit.is_fortran,
        )

    def _look(self, point: Point) -> None:
        instruction, recorder = point.instruction, self._recorder
        operands = (self._trace.spelled(instruction, at) for at in range(len(instruction.operands)))
        for address in (self._trace.operands.result(instruction)[1], *operands):
            if isinstance(address, Pointer):
                is_descriptor = self._study.storage.cell_at(address) is not None
                slot = recorder.slot(address, point) if is_descriptor else recorder.owner(address, point)
                recorder.steps[point] += [Step("look", instruction.line, slot=slot)] if slot and slot.path else []

    def _only_read(self) -> tuple[int, ...]:
        others = (each.operands for each in self._trace.points if each.opcode != "load")
        used = {operand for operands in others for operand in operands if type(operand) is str}
        return tuple(at for at, each in enumerate(self._trace.function.parameters) if each.name not in used)

    def _loses_sight(self, point: Point) -> None:
        instruction = point.instruction
        for position, type in enumerate(instruction.types):
            address = self._trace.spelled(instruction, position) if isinstance(type, PointerType) else None
            is_presence_test = instruction.opcode == "ptrtoint" and isinstance(address, Pointer)
            if not (
                is_presence_test and isinstance(address, Pointer) and self._paths.parameter(address.base) is not None
            ):
                self._recorder.share(address)

    def _call(self, point: Point) -> None:
        call = point.instruction
        name, effects = direct_callee(call) or "", effects_of(self._study.unit, call)
        if (effects.is_copy or effects.is_fill) and len(call.operands) >= 3:
            self._memory.copy(point, effects.is_fill)
        elif name == "@free" and call.operands:
            self._memory.free(point)
        elif name.startswith(PREFIX):
            self._runtime.call(point, self._study.runtime_calls.get(point))
        else:
            record_call(self._recorder, point)

    def _branch(self, point: Point) -> None:
        block = point.block
        self._memory.loop_start(point)
        self._memory.loop_guard(point)
        condition = self._paths.condition(block, spelled=True)
        for target in self._paths.successors[block] if condition is not None and self._study.unit.is_fortran else ():
            tests = []
            for test in implied(condition, target.label == point.instruction.labels[0]):
                base = sole_symbol(test.difference) if test and test.relation in ("==", "!=") else None
                if test and base and base.is_pointer and (slot := self._recorder.owner(Pointer(base), point)):
                    tests.append((slot, test.relation == "=="))
            if tests:
                self._tests[block, target] = tuple(tests)

    def _nodes(self) -> tuple[Node, ...]:
        """Blocks that do nothing are left out, and the edges into them go where they lead."""
        successors, position = self._paths.successors, self._paths.position
        steps: dict[Block, list[Step]] = {}
        tested = {slot for tests in self._tests.values() for slot, _ in tests}
        for point in sorted(self._recorder.steps, key=lambda point: point.index):
            is_sure = self._paths.guard(point.block).tests is not None
            # An argument's use matters only if a caller can tell that it happens, or this function that it is absent.
            kept = (
                step
                for step in self._recorder.steps[point]
                if is_sure or step.action != "use" or not step.slot or step.slot.path or step.slot in tested
            )
            steps.setdefault(point.block, []).extend(kept)
        testing, loops = {block for block, _ in self._tests}, self._trace.body.flow.loops
        leads_to: dict[Block, list[Block]] = {}
        for block in reversed(successors):
            targets = list(
                dict.fromkeys(each for target in successors[block] for each in leads_to.get(target, [target]))
            )
            is_needed = steps.get(block) or block in testing or block in loops or position[block] == 0
            if not is_needed and successors[block] and len(targets) <= _MOST_TARGETS:
                leads_to[block] = targets
        numbers = {block: at for at, block in enumerate(each for each in successors if each not in leads_to)}

        def reached(target: Block) -> list[Block]:
            return [each for first in leads_to.get(target, [target]) for each in leads_to.get(first, [first])]

        return tuple(
            self._node(
                block,
                tuple(steps.get(block, ())),
                [
                    Edge(numbers[each], self._tests.get((block, target), ()))
                    for target in successors[block]
                    for each in reached(target)
                    if each in numbers
                ],
                numbers,
            )
            for block in numbers
        )

    def _node(self, block: Block, steps: tuple[Step, ...], edges: list[Edge], numbers: dict[Block, int]) -> Node:
        guard, end = self._paths.guard(block), block.terminator
        conditions: tuple[Condition, ...] | None = None
        if steps and guard.tests is not None:
            sums = [(test.relation, self._recorder.atoms.linear(test.difference)) for test in guard.tests]
            found = [Condition(relation, each) for relation, each in sums if each and each.is_of_arguments]
            conditions = tuple(found) if len(found) == len(sums) else None
        loop = self._trace.body.flow.loops.get(block)
        count = self._study.trips.count(loop) if loop else None
        repeats = (
            sorted(numbers[each] for each in loop.blocks if each in numbers)
            if loop and isinstance(count, int) and count > 1
            else ()
        )
        if len({edge.target for edge in edges}) == 1 < len(self._paths.successors[block]):
            edges = [Edge(edges[0].target)]  # The test decides nothing that matters here.
        has_tests = end is not None and any(edge.tests for edge in edges)
        return Node(
            self._paths.position[block],
            steps,
            tuple(dict.fromkeys(edges)),
            end is not None and end.opcode == "ret",
            *guard[:3],
            conditions,
            tuple(repeats),
            (end.line, self._study.unit.info.location(end.dbg)) if end and has_tests else None,
        )


def _given(step: Step) -> Iterator[tuple[str, int]]:
    """The roots and offsets that the step may give memory to."""
    if step.action in ("allocate", "copy", "move") and step.slot and len(step.slot.path) == 1:
        yield step.slot.root, step.slot.path[0]
    whole = [step.slot] if step.action == "forget" else []
    whole += (each for argument in step.arguments for each in (argument.address, *(it.address for it in argument.held)))
    yield from ((slot.root, ANYWHERE) for slot in whole if slot and len(slot.path) == 1)
    if step.other and not step.other.path:
        yield step.other.root, ANYWHERE


def variables_of(analyzer: Analyzer) -> dict[str, Variable]:
    """The module's own variables that hold descriptors. One that another's initial value points to has no nulls."""
    unit, found, targets = analyzer.unit, {}, set[str]()
    for entity in unit.module.entities(EntityKind.GLOBAL) if unit.is_fortran else ():
        variable = unit.module.global_variable(entity.name) if _VARIABLE.fullmatch(entity.name) else None
        text = unit.module.buffer.data[entity.start : entity.end] if variable else b""
        if variable is None or b"i8, i8, i8, i8" not in text or variable.is_constant or variable.initializer is None:
            continue
        targets.update(name.decode() for name in _MENTION.findall(text)[1:])
        declared = next((each for each, _ in unit.info.global_variables(variable)), None)
        nulls = tuple(_nulls(unit, variable.initializer, variable.type, 0))
        found[variable.name] = Variable(
            declared.name if declared else None,
            nulls,
            layout_of(variable.type, unit.module) is not None,
            declared.declaration if declared else None,
        )
    return {name: variable for name, variable in found.items() if variable.nulls and name not in targets}


def _nulls(unit: Unit, value: Value, type: Type, start: int) -> Iterator[int]:
    if not isinstance(value, Aggregate):
        return
    if layout_of(type, unit.module):
        yield from [start] * (value.elements[0] is Special.NULL)
    else:
        for offset, element, inner in zip(unit.layout.offsets(type) or (), value.elements, value.types, strict=False):
            yield from _nulls(unit, element, inner, start + offset)
