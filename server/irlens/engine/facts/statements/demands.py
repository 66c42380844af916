"""Adds the assignments that a function's effects and tests rely on, and no others.

A statement that reads a variable in a register needs the debug records that reach it. One that reads a value by its
name in the IR needs that value's definition. Each of those may need more.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.numbers import whole_or_fragment
from irlens.engine.expressions.tree import Constant, Expr, IrName, Name, Origin, added
from irlens.engine.facts.statements.counters import Counted
from irlens.engine.facts.statements.effects import assignment
from irlens.engine.facts.statements.model import Statement
from irlens.engine.facts.statements.operands import computed, operand
from irlens.engine.facts.statements.speaker import LAST, Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.ir.blocks import Block
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction
from irlens.pausing import give_way

_END = 1 << 60  # a line after all of a block's

Edge = tuple[Block, Block]


class _Need(NamedTuple):
    """A variable is to have this value just before a line of a block."""

    binding: Binding
    block: Block
    line: float


class Demands:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._trace, self._registers = terms.trace, terms.registers
        self.in_block: dict[Block, list[tuple[float, Statement]]] = defaultdict(list)  # each by its line
        self.on_edge: dict[Edge, dict[object, Statement]] = defaultdict(dict)  # all at once
        self.results: dict[str, Statement] = {}  # the effects that give a value
        self.hidden: dict[str, list[tuple[Block, float, Statement]]] = defaultdict(list)  # writes to each temporary
        self.used: set[str] = set()
        self._pending: list[Statement] = []
        self._definitions: dict[str, list[Statement]] = {}
        self._seen: set[object] = set()

    def add(self, block: Block, line: float, statement: Statement) -> Statement:
        self.in_block[block].append((line, statement))
        return self.want(statement)

    def want(self, statement: Statement) -> Statement:
        self._pending.append(statement)
        return statement

    def settle(self) -> None:
        while self._pending:
            give_way()
            statement = self._pending.pop()
            for tree, point in statement.reads:
                for node in tree.walk():
                    if isinstance(node, IrName):
                        statement.needs += self._defined(node.text)
                    elif isinstance(node, Name) and node.variable in self._registers.keys:
                        self._variable(node, tree, point)

    def _variable(self, name: Name, tree: Expr, point: Point) -> None:
        if any(self._terms.counter_variables.get(each) is name.variable for each in self._terms.around(point.block)):
            return
        if left := self._terms.stepped.get(point):
            heads = (self._terms.held_phis.get(phi) for phi in left.loop.header.instructions)
            for head in (each for each in heads if each and each.variable is name.variable):
                self._reach(list(self._cross(head, left.tester, left.loop.header, self._registers.phis[head])))
        held = [binding for key in self._registers.keys[name.variable] if (binding := point.bindings.get(key))]
        if any(binding.size is not None for binding in held):
            parts = set(tree.walk())
            held = [each for each in held if self._target(self._terms.at(point), each) in parts] or held
        self._reach([_Need(binding, point.block, self._registers.line_at(point)) for binding in held])

    def _reach(self, pending: list[_Need]) -> None:
        """Goes back from each place to the assignments of its variable that may be the last."""
        while pending:
            binding, block, line = pending.pop()
            key = binding.key
            if any(each.binding and each.binding.key == key for each in self._terms.around(block)):
                continue
            earlier = [
                each for each in self._registers.in_block[block].get(key, ()) if self._registers.line_of(each) < line
            ]
            last = next((each for each in reversed(earlier) if not self._restates(each)), None)
            if last and last not in self._registers.phis:
                self.record(last)
            elif (key, block) not in self._seen:
                self._seen.add((key, block))
                for source in filter(self._terms.flow.is_reachable, block.predecessors):
                    pending += self._cross(last or binding, source, block, self._registers.phis[last] if last else None)

    def _restates(self, binding: Binding) -> bool:
        if binding in self._registers.phis:
            return False
        before = self._registers.before(binding).bindings.get(binding.key)
        return before is not None and before.value == binding.value

    def _cross(self, binding: Binding, source: Block, target: Block, phi: Instruction | None) -> Iterator[_Need]:
        """Assigns on an edge, unless the variable has the right value already: then the search goes on before it."""
        terms, key, end = self._terms, binding.key, self._registers.at_end(source)
        real = end.bindings.get(key) if end else None
        position = phi.labels.index(source.label) if phi and source.label in phi.labels else None
        if position is None and (phi or real is None):  # only an edge that is never taken brings no value
            return
        wanted = self._registers.taken(binding, source) if phi else binding.value
        left, held = terms.left_by(source, target), real.value if real else None
        counter = next((each for each in terms.around(source) if each.binding and each.binding.key == key), None)
        head = (
            next(iter(self._registers.in_block[left.loop.header].get(key, ())), None)
            if left and left.tests_last
            else None
        )
        if counter and counter.binding:
            held = (numeric(counter.binding.value) or 0) + counter.step * (counter is left and left.tests_last)
        elif left and head and (stepped := self._registers.phis.get(head)):
            held = self._registers.taken(head, source)
            if held == wanted:
                yield from self._cross(head, source, left.loop.header, stepped)
                return
        if held == wanted and held is not None:
            yield _Need(real or binding, source, _END)
        elif (speaker := terms.on_edge(source, target)) and key not in self.on_edge[source, target]:
            if phi and position is not None:
                value = operand(speaker, phi.operands[position], phi.types[position], _type_of(binding))
                value = added((1, value), (1, Constant(step))) if (step := self._registers.distance(binding)) else value
            else:
                value = _recorded(speaker, binding)
            self._copy(speaker, (source, target), key, self._target(speaker, binding), value, phi)

    def _copy(
        self, speaker: Speaker, edge: Edge, key: object, target: Expr, value: Expr, phi: Instruction | None
    ) -> Statement:
        statement = assignment(speaker, target, value, reads_target=False)
        position = phi.labels.index(edge[0].label) if phi else 0
        made = self._made(phi.operands[position]) if phi else None
        statement.instructions = [each for each in (made, phi) if each] or statement.instructions
        self.on_edge[edge][key] = self.want(statement)
        return statement

    def _made(self, value: object) -> Instruction | None:
        """The instruction whose source line an assignment of this value has, unless that is some other statement."""
        made = self._trace.body.definitions.get(value) if isinstance(value, str) else None
        return made if made and made.opcode not in ("phi", "alloca") else None

    def record(self, binding: Binding) -> None:
        block, variable = self._registers.block_of(binding), binding.variable
        if binding in self._seen or block is None or variable is None:
            return
        self._seen.add(binding)
        operands = binding.record.operands
        is_plain = binding in self._trace.variables.by_operand.get(str(operands[0]), ())
        passed = self._terms.parameter_names.get(str(operands[0])) if is_plain else None
        is_own = passed == variable.name or (passed is not None and binding.size is not None)
        if variable.argument and binding.frame is None and is_own and binding is self._registers.first(binding.key):
            return  # the caller gave it this value
        speaker = self._terms.at(self._registers.before(binding))
        statement = assignment(speaker, self._target(speaker, binding), _recorded(speaker, binding), reads_target=False)
        made = self._made(operands[0])
        statement.instructions[:0] = [made] if made and self._trace.points[made].block is block else []
        self.add(block, self._registers.line_of(binding), statement)

    def _target(self, speaker: Speaker, binding: Binding) -> Expr:
        assert binding.variable is not None
        return speaker.as_held(
            whole_or_fragment(speaker, binding, binding.variable) or speaker.variable(binding.variable)
        )

    def _defined(self, name: str) -> list[Statement]:
        if name not in self._definitions:
            self.used.add(name)
            self._definitions[name] = found = list(self._define(name))
            for statement in found:
                statement.is_definition = True
        return self._definitions[name]

    def _define(self, name: str) -> Iterator[Statement]:
        made = self._trace.body.definitions.get(name.removesuffix(LAST))
        point = self._trace.points.get(made) if made else None
        yield from (self.add(*each) for each in self.hidden.pop(name, ()))
        if name in self.results:
            yield self.results[name]
        elif made is None or point is None:
            yield from self._parameter(name)
        elif made.opcode == "phi":
            yield from self._phi(name, made, point)
        elif made.opcode != "alloca" and name not in self._terms.aliases:
            speaker = self._terms.at(point)
            value = computed(speaker, made)
            is_base = made.opcode == "load" and isinstance(made.type, PointerType) and isinstance(value, IrName)
            if is_base and not speaker.conventions.has_addresses:  # a temporary array goes by its descriptor's name
                self._terms.aliases[name] = value
            else:
                yield self.add(point.block, made.line, assignment(speaker, IrName(name), value, reads_target=False))

    def _parameter(self, name: str) -> Iterator[Statement]:
        """Its variable has been given another value."""
        if self._trace.sequence and (own := self._terms.parameter_names.get(name, name)) != name:
            if self._is_never_set(name, own):
                self._terms.aliases[name] = Name(own, Origin.DEBUG_INFO)
                return
            speaker = self._terms.at(self._trace.sequence[0])
            statement = assignment(speaker, IrName(name), Name(own, Origin.DEBUG_INFO), reads_target=False)
            statement.instructions = []
            yield self.add(self._trace.sequence[0].block, -1, statement)

    def _is_never_set(self, name: str, parameter: str) -> bool:
        variable = next((each for each in self._terms.parameters.values() if each.name == parameter), None)
        bindings = self._trace.variables.by_number.get(variable.number, []) if variable else []
        plain = self._trace.variables.by_operand.get(name, ())
        return variable is not None and all(each in plain for each in bindings)

    def _is_head_used_after(self, loop: Counted) -> bool:
        made = (each.result or "" for block in (loop.loop.header, loop.tester) for each in block.instructions)
        users = (user for name in made for user in self._trace.users.get(name, ()))
        return any(self._trace.points[user].block not in loop.loop.blocks for user in users)

    def _phi(self, name: str, phi: Instruction, point: Point) -> Iterator[Statement]:
        block, terms = point.block, self._terms
        loop = terms.counted.get(terms.flow.loops[block]) if block in terms.flow.loops else None
        is_counter, held = loop is not None and loop.instruction is phi, terms.held_phis.get(phi)
        if is_counter and loop and terms.counter_names.get(loop.phi) == IrName(name):
            return
        if is_counter or held or name.endswith(LAST):
            speaker = terms.at(replace(point, bindings=point.bindings.set(held.key, held)) if held else point)
            if is_counter and loop:
                value = terms.counter_names[loop.phi]
            else:
                value = self._target(speaker, held) if held else IrName(phi.result or "")
                if held and (distance := self._registers.distance(held)):
                    value = added((1, value), (-1, Constant(distance)))
            yield self.add(block, -1, assignment(speaker, IrName(name), value, reads_target=False))
            if loop and not loop.tests_last and self._is_head_used_after(loop):
                # The test that ends a `for` comes before its body, which has the assignment above.
                yield self._copy(speaker, (loop.tester, loop.after), name, IrName(name), value, None)
            return
        for incoming, label in zip(phi.operands, phi.labels, strict=True):
            source = self._trace.body.by_label.get(label)
            if source is None or not terms.flow.is_reachable(source) or name in self.on_edge[source, block]:
                continue
            if leaving := terms.on_edge(source, block):
                yield self._copy(
                    leaving, (source, block), name, IrName(name), operand(leaving, incoming, phi.type), phi
                )


def _type_of(binding: Binding) -> SourceType | None:
    return binding.variable.type if binding.variable and binding.size is None else None


def _recorded(speaker: Speaker, binding: Binding) -> Expr:
    """The value that a debug record gives its variable."""
    record = binding.record
    if binding.value == speaker.terms.trace.spelled(record, 0):
        return operand(speaker, record.operands[0], record.types[0], _type_of(binding))
    return speaker.afresh().value(binding.value)
