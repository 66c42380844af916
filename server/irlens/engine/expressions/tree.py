"""Source expressions as trees. Whether one is complete, how long it is and whose it is are questions to the tree."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import Literal, TypeAlias

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Member, Record, SourceType, is_librarys_own

# What a tree holds anywhere in it, as bits of `Expr.marks`. They are plain numbers, since every node joins them.
IR_NAME = 1
UNKNOWN_PART = 2
OLD = 4
LIBRARY = 8  # a variable or member of the standard library
CAST = 16
INFERRED = 32
CALL = 64
FOREIGN = 128  # a variable of another frame
GAP = IR_NAME | UNKNOWN_PART

Change: TypeAlias = "Callable[[Expr], Expr]"


class Origin(Enum):
    """How a node is known. Only the nodes that claim something of the source have one; the rest restate the IR."""

    DEBUG_INFO = auto()
    ALIAS_TAG = auto()
    SYMBOL = auto()
    USE = auto()
    SIZE = auto()
    SOURCE_TEXT = auto()


class Expr:
    """Never changed once made. Two trees are equal if they read the same. `length` is near that of the text."""

    __slots__ = ("_read_as", "length", "marks", "type")

    length: int
    marks: int
    type: SourceType | None

    def parts(self) -> Sequence[Expr]:
        return ()

    def changed(self, change: Change) -> Expr:
        """With each direct part replaced."""
        return self

    def key(self) -> Hashable:
        return ()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Expr) and type(other) is type(self) and self.key() == other.key())

    def __hash__(self) -> int:
        return hash(self.key())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.key()!r})"

    def _join(self, parts: Sequence[Expr], length: int, marks: int = 0) -> None:
        for part in parts:
            length += part.length
            marks |= part.marks
        self.length, self.marks = length, marks

    @property
    def read_as(self) -> str | None:
        """For a library's member that is used as a value, the IR's name for that value."""
        return getattr(self, "_read_as", None)

    def remember(self, ir_name: str | None) -> Expr:
        """While it is being made."""
        if self.marks & LIBRARY:
            self._read_as = ir_name
        return self

    @property
    def is_complete(self) -> bool:
        """It has no IR name and no unknown part."""
        return not self.marks & GAP

    @property
    def is_current(self) -> bool:
        """It is complete, and could be evaluated here: no part of it is a value from earlier."""
        return not self.marks & (GAP | OLD)

    @property
    def is_users_own(self) -> bool:
        return not self.marks & (GAP | LIBRARY)

    @property
    def basis(self) -> Literal["declared", "inferred"]:
        return "inferred" if self.marks & INFERRED else "declared"

    def walk(self) -> Iterator[Expr]:
        yield self
        for part in self.parts():
            yield from part.walk()


class Name(Expr):
    """A variable, a function or an enumerator."""

    __slots__ = ("origin", "text", "variable")

    def __init__(
        self,
        text: str,
        origin: Origin,
        type: SourceType | None = None,
        variable: Variable | None = None,
        is_foreign: bool = False,
    ) -> None:
        self.text, self.origin, self.type, self.variable = text, origin, type, variable
        self.length = len(text)
        self.marks = (0 if origin is Origin.DEBUG_INFO else INFERRED) | (FOREIGN if is_foreign else 0)
        if variable is not None and not variable.is_users:
            self.marks |= LIBRARY

    def key(self) -> Hashable:
        return self.text


class IrName(Expr):
    __slots__ = ("text",)

    def __init__(self, text: str, type: SourceType | None = None) -> None:
        self.text, self.type, self.length, self.marks = text, type, len(text), IR_NAME

    def key(self) -> Hashable:
        return self.text


class Unknown(Expr):
    __slots__ = ()

    def __init__(self) -> None:
        self.type, self.length, self.marks = None, 1, UNKNOWN_PART


class Constant(Expr):
    """A number, a truth value, a string, or with None the null pointer."""

    __slots__ = ("value",)

    def __init__(self, value: bool | int | float | str | None, type: SourceType | None = None) -> None:
        self.value, self.type, self.length, self.marks = value, type, len(str(value)), 0

    def key(self) -> Hashable:
        return repr(self.value)


class Field(Expr):
    """A member of `owner`, which is a `record`, reached `through` its bases and anonymous members."""

    __slots__ = ("member", "origin", "owner", "record", "through")

    def __init__(
        self, owner: Expr, member: Member, record: Record | None, through: tuple[Member, ...], origin: Origin
    ) -> None:
        self.owner, self.member, self.record, self.through, self.origin = owner, member, record, through, origin
        self.type, self.length = member.type, owner.length + 1 + len(member.name)
        self.marks = owner.marks if origin is Origin.DEBUG_INFO else owner.marks | INFERRED
        if (through or member.is_private or (record and record.is_library)) and self.is_librarys:
            self.marks |= LIBRARY

    @property
    def is_librarys(self) -> bool:
        """Of the standard library, or kept private by another."""
        record = self.through[-1].type.bare if self.through else self.record
        if self.member.is_private and isinstance(record, Record) and record.is_installed:
            return True
        if not self.through:
            return self.record is not None and self.record.is_library
        records = (self.record, *(base.type.bare for base in self.through))
        return any(isinstance(record, Record) and record.is_library for record in records)

    def parts(self) -> Sequence[Expr]:
        return (self.owner,)

    def changed(self, change: Change) -> Expr:
        return Field(change(self.owner), self.member, self.record, self.through, self.origin)

    def key(self) -> Hashable:
        return self.owner, self.member.name, self.member.bit_offset, tuple(base.name for base in self.through)


class Index(Expr):
    """An element of an array or behind a pointer, a section or a substring. The fastest subscript comes first."""

    __slots__ = ("array", "origin", "subscripts")

    def __init__(self, array: Expr, subscripts: tuple[Expr, ...], type: SourceType | None, origin: Origin) -> None:
        self.array, self.subscripts, self.type, self.origin = array, subscripts, type, origin
        marks = array.marks if origin is Origin.DEBUG_INFO else array.marks | INFERRED
        self._join(subscripts, array.length + 2 * len(subscripts), marks)

    def parts(self) -> Sequence[Expr]:
        return (self.array, *self.subscripts)

    def changed(self, change: Change) -> Expr:
        return Index(change(self.array), tuple(map(change, self.subscripts)), self.type, self.origin)

    def key(self) -> Hashable:
        return self.array, self.subscripts


class Range(Expr):
    """Of subscripts, with both ends included. A part that is None is left out."""

    __slots__ = ("first", "last", "step")

    def __init__(self, first: Expr | None = None, last: Expr | None = None, step: Expr | None = None) -> None:
        self.first, self.last, self.step, self.type = first, last, step, None
        self._join(self.parts(), 1)

    def parts(self) -> Sequence[Expr]:
        return [part for part in (self.first, self.last, self.step) if part]

    def changed(self, change: Change) -> Expr:
        return Range(*(part and change(part) for part in (self.first, self.last, self.step)))

    def key(self) -> Hashable:
        return self.first, self.last, self.step


class Unary(Expr):
    __slots__ = ("operand",)

    MARKS = 0
    LENGTH = 1

    def __init__(self, operand: Expr, type: SourceType | None = None) -> None:
        self.operand, self.type = operand, type
        self.length, self.marks = operand.length + self.LENGTH, operand.marks | self.MARKS

    def parts(self) -> Sequence[Expr]:
        return (self.operand,)

    def changed(self, change: Change) -> Expr:
        return type(self)(change(self.operand), self.type)

    def key(self) -> Hashable:
        return self.operand


class Dereference(Unary):
    __slots__ = ()

    def changed(self, change: Change) -> Expr:
        return dereferenced(change(self.operand), self.type)


class Address(Unary):
    __slots__ = ()

    def changed(self, change: Change) -> Expr:
        return address_of(change(self.operand))


class Old(Unary):
    """The value that the operand had earlier, and has no longer."""

    __slots__ = ()

    MARKS = OLD
    LENGTH = 5

    def __init__(self, operand: Expr, type: SourceType | None = None) -> None:
        super().__init__(_without_old(operand), type)


def _without_old(expr: Expr) -> Expr:
    """All of an earlier value's parts are earlier ones."""
    if not expr.marks & OLD:
        return expr
    return expr.operand if isinstance(expr, Old) else expr.changed(_without_old)


