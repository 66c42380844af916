"""Folds flang's descriptor plumbing and runtime calls into the Fortran statements that they carry out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from irlens.engine.expressions.tree import (
    NULL_POINTER,
    Call,
    Constant,
    Expr,
    Index,
    IrName,
    Name,
    Origin,
    Range,
)
from irlens.engine.facts.allocations.allocate import receiving_descriptor
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.statements.code import Part, listed
from irlens.engine.facts.statements.effects import assignment, call_arguments, call_fact, call_statement, effect, said
from irlens.engine.facts.statements.fortran_descriptors import DescriptorWrites, Run
from irlens.engine.facts.statements.fortran_io import Transfers, status_of
from irlens.engine.facts.statements.model import Statement
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.unit import direct_callee
from irlens.engine.values.symbols import Pointer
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
_MOST_BETWEEN = 16  # statements between an intrinsic's result and its end
_NAMES = {"PointerIsAssociated": "associated", "PointerIsAssociatedWith": "associated", "Lbound": "lbound"}


class FortranStatements:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._trace = terms.trace
        self._transfers = Transfers(terms)
        self._descriptors = DescriptorWrites(terms)

    def of_block(self, block: Block, effects: list[Instruction]) -> list[tuple[Instruction, Statement]]:
        """Each statement with the instruction that it stands at."""
        placed: list[tuple[Instruction, Statement]] = []
        for instruction, statement in self._statements(block, effects):
            is_freeing = direct_callee(statement.instructions[0]) == "@free"
            if not (is_freeing and _use_result_in_place(statement, placed)):
                placed.append((instruction, statement))
        return placed

    def _statements(self, block: Block, effects: list[Instruction]) -> Iterator[tuple[Instruction, Statement]]:
        runs = self._descriptors.runs(effects)
        prepared: list[Instruction] = []
        freed: dict[Instruction, list[Statement]] = defaultdict(list)
        before: Statement | None = None
        for instruction in effects:
            statement = self._statement(instruction, runs, before)
            if statement:
                statement.instructions += prepared
                prepared, before = [], statement
                if direct_callee(instruction) == "@free" and (end := self._transfers.open_until(instruction, block)):
                    freed[end].append(statement)  # an item's temporary outlives the statement that writes it
                else:
                    yield instruction, statement
            elif self._is_preparation(instruction):
                prepared.append(instruction)
            yield from ((instruction, each) for each in freed.pop(instruction, ()))

    def _statement(
        self, instruction: Instruction, runs: dict[Instruction, Run | None], before: Statement | None
    ) -> Statement | None:
        speaker = self._terms.at(self._trace.points[instruction])
        if instruction in runs:
            run = runs[instruction]
            statement = self._descriptors.statement(speaker, run, before) if run else None
            if run and statement:
                statement.instructions += run.writes[:-1]
            return statement
        if self._transfers.is_part(instruction):
            return self._transfers.statement(instruction)
        if instruction.call:
            return self._call(speaker, instruction)
        return None if instruction in self._terms.status_stores else effect(speaker, instruction)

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
            given = list(tree.arguments[: len(tree.arguments) - lengths])
            while given and given[-1] == NULL_POINTER:  # an optional argument that is left out
                given.pop()
            tree = Call(tree.name, tuple(given), tree.receiver)
            statement.reads[0] = tree, statement.reads[0][1]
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
        if not fact.expr and isinstance(result, Pointer) and speaker.resolver.temporary_root:
            root = speaker.resolver.temporary_root(result.base, None)
            if root and root.name and root.is_named_by_contents:
                name = speaker.as_root(Name(root.name, Origin.USE), root)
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
            self._descriptors.allocations[result], self._terms.arrays[result] = statement, name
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


def _use_result_in_place(freeing: Statement, placed: list[tuple[Instruction, Statement]]) -> bool:
    """`t = trim(s); x = t; deallocate(t)` is `x = trim(s)`."""
    temporary = freeing.code.with_parts(*freeing.code.trees)
    users = [
        entry
        for entry in placed[-_MOST_BETWEEN:]
        if entry[1].code.mentions(temporary) and " => " not in entry[1].code.parts
    ]
    if len(users) != 2:
        return False
    (_, made), (_, user) = users
    call = runtime_call(direct_callee(made.instructions[0]), made.instructions[0].types)
    if made.target != temporary or call is None or call.action is not Action.RESULT or not user.instructions[0].call:
        return False
    user.code = user.code.after(made.code)
    user.instructions += made.instructions + freeing.instructions
    user.reads = [read for read in user.reads if read[0] not in temporary.parts] + made.reads[1:]
    placed.remove(users[0])
    return True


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
