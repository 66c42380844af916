"""Text that is written out for an editor to open, in place of bitcode or of what a compiler printed."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from irlens.workspace.inputs import find_inputs


@dataclass(frozen=True, slots=True)
class Origin:
    """What a listing was made from."""

    name: str  # as in the cross-file index: "/build/libmesh.a(mesh.o)"
    path: Path  # the file that holds it


def listing_path(origin: Origin, scratch: Path) -> Path:
    folder = hashlib.sha256(os.fsencode(origin.name)).hexdigest()[:12]
    return scratch / folder / f"{Path(origin.name).name}.ll"


def write_listing(path: Path, data: bytes) -> None:
    """An editor that has it open never reads half of it, and is not disturbed if nothing has changed."""
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(data)
    draft.replace(path)


def rewrite_listing(path: Path, origin: Origin) -> None:
    """After a rebuild. If the module has gone, the listing stays as it is."""
    inputs = find_inputs([str(origin.path)]).inputs
    for each in inputs:
        if each.name == origin.name or len(inputs) == 1:
            write_listing(path, each.read())