class Cast(Expr):
    __slots__ = ("operand", "origin", "to")

    def __init__(self, operand: Expr, to: SourceType, origin: Origin) -> None:
        self.operand, self.to, self.type, self.origin = operand, to, to, origin
        self.length = operand.length + 3 + (len(to.name) or 8)
        self.marks = operand.marks | CAST | (0 if origin is Origin.DEBUG_INFO else INFERRED)
        if to.language == "c++" and is_librarys_own(to):
            self.marks |= LIBRARY

    def parts(self) -> Sequence[Expr]:
        return (self.operand,)

    def changed(self, change: Change) -> Expr:
        return Cast(change(self.operand), self.to, self.origin)

    def key(self) -> Hashable:
        return self.operand, self.to.name, self.to.size


class Call(Expr):
    """Of a function of the program, or with `receiver`, of that object's method; with no name, through that pointer."""

    __slots__ = ("arguments", "name", "receiver")

    def __init__(
        self, name: str, arguments: tuple[Expr, ...], receiver: Expr | None = None, type: SourceType | None = None
    ) -> None:
        self.name, self.arguments, self.receiver, self.type = name, arguments, receiver, type
        self._join(self.parts(), len(name) + 2 * max(len(arguments), 1) + (receiver is not None), CALL)

    def parts(self) -> Sequence[Expr]:
        return (self.receiver, *self.arguments) if self.receiver else self.arguments

    def changed(self, change: Change) -> Expr:
        return Call(self.name, tuple(map(change, self.arguments)), self.receiver and change(self.receiver), self.type)

    def key(self) -> Hashable:
        return self.name, self.arguments, self.receiver


