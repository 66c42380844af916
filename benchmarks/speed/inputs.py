"""The places in a real file at which the server is timed, and inputs that are made for the purpose."""

import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

_ADDRESS = re.compile(r"  %\S+ = (getelementptr .*!dbg .*)")
_EXPORTED = re.compile(
    r"^(?:define (?!internal|private)[^@\n]*(@[\w.$]+)|(@[\w.$]+) = (?!internal|private|extern))", re.M
)


@dataclass(frozen=True)
class Spot:
    """A function's last address with a debug location. Lines count from 0."""

    function: int
    line: int
    operation: str


def spots(text: str, count: int) -> list[Spot]:
    """In up to `count` random functions, and last in the largest."""
    last: dict[int, Spot] = {}
    function = 0
    for number, line in enumerate(text.split("\n")):
        if line.startswith("define "):
            function = number
        elif match := _ADDRESS.match(line):
            last[function] = Spot(function, number, match[1])
    *others, largest = sorted(last.values(), key=lambda spot: spot.line - spot.function)
    return [*random.Random(0).sample(others, min(count, len(others))), largest]


def linked_copies(file: Path, count: int, llvm_link: str, folder: Path) -> Path:
    """One module of `count` copies of a program."""
    text = file.read_text()
    exported = {function or variable for function, variable in _EXPORTED.findall(text)}
    exported |= {f"${symbol[1:]}" for symbol in exported}
    parts = re.split(r"((?:@|(?<![\w.$])\$)[\w.$]+)", text)  # a comdat goes by its function's name
    copies = [folder / f"copy{number}.ll" for number in range(count)]
    for copy in copies:
        copy.write_text("".join(f"{part}.{copy.stem}" if part in exported else part for part in parts))
    linked = folder / f"{file.stem}.x{count}.ll"
    subprocess.run([llvm_link, "-S", *map(str, copies), "-o", str(linked)], check=True)
    return linked
