"""What the engine knows about an instruction or a global, already in source terms."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from irlens.debuginfo.locations import Location
from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.tree import Expr
from irlens.fortran.descriptor import DescriptorLayout

Quantity: TypeAlias = int | str  # a number, or an expression such as "nx*ny"
Constant: TypeAlias = "int | float | str | list[Constant | None]"  # a string is a pointer, such as "null"
Basis: TypeAlias = Literal["declared", "inferred"]
Role: TypeAlias = Literal["variable", "address", "read", "write", "allocation", "call", "value"]
Reason: TypeAlias = Literal[
    "copy-in", "copy-in-out", "constant", "by-value",
    "argument", "assigned", "overlap", "pointer", "unoptimised", "mask", "output", "operand", "concatenation", "string",
    "constructor", "container", "copy",
    "intrinsic", "function",
    "reallocation", "components", "assignment", "growth", "node",
    "automatic", "private",
]  # fmt: skip
_CAUSES: dict[Reason, str] = {  # the rest are expressions
    **dict.fromkeys(("copy-in", "copy-in-out", "constant", "by-value"), "copy-in"),
    **dict.fromkeys(("constructor", "container", "copy"), "constructor"),
    **dict.fromkeys(("intrinsic", "function"), "result"),
    **dict.fromkeys(("reallocation", "components", "assignment", "growth", "node"), "reallocation"),
    **dict.fromkeys(("automatic", "private"), "automatic"),
}


@dataclass(slots=True)
class SourceObject:
    expr: str
    type: SourceType | None


@dataclass(slots=True)
class Temporary:
    """Why the compiler, its runtime or the standard library allocates where the source does not."""

    reason: Reason
    holds: str | None = None  # `a(j, :)`, `matmul(a, b)`
    target: str | None = None  # the routine that it is passed to, or what it is assigned to
    condition: str | None = None  # "a(j, :) is not contiguous"; None if it happens whenever it is reached
    statement: int | None = None  # the location of the user's line, where the allocation lies in inlined code
    has_gaps: bool = False  # it is a row, a component or a stepped section: declaring its array contiguous won't help

    @property
    def cause(self) -> str:
        return _CAUSES.get(self.reason, "expression")


@dataclass(slots=True)
class Allocation:
    storage: Literal["stack", "global", "heap"]
    allocator: str | None = None
    element: SourceType | None = None
    count: Quantity | None = None
    bytes: Quantity | None = None
    shape: list[tuple[Quantity, Quantity]] | None = None  # inclusive bounds in source order; "?" if unknown
    classes: list[str] = field(default_factory=list)  # what it may be, where several `new`s were merged
    temporary: Temporary | None = None
    loop_depth: int | None = None  # the loops around it in the IR; None for a variable of a fixed size


@dataclass(slots=True)
class Dimension:
    lower: Quantity | None
    extent: Quantity | None
    stride: Quantity | None  # in bytes
    upper: Quantity | None


@dataclass(slots=True)
class Descriptor:
    """A Fortran descriptor's contents at one instruction. None means unknown."""

    operand: str
    layout: DescriptorLayout
    expr: str | None = None
    declared: SourceType | None = None
    base: str | None = None  # "null", "%44 = malloc(8*n)", "a(2, 5)"
    elem_len: Quantity | None = None
    version: int | None = None
    rank: int | None = None
    type_code: int | None = None
    type: str | None = None  # "real(8)", "character(len=16)", "type(cell)"
    attribute: Literal["allocatable", "pointer", "other"] | None = None
    extra: int | None = None
    dynamic_type: str | None = None
    dims: list[Dimension] = field(default_factory=list)
    bounds: list[Dimension] = field(default_factory=list)  # of `expr`, where it is whole and they tell something
    contiguous: bool | None = None
    addressed: range = range(0)  # the bytes of it that the instruction is about, if not the whole


