"""What flang's runtime allocates unasked: copies of arguments, results of intrinsics, and in assignments."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Character, Pointer, Record, SourceType, innermost
from irlens.engine.expressions.tree import Call, Expr, Name, Origin
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.descriptors.descriptor_terms import in_source_terms, plain_extent
from irlens.engine.facts.descriptors.sections import target_of
from irlens.engine.facts.instructions.copy_in import call_that_copies
from irlens.engine.facts.model import Allocation, Fact, Quantity, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, as_number
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values import symbols
from irlens.engine.values.arithmetic import is_null
from irlens.engine.values.polynomial import Number, Poly
from irlens.fortran.descriptor import ALLOCATABLE, POINTER
from irlens.fortran.runtime import PREFIX, Action, runtime_call
from irlens.ir.types import IntType
from irlens.ir.values import Instruction

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.temporaries import Temporaries

START_CONSTRUCTOR = f"{PREFIX}InitArrayConstructorVector"
ELLIPSIS = Name("…", Origin.USE)  # an argument that has no name
_COPY_OUT = f"{PREFIX}CopyOutAssign"
_CLONE = f"{PREFIX}InitializeClone"
_VARIANT = re.compile(r"(Dim|Vector|Character|Size|(Integer|Unsigned|Real|Complex|Logical)\d+)+$")
_DEEPEST_COMPONENT = 8


def may_allocate(call: Instruction) -> bool:
    name = direct_callee(call)
    row = runtime_call(name, call.types)
    return name in (START_CONSTRUCTOR, _CLONE) or bool(
        row and row.action in (Action.COPY_IN, Action.RESULT, Action.ASSIGN)
    )


class RuntimeCall:
    """One call. Each method leaves the fact alone if it turns out not to allocate."""

    def __init__(self, temporaries: Temporaries, namer: Namer, point: Point) -> None:
        self._temporaries = temporaries
        self._statements = temporaries.statements
        self._namer, self._point = namer, point
        self._unit, self._trace = namer.resolver.unit, namer.resolver.trace
        self._name = direct_callee(point.instruction) or ""

    def holds(self) -> Expr | None:
        """Of a call that copies an argument, or that gives an intrinsic's result."""
        row = runtime_call(self._name, self._point.instruction.types)
        if row and row.action is Action.RESULT:
            return self._reference()
        original = self._before(1)
        return self._temporaries.name_of(self._namer, original) if original else None

    def _text(self, found: Found) -> str | None:
        name = self._temporaries.name_of(self._namer, found)
        return name and self._namer.text(name)

    def describe(self, fact: Fact) -> None:
        self._fact = fact
        row = runtime_call(self._name, self._point.instruction.types)
        if row is None:
            self._constructor()
        elif (first := self._before(0)) and (second := self._before(1)):
            if row.action is Action.COPY_IN:
                self._copy_in(second)
            elif row.action is Action.RESULT:
                self._intrinsic(first, second)
            elif row.action is Action.ASSIGN:
                self._assignment(first, second, row.takes_type)
            else:
                self._components(first, second)

    def _before(self, position: int, is_known: bool = True) -> Found | None:
        point = self._point
        is_given = position < len(point.instruction.operands)
        return find_in_memory(self._namer.resolver, point, position, point.memory, is_known) if is_given else None

    def _allocates(self, why: Temporary, like: Found | None, extents: list[Number | None] | None = None) -> Allocation:
        allocation = self._fact.allocation = Allocation("heap", self._name[1:], temporary=why)
        if like:
            allocation.element = descriptors.element_type(self._namer, like)
            measure(allocation, self._namer, extents_of(like) if extents is None else extents, _length(like))
            if allocation.element and isinstance(string := allocation.element.bare, Character) and string.size is None:
                allocation.element = None  # a type has no room for a length such as `n+1`, and `bytes` has it
        return allocation

    def _constructor(self) -> None:
        """One whose size is known beforehand gets its memory from `malloc`."""
        if (array := self._before(1)) and is_null(array.cells.base[0]):
            self._fact.role = "allocation"
            self._allocates(Temporary("constructor"), array, [None])

    def _copy_in(self, original: Found) -> None:
        described = descriptors.describe(self._namer, original)
        if described.contiguous:
            return
        holds = self._text(original)
        later, copy = self._statements.calls_after(self._point), self._trace.value(self._point.instruction, 0)
        copies_back = any(
            direct_callee(call.instruction) == _COPY_OUT
            and len(call.instruction.operands) > 1
            and self._trace.value(call.instruction, 1) == copy
            and not is_null(self._trace.value(call.instruction, 0))
            for call in later
        )
        target = next(
            filter(None, (self._statements.routine_called(call) for call in later if self._is_given(call))), None
        )
        condition = None if described.contiguous is False else "it is not contiguous"
        self._fact.role = "allocation"
        self._allocates(Temporary("copy-in-out" if copies_back else "copy-in", holds, target, condition), original)

    def _is_given(self, call: Point) -> bool:
        """Whether the copy is an argument of this call."""
        trace, instruction = self._trace, call.instruction
        for position in range(len(instruction.operands)):
            if isinstance(address := trace.value(instruction, position), symbols.Pointer):
                inside = (
                    find_in_memory(self._namer.resolver, call, position, call.memory)
                    if address.base.is_temporary
                    else None
                )
                data = inside.cells.base[0] if inside else address
                if isinstance(data, symbols.Pointer) and call_that_copies(trace, data.base) is self._point:
                    return True
        return False

    @property
    def _function(self) -> str:
        return _VARIANT.sub("", self._name.removeprefix(PREFIX)).lower()

    def _intrinsic(self, result: Found, operand: Found) -> None:
        reference, extents = self._reference(), self._result_extents(self._function, result, operand)
        self._fact.role = "allocation"
        allocation = self._allocates(Temporary("intrinsic", self._namer.text(reference)), result, extents)
        if self._is_string(result):  # its length is the runtime's to work out
            is_trimmed = self._function == "trim" and reference.arguments[0] is not ELLIPSIS
            allocation.element = None
            allocation.bytes = self._namer.text(Call("len_trim", reference.arguments[:1])) if is_trimmed else None

    def _reference(self) -> Call:
        """The arguments end at the name of the source file."""
        instruction, skips_kind = self._point.instruction, self._function.endswith("loc")
        arguments: list[Expr] = []
        for position, type in list(enumerate(instruction.types))[1:]:
            value = self._trace.spelled(instruction, position)
            if isinstance(type, IntType):
                number = self._namer.value(value)
                arguments += [] if skips_kind else [number if number.is_complete else ELLIPSIS]
                skips_kind = False
            elif found := self._before(position, is_known=position == 1):
                arguments.append(self._temporaries.name_of(self._namer, found) or ELLIPSIS)
            elif not is_null(value):
                break
        first, *others = arguments or [ELLIPSIS]
        if self._function == "matmultranspose":
            return Call("matmul", (Call("transpose", (first,)), *others))
        return Call(self._function, (first, *others))

    def _result_extents(self, name: str, result: Found, operand: Found) -> list[Number | None]:
        instruction, extents = self._point.instruction, extents_of(operand)
        found: list[Number | None] = []
        if name.startswith("matmul") and (right := self._before(2)):
            found = (extents[1:] if name == "matmultranspose" else extents[:-1]) + extents_of(right)[1:]
        elif name in ("cshift", "eoshift", "transpose", "adjustl", "adjustr"):
            found = extents[::-1] if name == "transpose" else extents
        elif name.endswith("loc") and not self._name.endswith("Dim"):
            found = [len(extents)] if extents else []
        elif self._name.endswith("Dim") or name == "spread":
            numbers = [
                self._trace.spelled(instruction, at)
                for at, type in enumerate(instruction.types)
                if isinstance(type, IntType)
            ]
            dim, *others = numbers[name.endswith("loc") :] or [None]
            if isinstance(dim, int) and name == "spread" and others:
                found = [*extents[: dim - 1], as_number(others[0]), *extents[dim - 1 :]]
            elif isinstance(dim, int):
                found = extents[: dim - 1] + extents[dim:]
        return found if len(found) == result.rank else [None] * (result.rank or 0)

    def _assignment(self, to: Found, source: Found, takes_type: bool) -> None:
        if self._name.endswith("Temporary"):
            self._saved_value(to, source)
        elif is_allocatable(to) and self._may_move(to, source, takes_type):
            self._reallocation(to, source, takes_type)
        elif not self._components(to, source):
            self._overlap(to, source)

    def _saved_value(self, to: Found, source: Found) -> None:
        """It fills a temporary that has its memory already, or one that is yet to get it, such as a component of a
        structure constructor."""
        base = to.cells.base[0]
        is_new = is_null(base) or (
            isinstance(base, symbols.Pointer)
            and base.base.kind is symbols.Kind.LOAD
            and to.cells.attribute in (None, ALLOCATABLE)
        )
        if is_new:
            self._allocates(Temporary("operand", self._text(source)), source)
        else:
            self._components(to, source)

    def _may_move(self, to: Found, source: Found, takes_type: bool) -> bool:
        if to.rank and source.rank == 0 and not takes_type and not self._is_string(source):
            return False  # a scalar fills an array as it is
        after = find_in_memory(self._namer.resolver, self._point, 0, self._point.after, is_known=True)
        return after is None or after.cells.base[0] != to.cells.base[0] or is_null(to.cells.base[0])

    def _is_string(self, found: Found) -> bool:
        element = descriptors.element_type(self._namer, found)
        return element is not None and isinstance(element.bare, Character)

    def _reallocation(self, to: Found, source: Found, takes_type: bool) -> None:
        fact, name = self._fact, self._text(to)
        holds = self._text(source)
        aspects = ["shape"] * bool(to.rank) + ["length"] * self._is_string(source) + ["type"] * takes_type
        condition = "it is not allocated" + (f" with that {' and '.join(aspects)}" if aspects else "")
        why = Temporary("reallocation", holds, name, None if is_null(to.cells.base[0]) else condition)
        allocation = self._allocates(why, source if source.rank == to.rank else to)
        if allocation.element is None and not self._is_string(source):
            allocation.element = descriptors.element_type(self._namer, to)
        if name:
            fact.expr, fact.type = name, to.declared
            fact.basis = "declared" if to.declared and to.place and not to.place.is_inferred else "inferred"

    def _components(self, to: Found, source: Found) -> bool:
        element = descriptors.element_type(self._namer, source) or descriptors.element_type(self._namer, to)
        if element is None or not _has_allocatables(self._unit, element, _DEEPEST_COMPONENT):
            return False
        target, holds = (self._text(each) for each in (to, source))
        condition = "it has allocated components"
        self._allocates(Temporary("components", holds, target, condition), None)
        return True

    def _overlap(self, to: Found, source: Found) -> None:
        """The runtime copies the right side first if the two overlap, unless one `memmove` does the job."""
        bases = [each.cells.base[0] for each in (to, source)]
        if not to.rank or self._temporaries.is_temporary(bases[1]):
            return
        places = [each.place or target_of(self._namer, each.cells) for each in (to, source)]
        names = [self._text(each) for each in (to, source)]
        is_same = (
            all(isinstance(base, symbols.Pointer) for base in bases)
            and len({getattr(base, "base", None) for base in bases}) == 1
        )
        pointers = [
            each.cells.attribute == POINTER
            or bool(place and _is_pointer_array(place.type if each.place else place.root.type))
            for each, place in zip((to, source), places, strict=True)
        ]
        if not (is_same or all(pointers) or (any(pointers) and self._temporaries.is_optimised)):
            return
        described = [descriptors.describe(self._namer, each) for each in (to, source)]
        is_dense = [each.contiguous or each.attribute == "allocatable" for each in described]
        if source.rank == to.rank and not all(is_dense):
            condition = "the two sides overlap and are not both contiguous"
            self._allocates(Temporary("overlap" if is_same else "pointer", names[1], names[0], condition), source)


