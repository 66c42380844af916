"""How long a request about a small file waits behind the work on a huge function."""

import subprocess
import sys
import time

from client import Client
from inputs import spots
from shapes import SHAPES

_HEAD_START = 0.2  # seconds, for the server to be in the midst of the work


def report(llvm: str) -> None:
    shape = SHAPES[0]
    command = [f"clang{llvm}", "-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"]
    huge, small = (
        subprocess.check_output(command, input="\n".join(shape.lines(range(size))), text=True)
        for size in (2 * shape.size, 1)
    )
    print("a hover in a small file")
    for title, is_cancelled in (
        ("after hints for a huge function were cancelled", True),
        ("while they are made", False),
    ):
        with Client("untitled:huge") as client:
            client.send(client.opening(huge))
            other = client.for_document("untitled:small")
            other.send(other.opening(small))
            line = spots(small, 0)[0].line
            other.hover(line)
            end = spots(huge, 0)[0].line
            request = client.ask_for_hints(end - 60, end)
            time.sleep(_HEAD_START)
            if is_cancelled:
                client.cancel(request)
            start = time.perf_counter()
            if shape.last_name.format(1) not in other.hover(line)["contents"]["value"]:
                sys.exit("the hover in the small file is wrong")
            print(f"  {title:48} {time.perf_counter() - start:7.3f} s")
