"""llvmlite, for a job. Without it the job ends here."""

import sys

from irlens.llvm.child import NO_LLVMLITE

__all__ = ["llvm"]

try:
    import llvmlite.binding as llvm
except (ImportError, OSError):
    sys.exit(NO_LLVMLITE)
