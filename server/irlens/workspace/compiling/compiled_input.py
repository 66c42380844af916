"""A source file among a command's modules."""

import os
from dataclasses import dataclass, field

from irlens.llvm.bitcode import Listing
from irlens.workspace.compiling.compilation import Compilation
from irlens.workspace.inputs import Input

_IR_BYTES = 200_000  # what compiling even a small file is worth, in bytes of IR to analyse


@dataclass(frozen=True, slots=True)
class CompiledInput(Input):
    """It is compiled when it is read, by the worker that reads it, so a project's IR never lies on the disk whole.

    It counts as bitcode: the user has no text of it to open, and the compiler vouches for it.
    """

    compilation: Compilation = field(kw_only=True, repr=False)

    @staticmethod
    def of(compilation: Compilation) -> "CompiledInput":
        size = _IR_BYTES + 10 * os.path.getsize(compilation.source)
        built = compilation.object_file
        return CompiledInput(
            compilation.name, compilation.output, True, size, object_file=built, compilation=compilation
        )

    def raw(self) -> bytes:
        return self.compilation.ir() if self.piped is None else self.piped

    def listing(self) -> Listing:
        return Listing(self.raw(), verified=True)
