"""Between the client's URIs and the server's paths.

The server knows each file by its real path. An editor takes another spelling for another file, so a path goes back to
it through the folder as the user opened it.
"""

import os
from collections.abc import Iterable
from pathlib import Path, PurePath
from urllib.parse import quote

from pygls.uris import to_fs_path


def written_path(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return path if path and "\0" not in path else None


def path_of(uri: str) -> Path | None:
    """A file that is itself a link keeps its own name and folder, as it does when a folder is searched."""
    path = written_path(uri)
    return real(os.path.dirname(path)) / os.path.basename(path) if path else None


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def spelled(path: PurePath, aliases: Iterable[tuple[PurePath, str]]) -> str:
    """The URI of a real path. An alias is a real file or folder with the client's URI for it. The nearest wins."""
    around = [(known, uri) for known, uri in aliases if path.is_relative_to(known)]
    if not around:
        return path.as_uri()
    known, uri = max(around, key=lambda alias: len(alias[0].parts))
    below = [quote(os.fsencode(part)) for part in path.relative_to(known).parts]
    return "/".join([uri.removesuffix("/"), *below])
