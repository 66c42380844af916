"""A session of editing, beside the time and memory that LLVM needs to read the same file."""

import statistics
import subprocess
import time
from functools import partial
from pathlib import Path

import psutil
from client import IRLENS, Client
from inputs import Spot, spots
from measures import run_seconds, sampled_memory, seconds

_SCREEN = 60  # lines
_KEY_INTERVAL = 0.2  # seconds
_FAULTS = 10


def report(file: Path, opt: str) -> None:
    base_seconds, base_megabytes = _baseline([opt, "-passes=verify", "-disable-output", str(file)])
    print(f"{file.name}, {file.stat().st_size / 1e6:.0f} MB: baseline {base_seconds:.2f} s, {base_megabytes:.0f} MB")
    with Client(file.absolute().as_uri()) as client, sampled_memory(client.process) as memory:
        times = _session(client, file.read_text())
    times["annotate"] = run_seconds([*IRLENS, "annotate", str(file)])
    for name, figure in times.items():
        print(f"  {name:28} {figure:9.3f} s  {figure / base_seconds:8.4f}x")
    print(f"  {'peak memory':28} {max(memory):9.0f} MB {max(memory) / base_megabytes:8.4f}x")


def _baseline(command: list[str]) -> tuple[float, float]:
    with subprocess.Popen(command) as process, sampled_memory(psutil.Process(process.pid)) as memory:
        process.wait()
    return statistics.median(run_seconds(command) for _ in range(3)), max(memory)


def _session(client: Client, text: str) -> dict[str, float]:
    first, *others = spots(text, 41)
    opened = seconds(partial(client.send, client.opening(text)), partial(client.hover, first.line))
    screens, edits = [], {}
    for spot in sorted(others, key=lambda spot: -spot.line):  # so that no edit moves a spot still to come
        screens.append(seconds(partial(client.hints, max(spot.line - _SCREEN, spot.function), spot.line + 1)))
        insert = partial(client.replace_lines, spot.line, spot.line, f"  %probe = {spot.operation}\n")
        edits[spot] = seconds(insert, partial(client.hover, spot.line))
        time.sleep(_KEY_INTERVAL)
    replaced = seconds(partial(client.send, client.change(text=text)), partial(client.hover, first.line))
    underlined = [_underline(client, spot) for spot in others[:_FAULTS]]
    return {
        "first hover": opened,
        "largest function": edits.pop(others[-1]),
        "edit and hover": statistics.quantiles(edits.values(), n=10)[-1],
        "screen of hints": statistics.median(screens),
        "new text and hover": replaced,
        "fault underlined, median": statistics.median(underlined),
        "fault underlined, slowest": max(underlined),
    }


def _underline(client: Client, spot: Spot) -> float:
    """Seconds from an edit that uses an undefined value to its diagnostic."""
    taken = seconds(
        lambda: client.replace_lines(spot.line, spot.line, "  %fault = freeze i32 %missing\n"),
        lambda: client.wait_for_diagnostic(lambda found: "%missing" in found["message"]),
    )
    client.replace_lines(spot.line, spot.line + 1, "")
    time.sleep(_KEY_INTERVAL)
    return taken
