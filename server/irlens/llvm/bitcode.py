"""Bitcode to text."""

import re
from typing import NamedTuple

from irlens.llvm.child import LLVMError, Refused, run_job

_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")  # bare, and in the wrapper that Darwin uses
_VERSIONS = re.compile(r"Producer: '[^'\d]*(\d+)[^']*' Reader: 'LLVM (\d+)")


class Listing(NamedTuple):
    text: bytes
    verified: bool  # LLVM's verifier is known to accept it


def is_bitcode(start: bytes) -> bool:
    return start.startswith(_MAGIC)


def disassemble(data: bytes) -> Listing:
    """Raises `LLVMError`."""
    try:
        output = run_job("irlens.llvm.bitcode_job", data)
    except Refused as refusal:
        raise LLVMError(_explain(str(refusal))) from None
    return Listing(output[:-1], verified=bool(output[-1]))


def _explain(message: str) -> str:
    versions = _VERSIONS.search(message)
    if versions and int(versions[1]) > int(versions[2]):
        return (
            f"this bitcode is from LLVM {versions[1]}, which is newer than the LLVM {versions[2]} in irlens; "
            "turn it into text with that release's llvm-dis"
        )
    return f"damaged bitcode: {message.splitlines()[-1]}"
