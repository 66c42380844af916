"""How long a request about a small file waits behind the work on a huge function."""

import sys
import tempfile
import time
from pathlib import Path

from client import Client
from inputs import spots
from shapes import SHAPES, Shape

_HUGE_FUNCTIONS = ("statements in one block", "objects with destructors", "allocatable components")
_HEAD_START = 0.2  # seconds, for the server to be in the midst of the work


def report(llvm: str) -> None:
    for shape in (shape for shape in SHAPES if shape.name in _HUGE_FUNCTIONS):
        with tempfile.TemporaryDirectory() as folder:
            huge, small = (shape.compiled(size, Path(folder), llvm).read_text() for size in (2 * shape.size, 1))
        print(f"a hover in a small file, beside {2 * shape.size:,} {shape.name} ({shape.suffix})")
        _report(shape, huge, small)


def _report(shape: Shape, huge: str, small: str) -> None:
    end = spots(huge, 0)[0].line
    for title, is_lift, is_cancelled in (
        ("after hints for a huge function were cancelled", False, True),
        ("while they are made", False, False),
        ("while it is lifted", True, False),
    ):
        with Client("untitled:huge") as client:
            client.send(client.opening(huge))
            other = client.for_document("untitled:small")
            other.send(other.opening(small))
            line = spots(small, 0)[0].line
            other.hover(line)
            if is_lift:
                client.hover(end)  # so that the analysis is done, and the lift's own work is what is waited for
            request = client.ask_to_lift(end) if is_lift else client.ask_for_hints(end - 60, end)
            time.sleep(_HEAD_START)
            if is_cancelled:
                client.cancel(request)
            start = time.perf_counter()
            if shape.last_name.format(1) not in other.hover(line)["contents"]["value"]:
                sys.exit("the hover in the small file is wrong")
            print(f"  {title:48} {time.perf_counter() - start:7.3f} s")
