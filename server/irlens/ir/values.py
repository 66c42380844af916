"""Operands, instructions and metadata nodes, as the parser leaves them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from irlens.ir.types import Type


class Special(Enum):
    NULL = "null"
    UNDEF = "undef"
    POISON = "poison"
    ZERO = "zeroinitializer"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Aggregate:
    """A struct, array or vector written element by element."""

    elements: tuple[Value, ...]
    types: tuple[Type, ...]


@dataclass(frozen=True, slots=True)
class Splat:
    element: Value


@dataclass(frozen=True, slots=True)
class Opaque:
    """An operand with no value to compute: inline assembly, `blockaddress`, `ptrauth` and the like."""

    text: str


@dataclass(frozen=True, slots=True)
class Ref:
    """`!12`."""

    number: int


@dataclass(frozen=True, slots=True)
class Typed:
    """A value inside metadata, such as `i64 8`."""

    type: Type
    value: Value


@dataclass(slots=True, eq=False)
class Node:
    """`!DIBasicType(name: "int")` has a kind and fields; `!{…}` has the kind "" and items, as `DIExpression` has."""

    kind: str
    fields: dict[str, Metadatum]
    items: tuple[Metadatum, ...]
    number: int | None  # None for a node written inline


# Strings are unescaped. Bare words (`DW_TAG_member`, `DIFlagA | DIFlagB`) are strings too, and `null` is None.
Metadatum: TypeAlias = "Ref | Node | Typed | str | int | bool | None"

# Attribute name to its argument text, or "": `{"captures": "none", "readonly": "", "align": "8"}`.
Attributes: TypeAlias = Mapping[str, str]


@dataclass(slots=True, eq=False)
class Call:
    callee: Value
    signature: Type | None  # the function type, where the call spells it out
    argument_attributes: tuple[Attributes, ...]
    result_attributes: Attributes
    attributes: Attributes  # those written on the call; a group is a key such as "#3"
    bundles: tuple[tuple[str, tuple[Value, ...]], ...]


@dataclass(slots=True, eq=False)
class DebugRecord:
    variable: Metadatum
    expression: tuple[str | int, ...]  # `("DW_OP_plus_uconst", 8, "DW_OP_stack_value")`
    address: Value | None = None  # `dbg_assign` only
    address_expression: tuple[str | int, ...] = ()


@dataclass(slots=True, eq=False)
class Instruction:
    """An instruction, a constant expression, or a debug record.

    Value operands are in the order written, and labels are apart from them:

    - `store`: value, address. `getelementptr`: base, indices. `alloca`: the count, if it has one.
    - `call`, `invoke`, `callbr`: the arguments alone.
    - `phi`: `operands[i]` comes from `labels[i]`.
    - `br`: the condition, if any. `switch`: the value, then each case, with the default as `labels[0]`.
    - `dbg_value`, `dbg_declare`, `dbg_assign`, `dbg_label`, from a record or an `llvm.dbg.*` call alike: the
      locations, with a `DIArgList` spread out.
    - `error`: a line that could not be read. It still has its `result`.
    """

    opcode: str
    result: str | None  # also for an unnamed value, which gets its number
    type: Type  # of the result; `void` if there is none
    operands: tuple[Value, ...]
    types: tuple[Type, ...]  # of the operands
    line: int = 0  # counted from the function's `define` line, which is 0
    dbg: int | None = None  # the number of its `!dbg` node
    flags: tuple[str, ...] = ()  # `inbounds`, `nsw`, `disjoint`, `volatile`; a predicate or atomic operation is last
    source_type: Type | None = None  # what a `getelementptr` steps over or an `alloca` allocates
    labels: tuple[str, ...] = ()  # with their `%`
    indices: tuple[int, ...] = ()  # of `extractvalue` and `insertvalue`
    call: Call | None = None
    debug: DebugRecord | None = None
    attachments: Mapping[str, Metadatum] | None = None  # all but `!dbg`, by name without the `!`
    error: str | None = None
    last_line: int = 0  # later than `line` if it spans lines


# A name keeps its sigil and has one spelling, quoted only where LLVM would quote it: `%12`, `@g`, `%"a b"`.
# An integer is signed as written, and `true` is 1. `c"…"` is bytes. A constant expression is an `Instruction`.
Value: TypeAlias = "str | int | float | bytes | Special | Aggregate | Splat | Opaque | Instruction | Ref | Node"
