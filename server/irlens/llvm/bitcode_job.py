"""The child's side of reading bitcode. It answers one module after another, until its input ends."""

import pickle
import sys
from contextlib import suppress

from irlens.llvm.binding import llvm


def _answer(data: bytes) -> tuple[bytes, bool] | str:
    """The module's text and whether it verifies, or else LLVM's reason for refusing it."""
    try:
        with llvm.create_context() as context, llvm.parse_bitcode(data, context) as module:
            return str(module).encode(), _verifies(module)
    except (RuntimeError, UnicodeDecodeError) as error:
        return str(error)


def _verifies(module: llvm.ModuleRef) -> bool:
    try:
        module.verify()
    except (RuntimeError, UnicodeDecodeError):
        return False
    return True


if __name__ == "__main__":
    # Otherwise the reader aborts the process on a broken module, and strips broken debug info in silence.
    llvm.set_option("irlens", "-disable-auto-upgrade-debug-info")
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