@dataclass(slots=True)
class PointsInto:
    expr: str | None
    allocation: Allocation | None
    offset: Quantity | None


@dataclass(slots=True)
class Argument:
    parameter: str | None = None
    expr: str | None = None  # as it would be written, so C has its `&`
    type: SourceType | None = None
    constant: "Constant | None" = None
    points_into: PointsInto | None = None
    descriptor: Descriptor | None = None
    pointee: SourceType | None = None  # for an address, what really lies there, also behind a `void *`
    whole: bool = False  # the address of a whole variable or member, not of an element
    copy_in: bool = False  # a contiguous copy that the compiler made for this call


@dataclass(slots=True)
class Access:
    expr: str
    mode: Literal["read", "write"]
    pattern: Literal["contiguous", "strided", "indirect", "invariant"] | None
    array: str | None = None  # `m%rho` for `m%rho(i, j)`
    has_unknown_stride: bool = False  # it runs down the first dimension of an array that may have gaps


@dataclass(slots=True)
class Loop:
    role: Literal["scalar", "vector", "remainder"]
    location: Location | None = None
    width: int | None = None
    interleave: int | None = None
    trips: Quantity | None = None
    accesses: list[Access] = field(default_factory=list)
    unroll: int | None = None  # copies of a scalar loop's body
    guard: str | None = None  # what selects this version of the source's loop
    dead: bool = False  # no conforming program meets the guard
    is_epilogue: bool = False  # a narrower vector loop, which goes on where a wider one stopped


@dataclass(slots=True)
class SourceLoop:
    """All that the optimiser made of one loop of the source."""

    versions: dict[str, Loop]  # by the header's label, in the order that they run
    working: str  # the version that does most of the work
    depth: int  # the loops around it
    is_innermost: bool


@dataclass(slots=True)
class Container:
    """The struct that an address lies in."""

    type: SourceType
    offset: int
    expr: str | None = None


@dataclass(slots=True)
class Fact:
    role: Role
    language: str  # as in `debuginfo.types.Language`
    expr: str | None = None
    type: SourceType | None = None
    basis: Basis | None = None
    evidence: str | None = None  # "argument m, member rho"
    unknown: str | None = None
    allocation: Allocation | None = None
    candidates: list[SourceObject] = field(default_factory=list)
    covers: list[SourceObject] = field(default_factory=list)
    callee: str | None = None
    has_receiver: bool = False  # `callee` starts with the object that is the first argument
    arguments: list[Argument] | None = None
    descriptors: list[Descriptor] = field(default_factory=list)
    descriptor_field: str | None = None  # "m%rho: extent of dim 2"
    loop: Loop | None = None
    constant: "Constant | None" = None
    container: Container | None = None
    declaration: Location | None = None  # of the variable that `expr` starts from
    stored: str | None = None
    condition: str | None = None
    computes: str | None = None
    returned: str | None = None
    label: str | None = None  # what a hint calls an object that `expr` cannot name: "in word"
    tree: Expr | None = None  # of `expr`, where that is a place
    for_user: "Fact | None" = None  # the same in the user's own frame and the library's public words, if that differs
    summary: str | None = None  # a whole hint, where no other field says it: "overlap check: y against x"
    notes: list[str] = field(default_factory=list)  # further sentences for a hover
    is_brief: bool = False  # for a hint: in the user's words, and without what only a hover or a record shows

    @property
    def user_expr(self) -> str | None:
        return self.for_user.expr if self.for_user and self.for_user.expr != self.expr else None

    @property
    def hint_name(self) -> str | None:
        shown = self.for_user or self
        return shown.label or shown.expr

    @property
    def says_something(self) -> bool:
        told = self.expr or self.callee or self.allocation or self.descriptors or self.candidates or self.covers
        if self.label or self.stored or self.condition or self.computes or self.returned:
            return True
        return bool(told or self.type or self.unknown or self.arguments or self.loop or self.summary or self.notes) or (
            self.constant is not None
        )
