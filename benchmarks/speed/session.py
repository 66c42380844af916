"""A session of editing, beside the time and memory that LLVM needs to read the same file."""

import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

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
        times, replies = _session(client, file.read_text())
    _verify(file, replies)
    times["annotate"] = _annotate(file, replies)
    for name, figure in times.items():
        print(f"  {name:28} {figure:9.3f} s  {figure / base_seconds:8.4f}x")
    print(f"  {'peak memory':28} {max(memory):9.0f} MB {max(memory) / base_megabytes:8.4f}x")


def _baseline(command: list[str]) -> tuple[float, float]:
    with subprocess.Popen(command) as process, sampled_memory(psutil.Process(process.pid)) as memory:
        process.wait()
    return statistics.median(run_seconds(command) for _ in range(3)), max(memory)


@dataclass
class _Replies:
    """By spot. The hints are those before its edit, and the hover is on the instruction that the edit put in."""

    hints: dict[Spot, Any] = field(default_factory=dict)
    edited: dict[Spot, Any] = field(default_factory=dict)
    first: list[tuple[Spot, Any]] = field(default_factory=list)


def _session(client: Client, text: str) -> tuple[dict[str, float], _Replies]:
    first, *others = spots(text, 41)
    replies = _Replies()

    def first_hover() -> None:
        replies.first.append((first, client.hover(first.line)))

    def screen(spot: Spot) -> None:
        replies.hints[spot] = client.hints(*_screen(spot))

    def edit(spot: Spot) -> None:
        client.replace_lines(spot.line, spot.line, _probe(spot))
        replies.edited[spot] = client.hover(spot.line)

    opened = seconds(partial(client.send, client.opening(text)), first_hover)
    screens, edits = [], {}
    for spot in sorted(others, key=lambda spot: -spot.line):  # so that no edit moves a spot still to come
        screens.append(seconds(partial(screen, spot)))
        edits[spot] = seconds(partial(edit, spot))
        time.sleep(_KEY_INTERVAL)
    replaced = seconds(partial(client.send, client.change(text=text)), first_hover)
    underlined = [_underline(client, spot) for spot in others[:_FAULTS]]
    times = {
        "first hover": opened,
        "largest function": edits.pop(others[-1]),
        "edit and hover": statistics.quantiles(edits.values(), n=10)[-1],
        "screen of hints": statistics.median(screens),
        "new text and hover": replaced,
        "fault after the new text": underlined[0],
        "later faults, median": statistics.median(underlined[1:]),
        "later faults, slowest": max(underlined[1:]),
    }
    return times, replies


def _screen(spot: Spot) -> tuple[int, int]:
    return max(spot.line - _SCREEN, spot.function), spot.line + 1


def _probe(spot: Spot) -> str:
    return f"  %probe = {spot.operation}\n"


def _verify(file: Path, replies: _Replies) -> None:
    """Each timed reply must be that of a server which opened the same text and was in no hurry."""
    text, uri = file.read_text(), file.absolute().as_uri()
    with Client(uri) as fresh:
        fresh.send(fresh.opening(text))
        wrong = [spot for spot, reply in replies.first if reply != fresh.hover(spot.line)]
        wrong += [spot for spot, reply in replies.hints.items() if reply != fresh.hints(*_screen(spot))]
    lines, edited = text.split("\n"), sorted(replies.edited, key=lambda spot: spot.line)
    for spot in edited:
        lines[spot.line] = _probe(spot) + lines[spot.line]
    with Client(uri) as fresh:
        fresh.send(fresh.opening("\n".join(lines)))
        for above, spot in enumerate(edited):
            wrong += [spot] * (replies.edited[spot]["contents"] != fresh.hover(spot.line + above)["contents"])
    if wrong:
        sys.exit(f"{file}: wrong replies about lines {', '.join(str(spot.line + 1) for spot in wrong)}")
    if sum(map(bool, replies.hints.values())) < 0.9 * len(replies.hints):
        sys.exit(f"{file}: too many screens had no hints")


def _annotate(file: Path, replies: _Replies) -> float:
    """It must print every line, with a hint wherever the server gave one."""
    with tempfile.TemporaryFile() as output:
        taken = seconds(lambda: subprocess.run([*IRLENS, "annotate", str(file)], stdout=output, check=True))
        output.seek(0)
        lines = output.readlines()
    hinted = [position["line"] for hints in replies.hints.values() for position, _ in hints]
    if len(lines) != file.read_bytes().count(b"\n") or not all(b";> " in lines[line] for line in hinted):
        sys.exit(f"{file}: annotate and the server disagree")
    return taken


def _underline(client: Client, spot: Spot) -> float:
    """Seconds from an edit that uses an undefined value to its diagnostic."""
    taken = seconds(
        lambda: client.replace_lines(spot.line, spot.line, "  %fault = freeze i32 %missing\n"),
        lambda: client.wait_for_diagnostic(lambda found: "%missing" in found["message"]),
    )
    client.replace_lines(spot.line, spot.line + 1, "")
    time.sleep(_KEY_INTERVAL)
    return taken
