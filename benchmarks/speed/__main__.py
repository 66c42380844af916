"""Times the language server and the commands, on Linux. docs/performance.md gives the method and the figures."""

import tempfile
from pathlib import Path

import click
import endurance
import scaling
import session
import waiting
from inputs import linked_copies

_PARTS = ("editing", "endurance", "scaling", "waiting")


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--part", "parts", multiple=True, default=_PARTS, type=click.Choice(_PARTS), help="Run only this part.")
@click.option("--copies", default=1, type=click.IntRange(1), help="Link each file this many times.")
@click.option("--llvm", default="-22", show_default=True, help="What follows the names of the tools of LLVM.")
def main(files: tuple[Path, ...], parts: tuple[str, ...], copies: int, llvm: str) -> None:
    for file in files:
        with tempfile.TemporaryDirectory() as folder:
            timed = linked_copies(file, copies, f"llvm-link{llvm}", Path(folder)) if copies > 1 else file
            if "editing" in parts:
                session.report(timed, f"opt{llvm}")
            if "endurance" in parts:
                endurance.report(timed)
    if "scaling" in parts:
        scaling.report(llvm)
    if "waiting" in parts:
        waiting.report(llvm)


main()
