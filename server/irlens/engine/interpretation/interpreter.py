"""Walks a function once, in reverse postorder, and carries the state from block to block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from irlens.engine.interpretation.equalities import equalities_in
from irlens.engine.interpretation.escapes import Escapes
from irlens.engine.interpretation.false_records import is_callees_dummy, sunk_into
from irlens.engine.interpretation.inductions import adds_to_counter
from irlens.engine.interpretation.machine import Machine
from irlens.engine.interpretation.merged_variables import with_phi
from irlens.engine.interpretation.spills import spilled_values
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.interpretation.variables import Binding, join_bindings
from irlens.engine.unit import Unit
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract, Slice, join, unknown
from irlens.engine.values.memory import Memory
from irlens.engine.values.persistent import Merger, PersistentMap
from irlens.engine.values.reading import Pair, is_scalar, symbol_of, value_of
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop
from irlens.ir.module import Function
from irlens.ir.types import IntType
from irlens.ir.values import Instruction
from irlens.pausing import give_way

MOST_INSTRUCTIONS = 500_000
_MOST_NULL_TESTS = 16
_MOST_SEEDED = 16
_MOST_COPIES = 8  # of one source loop
_NARROWEST_TWIN = 32
_NO_EQUALITIES: dict[Symbol, int] = {}
_PROGRAMS = ("@main", "@_QQmain")


@dataclass(slots=True)
class _State:
    memory: Memory
    bindings: PersistentMap[Binding]
    nulls: dict[Symbol, bool]
    is_live: bool


def interpret(unit: Unit, function: Function, seed: Callable[[Machine], None] | None = None) -> Trace:
    """`seed` sets what is known on entry, once the parameters have their symbols."""
    return _Interpreter(unit, function).run(seed)


class _Interpreter:
    def __init__(self, unit: Unit, function: Function) -> None:
        self._unit = unit
        self._function = function
        self._body = function.body
        self._flow = self._body.flow
        self._blocks = self._flow.order + [block for block in self._body.blocks if not self._flow.is_reachable(block)]
        self._escapes = Escapes(unit, function, self._blocks)
        self._machine = Machine(unit, function, self._escapes)
        self._trace = self._machine.trace
        self._is_rust = unit.info.language == "rust"
        self._bindings, self._objects = Merger(join_bindings), Merger(join)
        self._edges: dict[tuple[Block, Block], _State] = {}
        self._sunk: list[tuple[Block, int, Binding | None]] = []  # a successor, and what a key holds on the other edges
        self._loop_phis: list[tuple[Instruction, Symbol]] = []
        self._twins: dict[object, Pair] = {}  # the optimiser gives a phi of `n` and one of `sext n` in one block
        self._early: dict[int, Instruction] = {}  # by key, the records that wait for their operands

    def run(self, seed: Callable[[Machine], None] | None) -> Trace:
        self._enter()
        if seed:
            seed(self._machine)
        entry = _State(self._machine.memory, PersistentMap(), {}, True)
        for block in self._blocks:
            if len(self._trace.sequence) > MOST_INSTRUCTIONS:
                self._trace.truncated = f"analysis stops after {MOST_INSTRUCTIONS:,} instructions of a function"
                break
            self._leave(block, self._run_block(block, entry if block is self._blocks[0] else self._arrive(block)))
        for phi, symbol in self._loop_phis:
            for position in range(len(phi.operands)):
                self._trace.reader.note_merge(self._trace.value(phi, position), symbol)
        self._trace.last_symbol = self._trace.reader.symbol(Kind.OPAQUE).id
        return self._trace

    def _enter(self) -> None:
        machine = self._machine
        for parameter in self._function.parameters:
            if not is_scalar(parameter.type):
                machine.operands.values[parameter.name] = Slice(unknown())
                continue
            symbol = machine.reader.symbol(Kind.PARAMETER, None, parameter.name)
            machine.operands.values[parameter.name] = value_of(symbol, parameter.type)
            if symbol.is_pointer and ("noalias" in parameter.attributes or "byval" in parameter.attributes):
                machine.add_object(symbol, unknown())
        if self._function.name in _PROGRAMS and not self._unit.module.global_variable("@llvm.global_ctors"):
            self._seed_globals()

    def _seed_globals(self) -> None:
        machine = self._machine
        used = (
            machine.operands.value(*typed)
            for instruction in self._body.instructions
            for typed in zip(instruction.operands, instruction.types, strict=False)
            if isinstance(typed[0], Instruction) or (isinstance(typed[0], str) and typed[0][0] == "@")
        )
        bases = dict.fromkeys(value.base for value in used if isinstance(value, Pointer) and value.base.is_distinct)
        variables = ((base, self._unit.module.global_variable(base.name or "")) for base in bases)
        for base in [base for base, variable in variables if variable and not variable.is_constant][:_MOST_SEEDED]:
            if contents := machine.operands.initial(base):
                machine.memory = machine.memory.with_object(base, contents)

    def _incoming(self, block: Block) -> dict[Block, _State]:
        """The edges taken so far, without those that are never taken unless all are."""
        known = {source: state for source in block.predecessors if (state := self._edges.get((source, block)))}
        return {source: state for source, state in known.items() if state.is_live} or known

    def _arrive(self, block: Block) -> _State:
        if len(block.predecessors) == 1 and (only := self._edges.get((block.predecessors[0], block))):
            return only
        states = list(self._incoming(block).values())
        if not states:
            return _State(Memory(PersistentMap(), {}, {}), PersistentMap(), {}, False)
        state = states[0]
        if len(states) > 1:
            nulls = {key: null for key, null in state.nulls.items() if all(s.nulls.get(key) is null for s in states)}
            bindings = self._bindings.merge([each.bindings for each in states])
            state = _State(
                Memory.merge([each.memory for each in states], self._objects), bindings, nulls, state.is_live
            )
        if loop := self._flow.loops.get(block):
            return self._enter_loop(loop, state)
        if self._is_reentered(block):
            return _State(Memory(PersistentMap(), {}, {}), self._only_fixed(state.bindings), {}, True)
        return state

    def _is_reentered(self, block: Block) -> bool:
        """By an edge from a block that has not run yet."""
        for source in block.predecessors:
            if (source, block) not in self._edges and self._flow.is_reachable(source):
                return True
        return False

    def _only_fixed(self, bindings: PersistentMap[Binding]) -> PersistentMap[Binding]:
        for key, binding in list(bindings.items()):
            if binding.record.opcode != "dbg_declare" and self._record_counts[key] > 1:
                bindings = bindings.set(key, None)
        return bindings

    @cached_property
    def _record_counts(self) -> Counter[int]:
        """How many records of the function set each key."""
        records = [each for each in self._body.instructions if each.debug and each.opcode != "dbg_label"]
        keys = self._trace.variables.keys_changed_by
        for record in records:  # A fragment is seen to overlap only those that have been asked about.
            keys(record)
        return Counter(key for record in records for key in keys(record))

    def _enter_loop(self, loop: Loop, state: _State) -> _State:
        """Whatever the loop may write is unknown at its header, so its body is interpreted only once."""
        writes, memory, bindings = self._escapes.writes_in(loop), state.memory, state.bindings
        if writes.shared:
            memory = memory.forgotten_shared(keep_descriptors=not writes.shared_descriptors)
            memory = self._machine.without_targets(memory) if writes.shared_descriptors else memory
        for name, descriptors in writes.objects.items():
            if symbol := self._machine.objects.get(name):
                memory = memory.forgotten(symbol, keep_descriptors=not descriptors)
        variables = self._trace.variables
        for record in writes.records or self._records_of_copies(loop):
            for key in variables.keys_changed_by(record):
                if (old := bindings.get(key)) and not _restates(record, old.record):
                    bindings = bindings.set(key, None)
        return _State(memory, bindings, state.nulls, state.is_live)

    def _records_of_copies(self, loop: Loop) -> list[Instruction]:
        """A vector body has no records, but changes the variables that the scalar copy of its loop does."""
        copies = self._loops_by_location.get(self._location(loop), ())[:_MOST_COPIES]
        return [record for copy in copies for record in self._escapes.writes_in(copy).records]

    @cached_property
    def _loops_by_location(self) -> dict[object, list[Loop]]:
        found: dict[object, list[Loop]] = {}
        for loop in self._flow.loops.values():
            if location := self._location(loop):
                found.setdefault(location, []).append(loop)
        return found

    def _location(self, loop: Loop) -> object:
        """Of an innermost loop that the optimiser has marked."""
        branch = loop.latches[0].terminator
        is_marked = branch is not None and "llvm.loop" in (branch.attachments or ()) and not loop.children
        at = self._unit.info.position(branch.dbg) if branch and is_marked else None
        return (loop.parent, at.line, at.column, at.inlined_at) if at and at.line else None

    def _run_block(self, block: Block, state: _State) -> _State:
        machine, trace, bindings = self._machine, self._trace, state.bindings
        reader, sequence, points = machine.reader, trace.sequence, trace.points
        machine.memory = state.memory
        nulls, is_live = state.nulls, state.is_live
        equalities = equalities_in(trace, block) if self._unit.is_fortran else _NO_EQUALITIES
        paths: dict[str, PersistentMap[Binding]] | None = None
        self._sunk.clear()
        self._early.clear()
        self._twins.clear()
        for instruction in block.instructions:
            if instruction.debug:
                reader.result = None
                bindings = self._bind(instruction, bindings, block)
                for record in spilled_values(self._unit, trace, instruction) if self._is_rust else ():
                    bindings = self._bind(record, bindings, block)
                continue
            if not len(sequence) & 31:
                give_way()
            memory = machine.memory
            point = Point(instruction, block, len(sequence), memory, memory, bindings, nulls, is_live, equalities)
            reader.point = points[instruction] = point
            reader.result = instruction.result
            sequence.append(point)
            if instruction.opcode == "phi" and instruction.result:
                if paths is None:
                    labels, is_reentered = {each.label for each in self._incoming(block)}, self._is_reentered(block)
                    edges = ((source, self._edges.get((source, block))) for source in block.predecessors)
                    paths = {source.label: edge.bindings for source, edge in edges if edge}
                machine.define(instruction, self._phi(point, labels, is_reentered))
                bindings = with_phi(trace, point, bindings, paths)
            else:
                machine.execute(point)
                point.after = machine.memory
                if self._early and instruction.result:
                    reader.result = None
                    bindings = self._bind_early(instruction.result, bindings, block)
        return _State(machine.memory, bindings, state.nulls, state.is_live)

    def _bind_early(self, result: str, bindings: PersistentMap[Binding], block: Block) -> PersistentMap[Binding]:
        """The vectoriser moves instructions below their records, which hold once the values are there."""
        for record in list(self._early.values()):
            if result in record.operands:
                bindings = self._bind(record, bindings, block)
        return bindings

    def _is_early(self, record: Instruction) -> bool:
        for operand in record.operands:
            if (
                type(operand) is str
                and operand not in self._machine.operands.values
                and operand in self._body.definitions
            ):
                return True
        return False

    def _bind(self, record: Instruction, bindings: PersistentMap[Binding], block: Block) -> PersistentMap[Binding]:
        assert record.debug is not None
        if record.opcode == "dbg_label":
            return bindings
        if (is_early := record.opcode == "dbg_value" and self._is_early(record)) or self._early:
            key = self._trace.variables.keys_changed_by(record)[0]
            self._early.pop(key, None)
            if is_early:
                self._early[key] = record
                return self._trace.variables.bind(record, (), 0, self._operate, bindings)
        operands, index = self._machine.operands, len(self._trace.sequence)
        locations = list(map(operands.spelled, record.operands, record.types))
        at = locations[0] if locations else None
        is_declared = self._unit.is_fortran and record.opcode == "dbg_declare"
        if is_declared and isinstance(at, Pointer) and is_callees_dummy(self._unit, self._trace, record, at, block):
            at.base.is_temporary |= at.base.kind is Kind.STACK and at.base not in self._trace.variables.homes
            return bindings
        if record.debug.expression and (successor := sunk_into(block, record)):
            key = self._trace.variables.keys_changed_by(record)[0]
            self._sunk.append((successor, key, bindings.get(key)))
        if isinstance(address := record.debug.address, str) and address in operands.values:
            self._trace.variables.assign_home(record, operands.values[address], index, self._operate)
        operate = self._operate
        match record.debug.expression:  # A record keeps no trace of `disjoint`.
            case ("DW_OP_constu", int(bits), "DW_OP_or", "DW_OP_stack_value") if record.operands:
                operate = self._add if adds_to_counter(self._body, record.operands[0], bits) else operate
        return self._trace.variables.bind(record, locations, index, operate, bindings)

    def _add(self, opcode: str, left: Abstract, right: Abstract) -> Abstract:
        return self._operate("add", left, right)

    def _operate(self, opcode: str, left: Abstract, right: Abstract) -> Abstract:
        return arithmetic.binary(self._machine.reader, opcode, left, right, 64, ())

    def _phi(self, point: Point, labels: set[str], is_reentered: bool) -> Pair | None:
        phi, machine = point.instruction, self._machine
        positions = [position for position, label in enumerate(phi.labels) if label in labels]
        pairs = [machine.operands.pair(phi, position) for position in positions]
        if not pairs:
            return None
        if is_reentered:
            if not is_scalar(phi.type):
                return None
            value = machine.reader.fresh(Kind.LOOP, phi.type, tuple(dict.fromkeys(spelled for _, spelled in pairs)))
            symbol_of(value).choices = tuple(value for value, _ in pairs)
            self._loop_phis.append((phi, symbol_of(value)))
            return value, value
        if not is_scalar(phi.type):
            return _merge_aggregates([value for value, _ in pairs])
        if not isinstance(phi.type, IntType) or phi.type.bits < _NARROWEST_TWIN:
            return machine.reader.merge(pairs, phi.type)
        key = frozenset(zip((phi.labels[position] for position in positions), pairs, strict=True))
        if key not in self._twins:
            self._twins[key] = machine.reader.merge(pairs, phi.type)
        return self._twins[key]

    def _leave(self, block: Block, state: _State) -> None:
        terminator = block.terminator
        taken, test = self._taken(terminator) if terminator else (None, None)
        for target in block.successors:
            edge = state
            if taken is not None and target.label != taken:
                edge = _State(state.memory, state.bindings, state.nulls, False)
            elif test and terminator and len(block.successors) == 2:
                nulls = dict(list(state.nulls.items())[-_MOST_NULL_TESTS:])
                nulls[test[0]] = test[1] == (target.label == terminator.labels[0])
                edge = _State(state.memory, state.bindings, nulls, state.is_live)
            for successor, key, earlier in reversed(self._sunk):
                if target is not successor:
                    edge = _State(edge.memory, edge.bindings.set(key, earlier), edge.nulls, edge.is_live)
            self._edges[block, target] = edge

    def _taken(self, terminator: Instruction) -> tuple[str | None, tuple[Symbol, bool] | None]:
        """The only label that can be reached, if that is known, and the null test that the branch makes."""
        if terminator.opcode not in ("br", "switch") or not terminator.operands or not terminator.labels:
            return None, None
        condition = self._trace.value(terminator, 0)
        if not isinstance(condition, int):
            is_test = terminator.opcode == "br" and self._unit.is_fortran
            return None, arithmetic.null_test(condition) if is_test else None
        if terminator.opcode == "br":
            return terminator.labels[0 if condition else -1], None
        cases = (case for case in range(1, len(terminator.labels)) if self._trace.value(terminator, case) == condition)
        return terminator.labels[next(cases, 0)], None


def _restates(record: Instruction, earlier: Instruction) -> bool:
    assert record.debug is not None and earlier.debug is not None
    return record.operands == earlier.operands and record.debug.expression == earlier.debug.expression


def _merge_aggregates(values: list[Abstract]) -> Pair | None:
    slices = [value for value in values if isinstance(value, Slice)]
    if len(slices) < len(values) or any(each.start != slices[0].start for each in slices):
        return None
    merged = slices[0] if len(set(slices)) == 1 else Slice(join([each.contents for each in slices]), slices[0].start)
    return merged, merged
