"""The `declare` that a call implies."""

from irlens.ir.types import FunctionType
from irlens.ir.values import Attributes, Call, Instruction

# These decide how a value is passed, so a call and its callee must agree on them.
_IN_MEMORY = frozenset(("byval", "byref", "sret", "inalloca", "preallocated"))
_ABI = _IN_MEMORY | {
    "zeroext",
    "signext",
    "noext",
    "inreg",
    "nest",
    "alignstack",
    "swiftself",
    "swiftasync",
    "swifterror",
}
# What may stand before a call's type and is no calling convention. Those are too many to list.
_OF_RESULT = _ABI | {
    *("noalias", "nonnull", "noundef", "align", "dereferenceable", "dereferenceable_or_null", "nofpclass", "range"),
    "addrspace",
}


def declaration(instruction: Instruction, call: Call) -> str:
    """Leaves out attributes such as `nonnull`, which hold for this call and perhaps for no other."""
    signature = call.signature if isinstance(call.signature, FunctionType) else None
    types = signature.parameters if signature else instruction.types
    attributes = (*call.argument_attributes, *({} for _ in types))  # A call may pass too few.
    parameters = [" ".join([str(t), *_for_abi(each)]) for t, each in zip(types, attributes, strict=False)]
    parameters += ["..."] if signature and signature.variadic else []
    before = call.result_attributes
    convention = [
        _spelled(word, before[word]) for word in list(before)[:1] if word not in _OF_RESULT and word[0] != '"'
    ]
    space = [_spelled("addrspace", before["addrspace"])] if "addrspace" in before else []
    function = f"{call.callee!s}({', '.join(parameters)})"
    return " ".join(["declare", *convention, *_for_abi(before), str(instruction.type), function, *space])


def _for_abi(attributes: Attributes) -> list[str]:
    kept = _ABI if _IN_MEMORY.isdisjoint(attributes) else _ABI | {"align"}
    return [_spelled(word, argument) for word, argument in attributes.items() if word in kept]


def _spelled(word: str, argument: str) -> str:
    if not argument:
        return word
    return f"{word} {argument}" if word in ("align", "cc") else f"{word}({argument})"
