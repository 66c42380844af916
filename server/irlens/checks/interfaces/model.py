"""What is kept of a module for comparing it with others: small, plain data that holds no IR text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from irlens.checks.finding import Severity, Span
from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.actuals import Actual
from irlens.engine.facts.summaries.model import Summary, Variable

Category: TypeAlias = Literal[
    "integer",
    "logical",
    "real",
    "complex",
    "character",  # Fortran's
    "byte",  # C's `char`, which also stands for raw memory
    "address",
    "procedure",
    "record",
    "void",
    "unknown",
]

Passing: TypeAlias = Literal[
    "value",
    "part",  # a further register of the aggregate that the parameter before it passes by value
    "reference",  # the address of bare data
    "descriptor",
    "gfortran descriptor",
    "address",  # of anything at all, like `void *`
]


@dataclass(frozen=True, slots=True)
class Data:
    """The type of a scalar, or of an array's element."""

    category: Category
    size: int | None  # in bytes; of one character for a string
    spelling: str
    length: int | None = field(default=None, kw_only=True)  # of a character function's result
    members: tuple[Member, ...] | None = None  # of a record, by offset, with nested records opened


@dataclass(frozen=True, slots=True)
class Member:
    """`count` scalars in a row."""

    name: str
    offset: int
    data: Data
    count: int = 1


@dataclass(frozen=True, slots=True)
class Parameter:
    """One parameter or argument of the IR."""

    passing: Passing
    data: Data | None = None
    name: str | None = None  # a parameter's name, or an argument's expression
    rank: int | None = None
    attribute: Literal["allocatable", "pointer", "other"] | None = None  # of a descriptor
    count: int | None = None  # the elements of a whole array, if constant
    doubtful: bool = False  # `data` is an integer type that flang also writes for what it cannot describe
    length: int | None = None  # of a string, if constant
    observed: bool = False  # found by following the data, and not in a declaration


@dataclass(frozen=True, slots=True)
class Interface:
    """A definition, a declaration, or one call."""

    name: str
    is_fortran: bool
    parameters: tuple[Parameter, ...]
    lengths: int  # hidden character lengths, which follow the parameters
    result: Data
    result_in_memory: bool = False
    variadic: bool = False
    source: Location | None = None
    result_slots: int = 0  # parameters that only the debug info shows to be for the result

    @property
    def hidden(self) -> int:
        """An array or string that is the result, and a string's length, come before the parameters of the source."""
        is_string = self.is_fortran and self.result.category == "character" and self.result.size is None
        return 2 if is_string else self.result_slots


@dataclass(frozen=True, slots=True)
class Call:
    symbol: str
    span: Span  # its line counts from the caller's first
    source: Location | None
    passed: Interface | None  # None where the compiler held the call to the declaration
    uses_result: bool = True
    lengths: tuple[int | None, ...] = ()  # the hidden ones
    actuals: tuple[Actual, ...] = ()  # only for a library that has no IR
    is_conditional: bool = False  # likewise


@dataclass(frozen=True, slots=True)
class Procedure:
    """What one `define` or `declare` contributes. It stays true when the function moves in its file."""

    interface: Interface | None  # None if no other file can disagree with it
    is_exported: bool
    calls: tuple[Call, ...] = ()
    summary: Summary | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """A common block, or a C variable that may stand for one."""

    name: str
    is_common: bool
    size: int
    padded_size: int
    source: Location | None
    data: Data | None = None  # of a variable's element
    is_fortran: bool = False


@dataclass(frozen=True, slots=True)
class Unit:
    """One module. The keys are symbols, and lines count from 0."""

    file: str
    definitions: Mapping[str, tuple[int, Procedure]]
    declarations: Mapping[str, tuple[int, Procedure]]
    blocks: Mapping[str, tuple[int, Block]]
    variables: Mapping[str, Variable] = field(default_factory=dict)
    is_fortran: bool = False


@dataclass(frozen=True, slots=True)
class Mismatch:
    """How a call disagrees with one definition."""

    code: str
    message: str
    severity: Severity = "warning"
    is_about_variable: bool = False  # the cause is how the actual is declared, however often it is passed
    subject: str = ""  # as in `Finding`
