"""The fast path for instructions.

Most lines differ from an earlier one only in their names and metadata numbers. The general parser reads each such
shape once, with placeholders, and later lines fill them in. A shape is used only if every placeholder came out as a
plain operand, label or reference, so the two paths cannot disagree.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias

from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.instructions import InstructionParser
from irlens.ir.parser.values import NO_CONTEXT
from irlens.ir.values import Call, DebugRecord, Instruction, Metadatum, Ref
from irlens.syntax.names import strip_comment

# Takes what stands in the holes of a line, and its number.
Builder: TypeAlias = Callable[[list[str], int], Instruction]

# A hole is a name that is already in its one spelling, or a metadata number. Names that mean something to the parser
# stay in the shape: debug intrinsics, and those that compilers give to types.
_split = re.compile(
    r"([%@!](?:[1-9]\d{0,18}+|0|(?<!!)(?!struct\.|class\.|union\.|(?<=%)_Q|llvm\.dbg\.)[a-zA-Z._][-\w.]*+))(?![-\w$.:])",
    re.ASCII,
).split

_LONGEST_SHAPE = 2000
_MOST_SHAPES = 1 << 15
_FIRST_PLACEHOLDER = 10**20  # longer than the number of any hole
_CUT = "\0"  # on both sides of a hole's sigil, in a shape

_shapes: dict[str, tuple[Builder | None, int]] = {}  # with the number of its holes


def parse_common(text: str, line: int) -> Instruction | None:
    """The instruction that is all of `text`, if it has a shape that the fast path can read."""
    return parse_common_lines([text], line)[0]


def parse_common_lines(lines: list[str], first: int) -> list[Instruction | None]:
    """The same for each of many lines, which are split at once."""
    text = "\n".join(lines)
    if _CUT in text:
        return [None] * len(lines)
    pieces = _split(text)
    holes = pieces[1::2]
    pieces[1::2] = [hole[0] for hole in holes]
    found, end = [], 0
    for line, shape in enumerate(_CUT.join(pieces).split("\n"), first):
        build, count = _shapes.get(shape) or _learn(shape)
        start, end = end, end + count
        found.append(build(holes[start:end], line) if build else None)
    return found


def _learn(shape: str) -> tuple[Builder | None, int]:
    code, count = strip_comment(shape).strip(" \t\r"), shape.count(_CUT) // 2
    if len(shape) > _LONGEST_SHAPE or code.endswith(":"):  # Each label would be a shape of its own.
        return None, count
    if len(_shapes) >= _MOST_SHAPES:
        _shapes.clear()
    found = _shapes[shape] = _builder(code), count
    return found


@lru_cache(maxsize=1 << 14)
def _reference(text: str) -> Ref:
    return Ref(int(text[1:]))


@lru_cache(maxsize=1 << 12)
def _attachments(names: tuple[str, ...], *references: str) -> Mapping[str, Metadatum]:
    return dict(zip(names, map(_reference, references), strict=True))


def _builder(code: str) -> Builder | None:
    if str(_FIRST_PLACEHOLDER)[:-4] in code:
        return None
    pieces = code.split(_CUT)
    names = pieces[1::2] = [f"{sigil}{_FIRST_PLACEHOLDER + n}" for n, sigil in enumerate(pieces[1::2])]
    parser = InstructionParser("".join(pieces), NO_CONTEXT)
    try:
        model = parser.instruction()
    except ParseError:
        return None
    holes = _Holes(names)
    build = _compile(model, holes)
    return build if holes.all_placed and not parser.peek() else None


class _Holes:
    """Maps each placeholder to the index of its hole."""

    def __init__(self, names: list[str]) -> None:
        self._unplaced = {name: n for n, name in enumerate(names)}

    @property
    def all_placed(self) -> bool:
        return not self._unplaced

    def of_name(self, value: object) -> int | None:
        return self._unplaced.pop(value, None) if isinstance(value, str) and value[:1] != "!" else None

    def of_number(self, number: int | None) -> int | None:
        return self._unplaced.pop(f"!{number}", None)

    def of_reference(self, m: Metadatum) -> int | None:
        return self.of_number(m.number) if isinstance(m, Ref) else None

    def filler(self, values: tuple[Any, ...]) -> Callable[[list[str]], tuple[Any, ...]] | None:
        """What makes `values` anew from a line's holes; None if they never change."""
        indices = [self.of_name(value) for value in values]
        if all(index is None for index in indices):
            return None
        if indices[0] is not None and all(index is None for index in indices[1:]):
            first, rest = indices[0], values[1:]
            return lambda holes: (holes[first],) + rest  # noqa: RUF005 - unpacking takes twice as long
        # The constants are looked up from the end of a list that has them after the holes.
        pick = itemgetter(*(n - len(values) if index is None else index for n, index in enumerate(indices)))
        constants = list(values)
        return (lambda holes: pick(holes + constants)) if None in indices else pick


def _compile(model: Instruction, places: _Holes) -> Builder:
    result, dbg = places.of_name(model.result), places.of_number(model.dbg)
    fill_operands, fill_labels = places.filler(model.operands), places.filler(model.labels)
    fill_call = _call_filler(model.call, places) if model.call else None
    fill_debug = _record_filler(model.debug, places) if model.debug else None
    fill_attachments = _attachment_filler(model.attachments, places) if model.attachments else None

    def build(holes: list[str], line: int) -> Instruction:
        return Instruction(
            model.opcode,
            model.result if result is None else holes[result],
            model.type,
            fill_operands(holes) if fill_operands else model.operands,
            model.types,
            line,
            model.dbg if dbg is None else int(holes[dbg][1:]),
            model.flags,
            model.source_type,
            fill_labels(holes) if fill_labels else model.labels,
            model.indices,
            fill_call(holes) if fill_call else model.call,
            fill_debug(holes) if fill_debug else None,
            fill_attachments(holes) if fill_attachments else model.attachments,
            None,
            line,
        )

    return build


def _call_filler(call: Call, places: _Holes) -> Callable[[list[str]], Call] | None:
    if (callee := places.of_name(call.callee)) is None:
        return None
    return lambda holes: Call(
        holes[callee], call.signature, call.argument_attributes, call.result_attributes, call.attributes, call.bundles
    )


def _record_filler(debug: DebugRecord, places: _Holes) -> Callable[[list[str]], DebugRecord]:
    variable, address = places.of_reference(debug.variable), places.of_name(debug.address)
    return lambda holes: DebugRecord(
        debug.variable if variable is None else _reference(holes[variable]),
        debug.expression,
        debug.address if address is None else holes[address],
        debug.address_expression,
    )


def _attachment_filler(
    attachments: Mapping[str, Metadatum], places: _Holes
) -> Callable[[list[str]], Mapping[str, Metadatum]]:
    names, indices = tuple(attachments), [places.of_reference(each) for each in attachments.values()]
    found = [index for index in indices if index is not None]
    if len(found) < len(names):
        written = [(name, index) for name, index in zip(names, indices, strict=True) if index is not None]
        return lambda holes: {**attachments, **{name: _reference(holes[index]) for name, index in written}}
    return lambda holes: _attachments(names, *map(holes.__getitem__, found))
