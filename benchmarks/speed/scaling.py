"""How the first hover grows with the size of one function."""

import re
import subprocess
from functools import partial

from client import Client
from inputs import branching_function, spots, straight_function
from measures import seconds

_SHAPES = {"one block": (straight_function, 10_000), "loops and branches": (branching_function, 1_700)}


def report(clang: str) -> None:
    for shape, (program, statements) in _SHAPES.items():
        print(f"one function, {shape}: from didOpen to a hover at its end")
        for share in (8, 4, 2, 1):
            command = [clang, "-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"]
            text = subprocess.check_output(command, input=program(statements // share), text=True)
            instructions, blocks = len(re.findall(r"\n  [%a-z]", text)), len(re.findall(r"\n\d+:", text)) + 1
            with Client("untitled:huge") as client:
                taken = seconds(
                    partial(client.send, client.opening(text)), partial(client.hover, spots(text, 0)[0].line)
                )
            each = 1e6 * taken / instructions
            print(f"  {instructions:7,} instructions {blocks:6,} blocks {taken:7.2f} s {each:6.1f} µs an instruction")