def measure(allocation: Allocation, namer: Namer, extents: list[Number | None], length: Number | None) -> None:
    """Sets the shape, the count and the bytes, as far as they have names."""
    written = [_known(namer, extent) for extent in extents]
    allocation.shape = [(1, "?" if extent is None else extent) for extent in written] or None
    count: Number = 1
    for extent, text in zip(extents, written, strict=True):
        if extent is None or text is None or (isinstance(count, Poly) and count.is_too_large):
            return
        count = count * extent
    allocation.count = _known(namer, count)
    if length is not None:
        allocation.bytes = _known(namer, count * length)


def _known(namer: Namer, value: Number | None) -> Quantity | None:
    return None if value is None else namer.current_quantity(in_source_terms(namer.resolver, value))


def extents_of(found: Found) -> list[Number | None]:
    if found.rank is None:
        return [None]
    spelled = (as_number(found.cells.dimension(dimension, EXTENT)[1]) for dimension in range(found.rank))
    return [None if extent is None else plain_extent(extent) for extent in spelled]


def _length(found: Found) -> Number | None:
    known, spelled = found.cells.elem_len
    return known if isinstance(known, int) else as_number(spelled)


def is_allocatable(found: Found) -> bool:
    """flang passes a variable's own descriptor only where the assignment may allocate it, and otherwise a copy."""
    if found.cells.attribute is not None:
        return found.cells.attribute == ALLOCATABLE
    is_copy = found.address is not None and found.address.base.is_temporary and found.address.offset == 0
    declared = found.declared
    return not is_copy and (not isinstance(declared, Array) or declared.attribute == "allocatable")


def _is_pointer_array(type: SourceType) -> bool:
    return isinstance(type.bare, Array) and type.bare.attribute == "pointer"


def _has_allocatables(unit: Unit, type: SourceType, depth: int) -> bool:
    record = innermost(type)
    if not isinstance(record, Record) or depth == 0:
        return False
    parts = (member.type.bare for member in unit.tables.components(record) or record.members)
    return any(
        (isinstance(part, (Array, Pointer)) and part.attribute == "allocatable")
        or _has_allocatables(unit, part, depth - 1)
        for part in parts
    )
