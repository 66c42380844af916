"""The child's side of reading bitcode: bitcode in; its text out, then one byte that says whether it verifies."""

import llvmlite.binding as llvm

from irlens.llvm.child import serve


def _disassemble(data: bytes) -> bytes:
    # Otherwise the reader aborts the process on a broken module, and strips broken debug info in silence.
    llvm.set_option("irlens", "-disable-auto-upgrade-debug-info")
    module = llvm.parse_bitcode(data, llvm.create_context())
    output = str(module).encode() + bytes([_verifies(module)])
    module.detach()  # The process is about to exit, so freeing it would be wasted time.
    return output


def _verifies(module: llvm.ModuleRef) -> bool:
    try:
        module.verify()
    except (RuntimeError, UnicodeDecodeError):
        return False
    return True


if __name__ == "__main__":
    serve(_disassemble)
