"""The fast path for instructions.

Most lines differ from an earlier one only in their names and metadata numbers. The general parser reads each such
shape once, with placeholders, and later lines fill them in. A shape is used only if every placeholder came out as a
plain operand, label or reference, so the two paths cannot disagree.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias

from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.instructions import InstructionParser
from irlens.ir.parser.values import NO_CONTEXT
from irlens.ir.values import Call, DebugRecord, Instruction, Metadatum, Ref

# Takes the pieces of a line, and its number.
Builder: TypeAlias = Callable[[list[str], int], Instruction]

# A hole is a name that is already in its one spelling, or a metadata number. Names that mean something to the parser
# stay in the shape: debug intrinsics, and those that compilers give to types.
_split = re.compile(
    r"([%@!](?:[1-9]\d{0,18}+|0|(?<!!)(?!struct\.|class\.|union\.|(?<=%)_Q|llvm\.dbg\.)[a-zA-Z._][-\w.]*+))(?![-\w$.:])",
    re.ASCII,
).split

_LONGEST_SHAPE = 2000
_FIRST_PLACEHOLDER = 10**20  # longer than the number of any hole


def parse_common(text: str, line: int) -> Instruction | None:
    """The instruction that is all of `text`, if it has a shape that the fast path can read."""
    if len(text) > _LONGEST_SHAPE:
        return None
    pieces = _split(text)
    build = _builder("\n".join(pieces[::2]), "".join([hole[0] for hole in pieces[1::2]]))
    return build(pieces, line) if build else None


@lru_cache(maxsize=1 << 16)
def _reference(text: str) -> Ref:
    return Ref(int(text[1:]))


@lru_cache(maxsize=1 << 15)
def _builder(shape: str, sigils: str) -> Builder | None:
    first, *literals = shape.split("\n")
    names = [f"{sigil}{_FIRST_PLACEHOLDER + n}" for n, sigil in enumerate(sigils)]
    if str(_FIRST_PLACEHOLDER)[:-4] in shape:
        return None
    parser = InstructionParser(first + "".join(map(str.__add__, names, literals)), NO_CONTEXT)
    try:
        model = parser.instruction()
    except ParseError:
        return None
    holes = _Holes(names)
    build = _compile(model, holes)
    return build if holes.all_placed and not parser.peek() else None


class _Holes:
    """Maps each placeholder to the index of its piece of the line. What is no placeholder gets 0."""

    def __init__(self, names: list[str]) -> None:
        self._unplaced = {name: 2 * n + 1 for n, name in enumerate(names)}

    @property
    def all_placed(self) -> bool:
        return not self._unplaced

    def of_name(self, value: object) -> int:
        return self._unplaced.pop(value, 0) if isinstance(value, str) and value[:1] != "!" else 0

    def of_number(self, number: int | None) -> int:
        return self._unplaced.pop(f"!{number}", 0)

    def of_reference(self, m: Metadatum) -> int:
        return self.of_number(m.number) if isinstance(m, Ref) else 0

    def filler(self, values: tuple[Any, ...]) -> Callable[[list[str]], tuple[Any, ...]] | None:
        """What makes `values` anew from a line's pieces; None if they never change."""
        indices = [self.of_name(value) for value in values]
        if not any(indices):
            return None
        if len(indices) == 1:
            only = indices[0]
            return lambda pieces: (pieces[only],)
        if all(indices):
            return itemgetter(*indices)
        # The constants are looked up from the end of a list that has them after the pieces.
        pick = itemgetter(*(index or n - len(values) for n, index in enumerate(indices)))
        constants = list(values)
        return lambda pieces: pick(pieces + constants)


def _compile(model: Instruction, holes: _Holes) -> Builder:
    opcode, result_type, types, flags = model.opcode, model.type, model.types, model.flags
    source_type, indices, call, debug = model.source_type, model.indices, model.call, model.debug
    name, operands, labels, number, attachments = (
        model.result,
        model.operands,
        model.labels,
        model.dbg,
        model.attachments,
    )
    result, dbg = holes.of_name(name), holes.of_number(number)
    fill_operands, fill_labels = holes.filler(operands), holes.filler(labels)
    callee = holes.of_name(call.callee) if call else 0
    variable = holes.of_reference(debug.variable) if debug else 0
    address = holes.of_name(debug.address) if debug else 0
    attached = [(key, at) for key, m in (attachments or {}).items() if (at := holes.of_reference(m))]

    def build(pieces: list[str], line: int) -> Instruction:
        instruction = Instruction(
            opcode,
            pieces[result] if result else name,
            result_type,
            fill_operands(pieces) if fill_operands else operands,
            types,
            line,
            int(pieces[dbg][1:]) if dbg else number,
            flags,
            source_type,
            fill_labels(pieces) if fill_labels else labels,
            indices,
            call,
            debug,
            attachments,
            None,
            line,
        )
        if debug:
            instruction.debug = DebugRecord(
                _reference(pieces[variable]) if variable else debug.variable,
                debug.expression,
                pieces[address] if address else debug.address,
                debug.address_expression,
            )
        elif callee and call:
            instruction.call = Call(
                pieces[callee],
                call.signature,
                call.argument_attributes,
                call.result_attributes,
                call.attributes,
                call.bundles,
            )
        if attachments:
            filled = instruction.attachments = dict(attachments)
            for key, at in attached:
                filled[key] = _reference(pieces[at])
        return instruction

    return build
