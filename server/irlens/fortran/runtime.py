"""What flang's runtime calls and the `CFI_*` functions do to the descriptors that they are given."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Literal

from irlens.ir.types import I8, IntType, PointerType, Type


class Action(Enum):
    READ = auto()  # leaves every descriptor as it is
    WRITE_DATA = auto()  # writes the object, and the descriptors inside it
    SET_BOUNDS = auto()
    ALLOCATE = auto()
    APPLY_MOLD = auto()
    INIT_INTRINSIC = auto()
    INIT_CHARACTER = auto()
    INIT_DERIVED = auto()
    DEALLOCATE = auto()
    DEALLOCATE_POLYMORPHIC = auto()
    MOVE_ALLOC = auto()
    ASSOCIATE = auto()
    ASSOCIATE_LOWER_BOUNDS = auto()
    ASSOCIATE_REMAPPING = auto()
    ASSOCIATE_SCALAR = auto()
    ASSIGN = auto()
    COPY_IN = auto()
    RESULT = auto()  # allocates an intrinsic's result in its first descriptor
    COPY_AND_UPDATE = auto()
    ESTABLISH = auto()
    CFI_ALLOCATE = auto()
    CFI_SECTION = auto()
    CFI_SET_POINTER = auto()
    CFI_SELECT_PART = auto()


@dataclass(frozen=True, slots=True)
class RuntimeCall:
    action: Action
    signature: str  # its leading arguments: d a descriptor, p another pointer, i an integer, b a byte
    attribute: Literal["allocatable", "pointer"] | None = None  # what its first descriptor must be
    nullifies: bool = False
    takes_type: bool = False  # an assignment that also takes on the dynamic type
    keeps_length: bool = False  # and so its type
    extents: Literal["same", "reversed"] | None = None  # of a result, against those of the first operand

    @property
    def descriptors(self) -> list[int]:
        return [position for position, letter in enumerate(self.signature) if letter == "d"]

    def accepts(self, types: tuple[Type, ...]) -> bool:
        """A reduced test may declare a runtime function with any signature, and gfortran's `CFI_establish` differs."""
        return len(types) >= len(self.signature) and all(
            type_ is I8 if letter == "b" else isinstance(type_, IntType if letter == "i" else PointerType)
            for letter, type_ in zip(self.signature, types, strict=False)
        )


