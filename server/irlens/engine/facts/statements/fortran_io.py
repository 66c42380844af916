"""An input or output statement is a run of runtime calls that share a cookie. This puts it together again."""

from __future__ import annotations

import re

from irlens.engine.expressions.tree import Constant, Expr, IrName
from irlens.engine.facts.statements.code import Part, listed
from irlens.engine.facts.statements.effects import call_arguments, call_fact
from irlens.engine.facts.statements.model import Statement
from irlens.engine.facts.statements.operands import accessed
from irlens.engine.facts.statements.terms import Terms
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import direct_callee
from irlens.fortran.runtime import PREFIX
from irlens.ir.blocks import Block
from irlens.ir.values import Instruction, Special

_IO = f"{PREFIX}io"
_TRANSFER = re.compile(r"Begin(External|Internal|InternalArray)?(List|Formatted|Unformatted)(Input|Output)")
_OTHER = re.compile(r"Begin(Open|Close|Flush|Rewind|Backspace|Endfile|Inquire|Wait)(\w*)")
_ITEMS = ("Input", "Output")
_STANDARD_UNITS = {"Input": Constant(5), "Output": Constant(6)}

_Item = Part | tuple[Part, ...]


class Transfers:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._runs: dict[Instruction, list[Instruction]] = {}  # by each of its calls
        self._checks: dict[Instruction, Instruction] = {}  # the branch on a call's success
        for point in terms.trace.sequence:
            begin = point.instruction
            if begin.call and begin.result and (_TRANSFER.fullmatch(_name(begin)) or _OTHER.fullmatch(_name(begin))):
                users = terms.trace.users.get(begin.result, [])
                if all(each.call and _name(each) for each in users):
                    run = [begin, *sorted(users, key=lambda each: terms.trace.points[each].index)]
                    self._runs.update(dict.fromkeys(run, run))
                    self._note_checks(run)

    def _note_checks(self, run: list[Instruction]) -> None:
        """With `iostat=` or `err=`, each call's failure skips the rest. The statement says so by itself."""
        trace = self._terms.trace
        for call in run[1:-1]:
            match trace.users.get(call.result or ""):
                case [Instruction(opcode="br") as branch] if branch.labels[1] == trace.points[run[-1]].block.label:
                    self._checks[call] = branch
                    self._terms.implied_tests.add(branch)

    def is_part(self, instruction: Instruction) -> bool:
        return instruction in self._runs

    def open_until(self, instruction: Instruction, block: Block) -> Instruction | None:
        """The call that ends the statement which an instruction lies within, if that is in its block."""
        later = (each for each in block.instructions if each.line > instruction.line and each in self._runs)
        following = next(later, None)
        run = self._runs[following] if following else []
        return run[-1] if run and following is not run[0] and run[-1] in block.instructions else None

    def statement(self, call: Instruction) -> Statement | None:
        """At the run's end. Where an implied `do` or an error's exit breaks it up, each piece is one that goes on."""
        run = self._runs[call]
        pieces = self._pieces(run)
        piece = next(each for each in pieces if call in each)
        if call is not piece[-1]:
            return None
        reads: list[tuple[Expr, Point]] = []
        keyword, control = self._control(run, piece if len(pieces) > 1 and call is not run[-1] else run, reads)
        items = [self._item(each, reads) for each in piece if _name(each).startswith(_ITEMS)]
        is_end = _name(call) == "EndIoStatement"
        if not items and not is_end and len(pieces) > 1 and not self._is_asked(call):
            return None
        if self._is_asked(call):
            control.append(("iostat=" if is_end else "ok=", status_of(self._terms, call)))
        if keyword == "write" and control[:1] == ["*"] and len(control) == 2:
            parts = ["print ", *listed([control[1], *items])]
        else:
            parts = [f"{keyword}(", *listed(control), ")", *([" ", *listed(items)] if items else [])]
        statement = Statement("call", self._terms.code(*parts), [call, *(run if is_end else piece)[:-1]], reads=reads)
        statement.comment = None if len(pieces) == 1 else "ends the statement" if is_end else "part of one statement"
        return statement

    def _is_asked(self, call: Instruction) -> bool:
        return (
            call not in self._checks
            and not _name(call).startswith("Begin")
            and any(not each.debug for each in self._terms.trace.users.get(call.result or "", ()))
        )

    def _pieces(self, run: list[Instruction]) -> list[list[Instruction]]:
        flow, points = self._terms.flow, self._terms.trace.points
        pieces = [[run[0]]]
        for call in run[1:]:
            previous = pieces[-1][-1]
            here, there = points[call].block, points[previous].block
            always = flow.dominates(here, points[run[-1]].block) and flow.dominates(there, here)
            goes_on = here is there or (always and flow.loop_of(here) is flow.loop_of(there))
            is_checked = previous in self._checks and here.label in self._checks[previous].labels
            is_last = call is run[-1] and there.successors == [here] and len(pieces) == 1
            if (goes_on or is_checked or is_last) and not self._is_asked(previous):
                pieces[-1].append(call)
            else:
                pieces.append([call])
        return pieces

    def _arguments(self, call: Instruction, reads: list[tuple[Expr, Point]], *positions: int) -> list[Expr]:
        speaker = self._terms.at(self._terms.trace.points[call])
        every = call_arguments(speaker, call, call_fact(speaker))
        chosen = [every[at] for at in positions if at < len(every)]
        reads += ((each, speaker.point) for each in chosen if speaker.point)
        return chosen

    def _item(self, call: Instruction, reads: list[tuple[Expr, Point]]) -> _Item:
        if _name(call).startswith("OutputComplex"):
            return ("(", *listed(self._arguments(call, reads, 1, 2)), ")")
        return tuple(self._arguments(call, reads, 1))

    def _control(
        self, run: list[Instruction], said: list[Instruction], reads: list[tuple[Expr, Point]]
    ) -> tuple[str, list[_Item]]:
        begin, name = run[0], _name(run[0])
        control: list[_Item]
        if transfer := _TRANSFER.fullmatch(name):
            where, form, direction = transfer.groups()
            keyword = "read" if direction == "Input" else "write"
            format_at = {"Internal": 2, "InternalArray": 1}.get(where, 0)
            unit_at = 3 if form == "Formatted" and where == "External" else 0
            unit = self._arguments(begin, reads, unit_at)
            control = ["*" if unit == [_STANDARD_UNITS[direction]] else tuple(unit)]
            if form == "Formatted":
                is_array = begin.operands[format_at : format_at + 1] == (Special.NULL,)
                control += self._arguments(begin, reads, format_at + 2 * is_array)
            control += ["*"] * (form == "List")
        else:
            other = _OTHER.fullmatch(name)
            assert other is not None
            keyword = other[1].lower()
            control = [] if other[2] in ("NewUnit", "IoLength", "All") else list(self._arguments(begin, reads, 0))
        for call in said:
            if (word := _name(call)).startswith(("Set", "Get", "Inquire")) and len(call.operands) > 1:
                at = 2 if word.startswith("Inquire") else 1
                specifier = "" if at == 2 else f"{word[3:].lower()}="
                control.append((specifier, *self._arguments(call, reads, at)))
        return keyword, control


def status_of(terms: Terms, call: Instruction) -> Expr:
    """The variable that a runtime call's result goes straight to, or else its name in the IR."""
    name = call.result or ""
    match terms.trace.users.get(name):
        case [Instruction(opcode="store") as store] if store.operands[0] == name:
            terms.status_stores.add(store)
            terms.aliases[name] = accessed(terms.at(terms.trace.points[store]), store)[0]
    return IrName(name)


def _name(call: Instruction) -> str:
    """Empty for what is no call of the runtime's input and output."""
    symbol = direct_callee(call) or ""
    return symbol.removeprefix(_IO) if symbol.startswith(_IO) else ""
