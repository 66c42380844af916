"""Memory over many edits and after closing, and processor time when idle."""

import time
from pathlib import Path

from client import Client
from inputs import spots
from measures import megabytes

_EDITS = 10_000
_READINGS = 5
_BURST = 100  # edits, after which the checker gets time to work
_IDLE = 30  # seconds
_OPENINGS = 3


def report(file: Path) -> None:
    text = file.read_text()
    lines, chosen = text.split("\n"), spots(text, 41)[:-1]
    quiet = 1 + len(text) / 4e6  # longer than any pause that the checker makes
    print(f"{file.name}: memory of the server and its children")
    with Client(file.absolute().as_uri()) as client:

        def reading(when: str) -> None:
            client.wait_until_idle(quiet)
            print(f"  {when:28} {megabytes(client.process):9.0f} MB", flush=True)

        reading("started")
        client.send(client.opening(text))
        reading("opened and checked")
        for edit in range(1, _EDITS + 1):
            spot = chosen[edit % len(chosen)]
            # A new comment each time, so that no cache has seen this text of the function.
            client.replace_lines(spot.line, spot.line + 1, f"{lines[spot.line]} ; {edit}\n")
            client.hover(spot.line)
            if edit % _BURST == 0:
                time.sleep(0.3)
            if edit % (_EDITS // _READINGS) == 0:
                reading(f"after {edit:,} edits")
        used = client.cpu_seconds()
        time.sleep(_IDLE)
        print(f"  {f'processor time in {_IDLE} s idle':28} {client.cpu_seconds() - used:9.2f} s")
        for opening in range(1, _OPENINGS + 1):
            if opening > 1:
                client.send(client.opening(text))
                client.hover(chosen[0].line)
                client.wait_until_idle(quiet)
            client.close()
            reading(f"after closing {opening}")