def _table() -> dict[str, RuntimeCall]:
    calls = {
        "MoveAlloc": RuntimeCall(Action.MOVE_ALLOC, "dd", "allocatable"),
        "PointerAssociate": RuntimeCall(Action.ASSOCIATE, "dd", "pointer"),
        "PointerAssociateLowerBounds": RuntimeCall(Action.ASSOCIATE_LOWER_BOUNDS, "ddd", "pointer"),
        "PointerAssociateRemapping": RuntimeCall(Action.ASSOCIATE_REMAPPING, "ddd", "pointer"),
        "PointerAssociateRemappingMonomorphic": RuntimeCall(
            Action.ASSOCIATE_REMAPPING, "ddd", "pointer", keeps_length=True
        ),
        "PointerAssociateScalar": RuntimeCall(Action.ASSOCIATE_SCALAR, "dp", "pointer"),
        "PointerIsAssociatedWith": RuntimeCall(Action.READ, "dd"),
        "Assign": RuntimeCall(Action.ASSIGN, "dd"),
        "AssignSimple": RuntimeCall(Action.ASSIGN, "dd"),
        "AssignTemporary": RuntimeCall(Action.ASSIGN, "dd"),
        "AssignPolymorphic": RuntimeCall(Action.ASSIGN, "dd", takes_type=True),
        "AssignExplicitLengthCharacter": RuntimeCall(Action.ASSIGN, "dd", keeps_length=True),
        "CopyInAssign": RuntimeCall(Action.COPY_IN, "dd"),
        "CopyOutAssign": RuntimeCall(Action.WRITE_DATA, "dd"),
        "CopyOutAssignDirect": RuntimeCall(Action.WRITE_DATA, "dd"),
        "CopyOutReadOnlyCandidate": RuntimeCall(Action.READ, "d"),
        "CopyOutReadOnlyConfirm": RuntimeCall(Action.READ, "d"),
        "AllocatableDeallocateNoFinal": RuntimeCall(Action.DEALLOCATE, "d", "allocatable"),
        "ShallowCopy": RuntimeCall(Action.RESULT, "dd", extents="same"),
        "CopyAndUpdateDescriptor": RuntimeCall(Action.COPY_AND_UPDATE, "ddpii"),
        "InitializeClone": RuntimeCall(Action.WRITE_DATA, "dd"),
        "ShallowCopyDirect": RuntimeCall(Action.WRITE_DATA, "dd"),
        "SameTypeAs": RuntimeCall(Action.READ, "dd"),
        "ExtendsTypeOf": RuntimeCall(Action.READ, "dd"),
        "Transpose": RuntimeCall(Action.RESULT, "dd", extents="reversed"),
        "ioOutputDescriptor": RuntimeCall(Action.READ, "pd"),
        "ioInputDescriptor": RuntimeCall(Action.WRITE_DATA, "pd"),
    }
    for name in ("Initialize", "Destroy", "DestroyWithoutFinalization", "Finalize", "RandomNumber"):
        calls[name] = RuntimeCall(Action.WRITE_DATA, "d")
    for name in ("IsContiguous", "IsAssumedSize", "ClassIs", "Size", "SizeDim", "LboundDim", "PointerIsAssociated"):
        calls[name] = RuntimeCall(Action.READ, "d")
    for name in ("Cshift", "CshiftVector", "Eoshift", "EoshiftVector", "Adjustl", "Adjustr"):
        calls[name] = RuntimeCall(Action.RESULT, "dd", extents="same")
    attribute: Literal["allocatable", "pointer"]
    for attribute in ("allocatable", "pointer"):
        prefix = attribute.capitalize()
        calls[f"{prefix}SetBounds"] = RuntimeCall(Action.SET_BOUNDS, "diii", attribute)
        calls[f"{prefix}Allocate"] = RuntimeCall(Action.ALLOCATE, "d", attribute)
        calls[f"{prefix}AllocateSource"] = RuntimeCall(Action.ALLOCATE, "dd", attribute)
        calls[f"{prefix}ApplyMold"] = RuntimeCall(Action.APPLY_MOLD, "ddi", attribute)
        calls[f"{prefix}Deallocate"] = RuntimeCall(Action.DEALLOCATE, "d", attribute)
        calls[f"{prefix}DeallocatePolymorphic"] = RuntimeCall(Action.DEALLOCATE_POLYMORPHIC, "dp", attribute)
    for kind, action, signature in (
        ("Intrinsic", Action.INIT_INTRINSIC, "diii"),
        ("Character", Action.INIT_CHARACTER, "diii"),
        ("Derived", Action.INIT_DERIVED, "dpi"),
    ):
        calls[f"AllocatableInit{kind}ForAllocate"] = RuntimeCall(action, signature, "allocatable")
        calls[f"PointerNullify{kind}"] = RuntimeCall(action, signature, "pointer", nullifies=True)
    return {PREFIX + name: call for name, call in calls.items()} | {
        "@CFI_establish": RuntimeCall(Action.ESTABLISH, "dpbbibp"),
        "@CFI_allocate": RuntimeCall(Action.CFI_ALLOCATE, "dppi"),
        "@CFI_deallocate": RuntimeCall(Action.DEALLOCATE, "d"),
        "@CFI_section": RuntimeCall(Action.CFI_SECTION, "ddppp"),
        "@CFI_select_part": RuntimeCall(Action.CFI_SELECT_PART, "ddii"),
        "@CFI_setpointer": RuntimeCall(Action.CFI_SET_POINTER, "ddp"),
        "@CFI_address": RuntimeCall(Action.READ, "d"),
        "@CFI_is_contiguous": RuntimeCall(Action.READ, "d"),
    }


PREFIX = "@_FortranA"
COPY_IN = f"{PREFIX}CopyInAssign"
_CALLS = _table()
# The intrinsics that have one entry point for each type, or that differ only in what they compute.
_TYPED = r"(?:(?:Integer|Unsigned|Real|Complex|Logical)\d+)"
_REDUCTION = r"(?:All|Any|Count|Parity|IAll|IAny|IParity|Norm2|Sum|Product|Maxval|Minval)"
_FAMILIES = {
    rf"{_REDUCTION}Dim|M(?:ax|in)valCharacter|(?:Max|Min|Find)loc(?:Dim|Character|{_TYPED})?|Matmul(?:Transpose)?{_TYPED}*"
    r"|Trim|Repeat|Pack|Unpack|Reshape|Spread|Transfer|TransferSize": RuntimeCall(Action.RESULT, "dd"),
    rf"{_REDUCTION}(?:_?\d+|(?:Integer|Unsigned|Real)\d+)?": RuntimeCall(Action.READ, "d"),
    r"DotProduct(?:Logical|(?:Integer|Unsigned|Real)\d+)": RuntimeCall(Action.READ, "dd"),
}


@lru_cache(maxsize=1024)
def _in_family(callee: str) -> RuntimeCall | None:
    return next((call for pattern, call in _FAMILIES.items() if re.fullmatch(pattern, callee[len(PREFIX) :])), None)


def runtime_call(callee: object, types: tuple[Type, ...]) -> RuntimeCall | None:
    if not isinstance(callee, str):
        return None
    call = _CALLS.get(callee) or (_in_family(callee) if callee.startswith(PREFIX) else None)
    return call if call and call.accepts(types) else None
