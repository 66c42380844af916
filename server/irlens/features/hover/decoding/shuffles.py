"""Which lane a `shufflevector` puts where, and the name of that pattern."""

import textwrap
from collections.abc import Iterator

from irlens.features.common.markup import WIDTH, Code, Section, Text
from irlens.ir.types import VectorType
from irlens.ir.values import Aggregate, Instruction, Special, Value

_MOST_LANES = 64  # that are listed


def shuffle_sections(shuffle: Instruction) -> Iterator[Section]:
    if len(shuffle.operands) != 3 or not isinstance(source := shuffle.types[0], VectorType) or not source.count:
        return
    *inputs, mask = shuffle.operands
    names = [_name(each, which) for each, which in zip(inputs, ("first", "second"), strict=True)]
    if mask is Special.ZERO:
        yield Text(f"Copies lane 0 of {_subject(inputs[0], names[0])} to every lane.")
        return
    if not isinstance(mask, Aggregate):
        return
    width = source.count
    lanes = [lane if isinstance(lane, int) else None for lane in mask.elements]
    if any(lane is not None and not 0 <= lane < 2 * width for lane in lanes):
        return
    lanes = [None if n is None or inputs[n // width] is Special.POISON else n for n in lanes]
    subjects = [_subject(each, name) for each, name in zip(inputs, names, strict=True)]
    if pattern := _pattern(lanes, width, subjects):
        yield Text(pattern)
    texts = ["poison" if n is None else _lane(inputs[n // width], names[n // width], n % width) for n in lanes]
    text = f"<{', '.join(texts[:_MOST_LANES] + ['…'] * (len(texts) > _MOST_LANES))}>"
    yield Code(textwrap.fill(text, WIDTH, subsequent_indent=" ", break_on_hyphens=False, break_long_words=False))


def _name(operand: Value, which: str) -> str:
    return operand if isinstance(operand, str) else which


def _subject(operand: Value, name: str) -> str:
    """How a sentence calls it."""
    return name if isinstance(operand, str) else "zeros" if operand is Special.ZERO else f"the {name} operand"


def _lane(operand: Value, name: str, at: int) -> str:
    if isinstance(operand, Aggregate) and at < len(operand.elements) and isinstance(operand.elements[at], (int, float)):
        return str(operand.elements[at])
    if isinstance(operand, Special):
        return "0" if operand is Special.ZERO else operand.value
    return f"{name}[{at}]"


def _pattern(lanes: list[int | None], width: int, names: list[str]) -> str | None:
    """A poison lane fits any pattern."""
    known = {at: lane for at, lane in enumerate(lanes) if lane is not None}
    if not known:
        return None
    count, (first, start) = len(lanes), next(iter(known.items()))
    sides = {lane // width for lane in known.values()}
    name, both = names[start // width], f"{names[0]} and {names[1]}"
    shifts = {lane - at for at, lane in known.items()}
    if len(sides) == 1:
        if len(known) > 1 and len(set(known.values())) == 1:
            where = "every lane" if len(known) == count else "several lanes"
            return f"Copies lane {start % width} of {name} to {where}."
        if len(shifts) == 1 and list(known) == list(range(len(known))):
            low = start % width
            if len(known) == width:
                return f"Widens {name} to {count} lanes." if count > width else f"Copies {name}."
            which = f"lane {low}" if len(known) == 1 else f"lanes {low} to {low + len(known) - 1}"
            is_moved = low and len(known) < count
            return f"Moves {which} of {name} to the front." if is_moved else f"Takes {which} of {name}."
        if count == width and len(known) > 1 and all(lane % width == width - 1 - at for at, lane in known.items()):
            return f"Reverses {name}."
        if len(known) == count == width and all(lane % width == (start + at) % width for at, lane in known.items()):
            return f"Rotates {name}, so that lane {start % width} comes first."
    elif shifts == {0} and count == 2 * width:
        return f"Joins {both}."
    elif count == width and shifts == {0, width}:
        return f"Blends {both}: each lane stays in its place."
    elif count == width and len(shifts) == 1:
        return f"Takes the last {width - start + first} of {names[0]}, then the first {start - first} of {names[1]}."
    elif len(starts := {lane - at // 2 - at % 2 * width for at, lane in known.items()}) == 1:
        low = starts.pop()
        which = f"lanes {low} to {low + (count - 1) // 2}" if count > 2 else f"lane {low}"
        part = "" if count == 2 * width else f"{which} of "
        return f"Interleaves {part}{both}." if low >= 0 else None
    if len(known) == count > 1:
        step = known[1] - start
        if step > 1 and all(lane == start + at * step for at, lane in known.items()):
            whole, low = (name, start % width) if len(sides) == 1 else (f"{both} joined", start)
            return f"Takes one lane in {step} of {whole}, from lane {low}."
    return None