class Operation(Expr):
    """An operator as C writes it, `?` for a choice, or the name of a function that the language has built in."""

    __slots__ = ("operands", "operator")

    def __init__(self, operator: str, *operands: Expr, type: SourceType | None = None) -> None:
        self.operator, self.operands, self.type = operator, operands, type
        self._join(operands, len(operator) + len(operands))

    def parts(self) -> Sequence[Expr]:
        return self.operands

    def changed(self, change: Change) -> Expr:
        return Operation(self.operator, *map(change, self.operands), type=self.type)

    def key(self) -> Hashable:
        return self.operator, self.operands


class Product(Expr):
    """Of integers."""

    __slots__ = ("factors",)

    def __init__(self, factors: tuple[Expr, ...]) -> None:
        self.factors, self.type = factors, None
        self._join(factors, len(factors) - 1)

    def parts(self) -> Sequence[Expr]:
        return self.factors

    def changed(self, change: Change) -> Expr:
        return Product(tuple(map(change, self.factors)))

    def key(self) -> Hashable:
        return self.factors


class Gives(Enum):
    VALUE = auto()
    OBJECT = auto()  # a reference, which has an address
    ELEMENTS = auto()  # a pointer to what its owner's `[]` gives
    TARGET = auto()  # a pointer to what its owner's `*` gives
    FIRST = auto()  # the first node of a list that ends in a null pointer
    NEIGHBOUR = auto()  # another iterator
    VARIANT = auto()  # which one a Rust enum is; the word has the enum's type


class Word(Call):
    """A method of a library type that stands for one of its private members, and is never really called. Unless it
    `is_sure`, the member is only sometimes what the method gives, and stays private."""

    __slots__ = ("gives", "is_sure", "owner")

    def __init__(
        self, owner: Expr, name: str, type: SourceType | None = None, gives: Gives = Gives.VALUE, is_sure: bool = True
    ) -> None:
        is_function = gives in (Gives.NEIGHBOUR, Gives.VARIANT)
        super().__init__(name, (owner,) if is_function else (), None if is_function else owner, type)
        self.owner, self.gives, self.is_sure = owner, gives, is_sure
        self.marks = owner.marks if is_sure else owner.marks | LIBRARY

    def changed(self, change: Change) -> Expr:
        return Word(change(self.owner), self.name, self.type, self.gives, self.is_sure)


