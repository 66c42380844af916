"""The stored results for one module's content."""

import hashlib
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import irlens
from irlens.workspace.cache import encoding
from irlens.workspace.cache.store import Store

T = TypeVar("T")

_ANSWERING_PACKAGES = ("llvmlite", "pycxxfilt")  # LLVM's disassembler, verifier and demangler


def _build() -> bytes:
    """Differs for any two builds of irlens that may answer differently, which a version number does not."""
    digest = hashlib.sha256(sys.version.encode())
    for parent, folders, files in os.walk(Path(irlens.__file__).parent):  # the code, and the tables that it reads
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(name for name in files if not name.startswith(".")):
            with open(os.path.join(parent, name), "rb", buffering=0) as file:
                digest.update(file.read())
    for name in _ANSWERING_PACKAGES:
        spec = find_spec(name)
        records = Path(spec.origin).parents[1].glob(f"{name}-*-info") if spec and spec.origin else ()
        digest.update(" ".join(sorted(record.name for record in records)).encode())
    return digest.digest()


_BUILD = _build()  # now, as an upgrade may replace the files while a server runs


class Results:
    """A result is found again only for the same content, the same build of irlens, and an equal `question`."""

    def __init__(self, store: Store, content: bytes) -> None:
        self._store = store
        self._digest = hashlib.sha256(content).digest()

    def get(self, kind: type[T], question: object) -> T | None:
        return decoded(kind, self.get_encoded(kind, question))

    def put(self, result: object, question: object) -> None:
        self.put_encoded(type(result), encoding.encode(result), question)

    def get_encoded(self, kind: type, question: object) -> bytes | None:
        return self._store.read(self._key(kind, question))

    def put_encoded(self, kind: type, data: bytes, question: object) -> None:
        self._store.write(self._key(kind, question), data)

    def _key(self, kind: type, question: object) -> bytes:
        return hashlib.sha256(_BUILD + self._digest + encoding.encode((kind.__name__, question))).digest()


def decoded(kind: type[T], data: bytes | None) -> T | None:
    try:
        found = encoding.decode(data) if data else None
    except ValueError:
        return None
    return found if isinstance(found, kind) else None
