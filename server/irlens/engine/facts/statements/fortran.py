"""Folds flang's descriptor plumbing and runtime calls into the Fortran statements that they carry out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from irlens.engine.expressions.tree import UNKNOWN_PART, Call, Constant, Expr, Index, IrName, Origin, Range
from irlens.engine.facts.allocations.allocate import receiving_descriptor
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.descriptors.sections import section_of
from irlens.engine.facts.statements.code import Part, listed
from irlens.engine.facts.statements.effects import assignment, call_arguments, call_fact, call_statement, effect, said
from irlens.engine.facts.statements.fortran_io import Transfers, status_of
from irlens.engine.facts.statements.model import Statement
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import layout_for
from irlens.fortran.runtime import PREFIX, Action, RuntimeCall, runtime_call
from irlens.ir.blocks import Block
from irlens.ir.types import I1, I32, I64, PointerType
from irlens.ir.values import Instruction, Special

_PREPARATIONS = (
    Action.SET_BOUNDS,
    Action.APPLY_MOLD,
    Action.INIT_INTRINSIC,
    Action.INIT_CHARACTER,
    Action.INIT_DERIVED,
)
_ASSOCIATIONS = (Action.ASSOCIATE, Action.ASSOCIATE_LOWER_BOUNDS, Action.ASSOCIATE_REMAPPING, Action.ASSOCIATE_SCALAR)
_TYPE_SUFFIX = re.compile(r"(?:(?:Integer|Unsigned|Real|Complex|Logical|Character)\d*)+$|Dim$|Vector$|_?\d+$")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMES = {"PointerIsAssociated": "associated", "PointerIsAssociatedWith": "associated", "Lbound": "lbound"}


class FortranStatements:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._trace = terms.trace
        self._transfers = Transfers(terms)
        self._allocations: dict[object, Statement] = {}  # by the address that they give

    def of_block(self, block: Block, effects: list[Instruction]) -> Iterator[tuple[Instruction, Statement]]:
        """Each statement with the instruction that it stands at."""
        written = {each: found for each in effects if (found := self._written_descriptor(self._trace.points[each]))}
        lasts = self._runs(effects, written)
        folded: list[Instruction] = []
        freed: dict[Instruction, list[tuple[Instruction, Statement]]] = defaultdict(list)
        before: Statement | None = None
        for instruction in effects:
            if instruction in written and instruction not in lasts:
                continue
            speaker = self._terms.at(self._trace.points[instruction])
            if instruction in written:
                statement = self._description(speaker, written[instruction], lasts[instruction], before)
                folded += lasts[instruction] if statement else []
            elif self._transfers.is_part(instruction):
                statement = self._transfers.statement(instruction)
            else:
                statement = self._call(speaker, instruction) if instruction.call else None
                statement = statement or (None if self._is_preparation(instruction) else effect(speaker, instruction))
                folded += [] if statement else [instruction]
            if statement:
                statement.instructions += [each for each in folded if each is not instruction]
                folded, before = [], statement
                if direct_callee(instruction) == "@free" and (end := self._transfers.open_until(instruction, block)):
                    freed[end].append((end, statement))  # an item's temporary outlives the statement that writes it
                else:
                    yield instruction, statement
            yield from freed.pop(instruction, ())

    def _written_descriptor(self, point: Point) -> Found | None:
        instruction, resolver = point.instruction, self._terms.questions.resolver
        if instruction.opcode == "store":
            return next(descriptors.touched(resolver, point, place_of_access(resolver, point)[0]), None)
        if not instruction.call or not self._moves_bytes(instruction) or len(instruction.operands) < 3:
            return None
        found, size = find_in_memory(resolver, point, 0, point.after), self._trace.value(instruction, 2)
        room = layout_for(found.rank, True, self._terms.unit.module).size if found and found.rank is not None else None
        is_larger = (
            found and room and isinstance(size, int) and isinstance(found.offset, int) and found.offset + size > room
        )
        return None if is_larger else found

    def _runs(
        self, effects: list[Instruction], written: dict[Instruction, Found]
    ) -> dict[Instruction, list[Instruction]]:
        """The writes that fill one descriptor, by the last of them. Another effect on it ends a run."""
        runs: dict[Instruction, list[Instruction]] = {}
        open_runs: dict[object, list[Instruction]] = {}
        for instruction in effects:
            if found := written.get(instruction):
                run = open_runs.setdefault(found.address, [])
                runs.pop(run[-1], None) if run else None
                run.append(instruction)
                runs[instruction] = run
            elif instruction.call and not self._moves_bytes(instruction):
                open_runs.clear()
        return runs

    def _description(
        self, speaker: Speaker, found: Found, run: list[Instruction], before: Statement | None
    ) -> Statement | None:
        """What a descriptor that has just been filled says. None where that is the rest of another statement."""
        base, address = found.cells.base[0], found.address
        owner = self._allocations.get(base)
        is_freed = is_null(base) and before and before.kind == "allocation" and self._same_line(before, run[-1])
        if owner or is_freed:
            (owner or before).instructions += run  # type: ignore[union-attr]
            if is_freed or self._same_line(owner, run[-1]):  # type: ignore[arg-type]
                return None
        is_temporary = address is not None and address.base.is_temporary
        if address and address.base.kind is Kind.STACK and is_null(base) and self._is_first_write(run[0], address):
            return None  # a local starts out unallocated
        slot = IrName(address.base.name or "?") if address and is_temporary and not address.offset else None
        name = slot or (speaker.place(found.place) if found.place else IrName(found.operand))
        if is_null(base):
            return said(speaker, "assignment", "nullify(", name, ")", target=name)
        section = section_of(speaker, found.cells, found.rank)
        spelled = found.cells.base[1]
        target = section.expr if section else speaker.value(spelled) if spelled is not None else None
        is_result = isinstance(name, IrName) and address is not None and address.base.kind is Kind.PARAMETER
        if target == name or (owner and is_result):
            return None
        if is_temporary and found.rank == 0 and isinstance(name, IrName) and target and target.is_complete:
            self._terms.aliases[name.text] = target
            return None
        if target is None or target.marks & UNKNOWN_PART:
            statement = said(speaker, "other", "describe(", name, ")", target=name)
            statement.comment = "writes to its descriptor"
            return statement
        return said(speaker, "assignment", name, " => ", target, target=name)

    def _moves_bytes(self, call: Instruction) -> bool:
        effects = effects_of(self._terms.unit, call)
        return effects.is_copy or effects.is_fill

    def _same_line(self, statement: Statement, instruction: Instruction) -> bool:
        first, second = (self._terms.unit.info.position(each.dbg) for each in (statement.instructions[0], instruction))
        return first is None or second is None or first.line == second.line or not second.line

    def _is_first_write(self, write: Instruction, address: Pointer) -> bool:
        point = self._trace.points[write]
        contents, _ = point.memory.contents(address)
        return (
            self._terms.flow.loop_of(point.block) is None
            and not isinstance(address.offset, Poly)
            and address.offset not in contents.cells
            and not self._allocations.get(address)
        )

    def _is_preparation(self, instruction: Instruction) -> bool:
        call = runtime_call(direct_callee(instruction), instruction.types) if instruction.call else None
        return call is not None and call.action in _PREPARATIONS

    def _call(self, speaker: Speaker, instruction: Instruction) -> Statement | None:
        symbol = direct_callee(instruction) or ""
        call = runtime_call(symbol, instruction.types)
        if _is_allocate(instruction) or symbol == "@malloc":
            return self._allocate(speaker, instruction, call)
        if symbol == "@free" and instruction.operands:
            return self._deallocate(speaker, instruction)
        if call and call.action in _PREPARATIONS:
            return self._nullify(speaker, instruction) if call.nullifies else None
        if symbol.startswith(PREFIX):
            return self._runtime(speaker, instruction, call, symbol.removeprefix(PREFIX))
        statement = call_statement(speaker, instruction)
        if isinstance(tree := statement.code.parts[0], Call) and statement.kind == "call":
            lengths = 0 if symbol.startswith(("@__", "@llvm.")) else _hidden_lengths(instruction)
            tree = Call(tree.name, tree.arguments[: len(tree.arguments) - lengths], tree.receiver)
            statement.code = statement.code.with_parts(*([tree] if instruction.result else ["call ", tree]))
        return statement

    def _nullify(self, speaker: Speaker, instruction: Instruction) -> Statement | None:
        """The same call starts an `allocate`."""
        point = self._trace.points[instruction]
        later = (each for each in point.block.instructions if each.line > instruction.line and each.call)
        if any(_is_allocate(each) and each.operands[0] == instruction.operands[0] for each in later):
            return None
        return said(speaker, "assignment", "nullify(", _arguments(speaker, instruction)[0], ")")

    def _allocate(self, speaker: Speaker, instruction: Instruction, call: RuntimeCall | None) -> Statement:
        point = self._trace.points[instruction]
        fact = call_fact(speaker)
        first = dict(descriptors.passed(speaker.resolver, point)).get(0)
        self._terms.questions.allocations.describe_call(fact, speaker, point, first)
        allocation = fact.allocation
        result = self._trace.operands.result(instruction)[0] if call is None else None
        received = receiving_descriptor(speaker.resolver, point) if call is None else None
        own = received[0].operand if received and not fact.expr else instruction.result
        name = speaker.tree_of(fact.expr) if fact.expr else IrName(str(instruction.operands[0] if call else own))
        shape = [
            (speaker.tree_of(lower), speaker.tree_of(upper)) for lower, upper in (allocation and allocation.shape) or ()
        ]
        bounds = tuple(upper if speaker.text(lower) == "1" else Range(lower, upper) for lower, upper in shape)
        items: list[Part | tuple[Part, ...]] = [Index(name, bounds, None, Origin.DEBUG_INFO) if bounds else name]
        if call and call.signature == "dd":
            items.append(("source=", _arguments(speaker, instruction)[1]))
        statement = said(speaker, "allocation", "allocate(", *listed(items + _stat(speaker, instruction)), ")")
        statement.allocation = fact
        if isinstance(result, Pointer):
            self._allocations[result], self._terms.arrays[result] = statement, name
            if name != IrName(instruction.result or ""):
                self._terms.aliases[instruction.result or ""] = name
        return statement

    def _deallocate(self, speaker: Speaker, instruction: Instruction) -> Statement:
        name = _arguments(speaker, instruction)[0]
        if isinstance(name, Index) and all(each == Constant(1) for each in name.subscripts):
            name = name.array
        return said(speaker, "allocation", "deallocate(", name, ")")

    def _runtime(self, speaker: Speaker, instruction: Instruction, call: RuntimeCall | None, name: str) -> Statement:
        arguments = _arguments(speaker, instruction)
        action = call.action if call else None
        if action in (Action.DEALLOCATE, Action.DEALLOCATE_POLYMORPHIC):
            return said(
                speaker, "allocation", "deallocate(", *listed([arguments[0], *_stat(speaker, instruction)]), ")"
            )
        if action is Action.MOVE_ALLOC:
            return said(speaker, "call", "call ", Call("move_alloc", (arguments[1], arguments[0])))
        if action in _ASSOCIATIONS:
            return said(speaker, "assignment", arguments[0], " => ", arguments[1])
        if action in (Action.ASSIGN, Action.COPY_IN) or name in ("CopyOutAssign", "ShallowCopyDirect"):
            if instruction.operands[0] is Special.NULL:
                return said(speaker, "allocation", "deallocate(", arguments[1], ")")
            statement = assignment(speaker, arguments[0], arguments[1])
            statement.comment = (
                "copy-in" if action is Action.COPY_IN else "copy-out" if name == "CopyOutAssign" else None
            )
            return statement
        if name.startswith("StopStatement"):
            flags = [each for each, type in zip(instruction.operands, instruction.types, strict=True) if type is I1]
            code: list[Part] = [] if arguments[:1] == [Constant(0)] else [" ", *arguments[:1]]
            return said(speaker, "call", "error stop" if flags and flags[0] else "stop", *code)
        word = _TYPE_SUFFIX.sub("", name.removeprefix("io"))
        word = _NAMES.get(word) or _WORD_START.sub("_", word).lower()
        kept = _without_position(instruction, arguments)
        if action is Action.READ and kept[1:] and kept[-1] == Constant(0):
            kept.pop()  # no `dim=`
        if action is Action.RESULT:
            return assignment(
                speaker,
                kept[0],
                Call(word, tuple(kept[1:])),
            )
        tree = Call(word, tuple(kept))
        return said(speaker, "call", *([tree] if instruction.result else ["call ", tree]))


def _is_allocate(call: Instruction) -> bool:
    found = runtime_call(direct_callee(call), call.types)
    return found is not None and found.action is Action.ALLOCATE


def _arguments(speaker: Speaker, call: Instruction) -> list[Expr]:
    return call_arguments(speaker, call, call_fact(speaker))


def _stat(speaker: Speaker, call: Instruction) -> list[Part | tuple[Part, ...]]:
    """The runtime's first flag says whether the statement has `stat=`."""
    flags = [value for value, type in zip(call.operands, call.types, strict=True) if type is I1]
    return [("stat=", status_of(speaker.terms, call))] if flags and flags[0] and call.result else []


def _hidden_lengths(call: Instruction) -> int:
    """The lengths of character arguments come last, by value. All that Fortran itself passes is an address."""
    count = 0
    while count < len(call.types) and call.types[-1 - count] is I64:
        count += 1
    rest = call.types[: len(call.types) - count]
    return count if count <= len(rest) and all(isinstance(type, PointerType) for type in rest) else 0


def _without_position(call: Instruction, arguments: list[Expr]) -> list[Expr]:
    """Without the source file and line that the runtime puts in its messages, or the optional arguments left out."""
    pairs = zip(call.operands, call.operands[1:], call.types[1:], strict=False)
    files = [
        at
        for at, (file, line, type) in enumerate(pairs)
        if isinstance(file, str) and file.startswith("@_QQcl") and isinstance(line, int) and type is I32
    ]
    left_out = {files[-1], files[-1] + 1} if files else set()
    return [each for at, each in enumerate(arguments) if at not in left_out and call.operands[at] is not Special.NULL]
