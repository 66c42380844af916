"""Times the language server, on Linux. docs/performance.md gives the method and the figures."""

import tempfile
from pathlib import Path

import click
import endurance
import scaling
import session
from inputs import linked_copies

_PARTS = ("editing", "endurance", "scaling")


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--part", "parts", multiple=True, default=_PARTS, type=click.Choice(_PARTS), help="Run only this part.")
@click.option("--copies", default=1, type=click.IntRange(1), help="Link each file, which must be C, this many times.")
@click.option("--llvm", default="-22", show_default=True, help="What follows the names opt, llvm-link and clang.")
def main(files: tuple[Path, ...], parts: tuple[str, ...], copies: int, llvm: str) -> None:
    for file in files:
        with tempfile.TemporaryDirectory() as folder:
            timed = linked_copies(file, copies, f"llvm-link{llvm}", Path(folder)) if copies > 1 else file
            if "editing" in parts:
                session.report(timed, f"opt{llvm}")
            if "endurance" in parts:
                endurance.report(timed)
    if "scaling" in parts:
        scaling.report(f"clang{llvm}")


main()
