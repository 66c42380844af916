"""An integer constant as bits."""

import re
from collections.abc import Iterator

from irlens.features.common.markup import Code, Section
from irlens.ir.parser.numbers import parse_number

WIDEST = 512  # bits that a hover spells out
_MOST_RUNS = 6
_SMALL = 256  # below it, a decimal says all


def integer_sections(text: str, written_type: str, is_mask: bool) -> Iterator[Section]:
    if not re.fullmatch(r"i\d{1,3}", written_type) or len(text) > WIDEST // 2:
        return
    width, value = int(written_type[1:]), int(text) if text.lstrip("+-").isdigit() else parse_number(text)
    if not isinstance(value, int) or not 1 < width <= WIDEST or (0 <= value < _SMALL and not is_mask):
        return
    bits = unsigned(value, width)
    forms = [hexadecimal(bits, width), *([f"{bits} unsigned"] if value < 0 else [])]
    yield Code(f"{written_type} {text} = {' = '.join(forms)}")


def unsigned(value: int, width: int) -> int:
    return value & (1 << width) - 1


def signed(value: int, width: int) -> int:
    return unsigned(value + (1 << width - 1), width) - (1 << width - 1)


def hexadecimal(bits: int, width: int) -> str:
    return f"0x{bits:0{(width + 3) // 4}X}"


def bit_list(bits: int, noun: str = "bit") -> str | None:
    """`bits 0 to 3 and 8`. None for none, or for too many runs to read."""
    runs = [(found.start(), found.end() - 1) for found in re.finditer("1+", f"{bits:b}"[::-1])]
    if not 0 < len(runs) <= _MOST_RUNS:
        return None
    parts = [str(low) if low == high else f"{low} to {high}" for low, high in runs]
    return f"{noun}{'' if bits.bit_count() == 1 else 's'} {listed(parts, 'and')}"


def listed(parts: list[str], word: str) -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if parts[1:] else parts[0]
