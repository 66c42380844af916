"""Compiles a source file for an editor, where no build has its IR."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from irlens.settings import Settings
from irlens.workspace.builds import build_folders
from irlens.workspace.compiling.compilation import Compilation
from irlens.workspace.compiling.plan import Options, compilation_of
from irlens.workspace.listings import write_listing


@contextmanager
def compilation(
    source: Path, scratch: Path, roots: Sequence[Path], settings: Settings
) -> Iterator[tuple[Compilation, list[str]]]:
    """With the notes on how its command was chosen."""
    options = Options(settings.compile_flags, folders=(*build_folders(roots, settings), *roots))
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield compilation_of(str(source), Path(folder), options)


def compile_listing(source: Path, listing: Path, scratch: Path, roots: Sequence[Path], settings: Settings) -> list[str]:
    """Returns the notes. If the compiler fails, the listing stays as it was."""
    with compilation(source, scratch, roots, settings) as (job, notes):
        text, remarks = job.ir(), job.output.with_suffix(".opt.yaml")
        write_listing(listing.with_suffix(".opt.yaml"), remarks.read_bytes() if remarks.is_file() else b"")
        write_listing(listing, text)
    return notes