class Private(Unary):
    """Some private member of the operand."""

    __slots__ = ()

    MARKS = LIBRARY
    LENGTH = 8


Term: TypeAlias = tuple[int, Expr]  # a whole factor, and what it multiplies


class Sum(Expr):
    """Of integers, so the order of its terms is free; or of a pointer and a count of elements."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: tuple[Term, ...], constant: int = 0) -> None:
        self.terms, self.constant, self.type = terms, constant, None
        length, marks = len(str(abs(constant))) if constant else -1, 0
        for factor, term in terms:
            length += term.length + (1 if factor in (1, -1) else 2 + len(str(abs(factor))))
            marks |= term.marks
        self.length, self.marks = length, marks

    def parts(self) -> Sequence[Expr]:
        return [term for _, term in self.terms]

    def changed(self, change: Change) -> Expr:
        return Sum(tuple((factor, change(term)) for factor, term in self.terms), self.constant)

    def key(self) -> Hashable:
        return self.terms, self.constant


UNKNOWN = Unknown()
NULL_POINTER = Constant(None)
WIDEST = 128  # bits; no source spells a wider number, and Python refuses to print the widest


def name_of_variable(variable: Variable) -> Name:
    return Name(variable.name, Origin.DEBUG_INFO, variable.type, variable)


def address_of(object: Expr) -> Expr:
    return object.operand if type(object) is Dereference else Address(object)


def dereferenced(pointer: Expr, type: SourceType | None = None) -> Expr:
    return pointer.operand if isinstance(pointer, Address) else Dereference(pointer, type)


def product(factors: Sequence[Expr]) -> Expr:
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def total(terms: Sequence[Term], constant: int = 0) -> Expr:
    if constant.bit_length() > WIDEST or any(factor.bit_length() > WIDEST for factor, _ in terms):
        return UNKNOWN
    if not terms:
        return Constant(constant)
    return terms[0][1] if len(terms) == 1 and terms[0][0] == 1 and not constant else Sum(tuple(terms), constant)


def added(*terms: Term) -> Expr:
    """With the sums among them opened, and like terms gathered."""
    factors: dict[Expr, int] = {}
    constant = 0
    for scale, part in terms:
        if isinstance(part, Constant) and isinstance(part.value, int):
            constant += scale * part.value
        elif isinstance(part, Sum):
            constant += scale * part.constant
            for factor, term in part.terms:
                factors[term] = factors.get(term, 0) + scale * factor
        else:
            factors[part] = factors.get(part, 0) + scale
    if UNKNOWN in factors:  # two unknowns do not cancel
        return UNKNOWN
    return total([(factor, term) for term, factor in factors.items() if factor], constant)


def start_of(expr: Expr) -> Expr:
    """What an object's name starts from: `g` in `g->cells[i].mass`."""
    while True:
        if isinstance(expr, Field):
            expr = expr.owner
        elif isinstance(expr, Index):
            expr = expr.array
        elif isinstance(expr, (Dereference, Address)):
            expr = expr.operand
        else:
            return expr


def is_nameless(expr: Expr) -> bool:
    """It starts from an IR name, or from nothing."""
    return isinstance(start_of(expr), (IrName, Unknown))


def says_nothing(expr: Expr) -> bool:
    """It is no more than an IR name, which its line has already."""
    while isinstance(expr, (Dereference, Address, Private)):
        expr = expr.operand
    return isinstance(expr, (IrName, Unknown))


def library_object(expr: Expr) -> Expr:
    """The object that a library's member is a part of: `v` for `v._M_impl._M_start`."""
    while isinstance(expr, Field) and expr.is_librarys:
        expr = expr.owner
    return expr
