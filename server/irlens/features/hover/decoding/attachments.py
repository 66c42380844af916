"""What an instruction's metadata promises or records."""

from collections.abc import Iterator

from irlens.features.common.markup import Code, Link, Section, Text, table
from irlens.features.glossary.attachments import ATTACHMENTS
from irlens.features.hover.decoding.integers import WIDEST, listed, signed, unsigned
from irlens.ir.module import Module
from irlens.ir.types import IntType
from irlens.ir.values import Instruction, Metadatum, Typed

ON_THE_LINE = ("range", "prof", "noundef", "invariant.load", "nonnull")  # the others wait to be pointed at
_MOST_ROWS = 16


def attachment_sections(module: Module, instruction: Instruction, name: str, in_full: bool) -> Iterator[Section]:
    if not in_full and name not in ON_THE_LINE:
        return
    node = module.metadata.node((instruction.attachments or {}).get(name))
    items = node.items if node else ()
    meaning = list(_range(items) if name == "range" else _profile(instruction, items) if name == "prof" else ())
    yield from meaning
    if entry := ATTACHMENTS.get(name):
        if in_full or not meaning:
            yield Text(f"!{name}: {entry.text}")
        if in_full:
            yield Link("", "LLVM Language Reference", entry.url)


def _integers(items: tuple[Metadatum, ...]) -> list[tuple[int, int]]:
    """The value and width of each."""
    typed = (item for item in items if isinstance(item, Typed))
    return [(i.value, i.type.bits) for i in typed if isinstance(i.value, int) and isinstance(i.type, IntType)]


def _range(items: tuple[Metadatum, ...]) -> Iterator[Section]:
    numbers = _integers(items)
    if not numbers or len(numbers) != len(items) or len(items) % 2 or len(items) > 2 * _MOST_ROWS:
        return
    width = numbers[0][1]
    pairs = [(low, high) for (low, _), (high, _) in zip(numbers[::2], numbers[1::2], strict=True)]
    if 0 < width <= WIDEST and all(unsigned(high - low, width) for low, high in pairs):
        yield Text(f"!range: the value is {listed([_interval(*pair, width) for pair in pairs], 'or')}.")


def _interval(low: int, end: int, width: int) -> str:
    """The end is left out, and the interval may wrap around."""
    count = unsigned(end - low, width)
    if count == (1 << width) - 1 and width > 1:
        return f"anything but {signed(end, width)}"
    if signed(low, width) < signed(end - 1, width) and width > 1:
        first, last, how = signed(low, width), signed(end - 1, width), ""
    elif unsigned(low, width) <= unsigned(end - 1, width):
        first, last = unsigned(low, width), unsigned(end - 1, width)
        how = " as an unsigned number" if width > 1 and last >> width - 1 else ""
    else:
        return f"outside {signed(end, width)} to {signed(low - 1, width)}"
    return (str(first) if count == 1 else f"{first} or {last}" if count == 2 else f"from {first} to {last}") + how


def _profile(instruction: Instruction, items: tuple[Metadatum, ...]) -> Iterator[Section]:
    weights = [unsigned(value, min(width, WIDEST)) for value, width in _integers(items)]
    if items[:1] != ("branch_weights",) or not weights:
        return
    if instruction.call and len(weights) == 1:
        yield Text(f"!prof: this call ran {weights[0]} times in the profile.")
        return
    ways = _ways(instruction)
    if len(ways) != len(weights) or not (total := sum(weights)):
        return
    rows = [[way, _share(weight, total), f"weight {weight}"] for way, weight in zip(ways, weights, strict=True)]
    more = [f"  and {len(rows) - _MOST_ROWS} more"] if len(rows) > _MOST_ROWS else []
    origin = ", as the source expects" if "expected" in items else ""
    yield Code("\n".join([f"!prof: how likely each way is{origin}", *table(rows[:_MOST_ROWS], "<><"), *more]))


def _ways(instruction: Instruction) -> list[str]:
    labels = instruction.labels
    if instruction.opcode == "select":
        return ["true", "false"]
    if instruction.opcode == "switch":
        cases = ["default", *(f"case {value!s}" for value in instruction.operands[1:])]
    else:
        cases = {"br": ["true", "false"], "invoke": ["returns", "throws"]}.get(instruction.opcode, [])
    return [f"{case}: {label}" for case, label in zip(cases, labels, strict=False)] or list(labels)


def _share(weight: int, total: int) -> str:
    """What is possible is never shown as 0% or 100%."""
    percent = 100 * weight / total
    if weight in (0, total):
        return f"{percent:.0f}%"
    if not 0.01 <= percent <= 99.99:
        return "<0.01%" if percent < 50 else ">99.99%"
    return f"{round(percent, 2):g}%"
