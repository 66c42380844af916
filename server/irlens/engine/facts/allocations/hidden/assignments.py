"""What the runtime's `Assign` allocates: its left side, that side's components, or a copy of its right side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Pointer, Record, SourceType, innermost
from irlens.engine.facts.allocations.hidden.shapes import extents_of, is_string, sized_like
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import Found, find_in_memory
from irlens.engine.facts.descriptors.descriptor_terms import canonical
from irlens.engine.facts.descriptors.sections import target_of
from irlens.engine.facts.model import Allocation, Fact, Reason, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.unit import Unit, direct_callee
from irlens.engine.values import symbols
from irlens.engine.values.arithmetic import is_null
from irlens.fortran.descriptor import ALLOCATABLE, POINTER
from irlens.fortran.runtime import Action, RuntimeCall

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.hidden.temporaries import Temporaries


_DEEPEST_COMPONENT = 8


class Assignment:
    """`to` and `source` are the descriptors as they stand before it."""

    def __init__(self, temporaries: Temporaries, namer: Namer, point: Point, to: Found, source: Found) -> None:
        self._temporaries, self._namer, self._point = temporaries, namer, point
        self._to, self._source = to, source
        self._element = descriptors.element_type(namer, source) or descriptors.element_type(namer, to)

    def describe(self, fact: Fact, row: RuntimeCall) -> None:
        to = self._to
        if row.action is not Action.ASSIGN:
            fact.allocation = self._components()
        elif (direct_callee(self._point.instruction) or "").endswith("Temporary"):
            fact.allocation = self._saved_value() or self._components()
        elif is_allocatable(to) and self._keeps_shape() and (copy := self._overlap()):
            fact.allocation = copy
        elif is_allocatable(to) and self._may_move(row.takes_type):
            fact.allocation = self._reallocation(row.takes_type)
            if name := self._temporaries.names.text(self._namer, to):
                fact.expr, fact.type = name, to.declared
                fact.basis = "declared" if to.declared and to.place and not to.place.is_inferred else "inferred"
        else:
            fact.allocation = self._components() or self._overlap()

    def _why(self, reason: Reason, condition: str | None) -> Temporary:
        holds, target = (self._temporaries.names.text(self._namer, each) for each in (self._source, self._to))
        return Temporary(reason, holds, target, condition)

    def _saved_value(self) -> Allocation | None:
        """In a temporary that is yet to get its memory, such as a component of a structure constructor."""
        base = self._to.cells.base[0]
        is_unknown = isinstance(base, symbols.Pointer) and base.base.kind is symbols.Kind.LOAD
        if not is_null(base) and not (is_unknown and self._to.cells.attribute in (None, ALLOCATABLE)):
            return None
        return sized_like(self._namer, self._source, Temporary("operand", self._why("operand", None).holds))

    def _keeps_shape(self) -> bool:
        """As a reversal does, which so needs no reallocation."""
        left, right = (
            [None if each is None else canonical(each) for each in extents_of(side)]
            for side in (self._to, self._source)
        )
        return None not in left and left == right

    def _may_move(self, takes_type: bool) -> bool:
        to, point = self._to, self._point
        if to.rank and self._source.rank == 0 and not takes_type and not is_string(self._element):
            return False  # a scalar fills an array as it is
        after = find_in_memory(self._namer.resolver, point, 0, point.after, is_known=True)
        return after is None or after.cells.base[0] != to.cells.base[0] or is_null(to.cells.base[0])

    def _reallocation(self, takes_type: bool) -> Allocation:
        to, source = self._to, self._source
        aspects = ["shape"] * bool(to.rank) + ["length"] * is_string(self._element) + ["type"] * takes_type
        condition = "it is not allocated" + (f" with that {' and '.join(aspects)}" if aspects else "")
        why = self._why("reallocation", None if is_null(to.cells.base[0]) else condition)
        return sized_like(self._namer, source if source.rank == to.rank else to, why)

    def _components(self) -> Allocation | None:
        if self._element is None or not _has_allocatables(self._namer.resolver.unit, self._element, _DEEPEST_COMPONENT):
            return None
        return Allocation("heap", temporary=self._why("components", "it has allocated components"))

    def _overlap(self) -> Allocation | None:
        """The runtime copies the right side first if the two overlap, unless one `memmove` does the job."""
        sides = self._to, self._source
        left, right = (each.cells.base[0] for each in sides)
        if not self._to.rank or self._source.rank != self._to.rank or self._temporaries.is_temporary(right):
            return None
        is_same = isinstance(left, symbols.Pointer) and isinstance(right, symbols.Pointer) and left.base is right.base
        pointers = [describes_pointer(self._namer, each) for each in sides]
        # Optimised code calls the runtime only where flang could not rule an overlap out.
        if not (is_same or all(pointers) or (any(pointers) and self._temporaries.is_optimised)):
            return None
        described = (descriptors.describe(self._namer, each) for each in sides)
        if all(each.contiguous or each.attribute == "allocatable" for each in described):
            return None
        why = self._why("overlap" if is_same else "pointer", "the two sides overlap and are not both contiguous")
        return sized_like(self._namer, self._source, why)


def describes_pointer(namer: Namer, found: Found) -> bool:
    """Or a section of one."""
    if found.cells.attribute == POINTER or found.place:
        return found.cells.attribute == POINTER or bool(found.place and is_pointer(found.place.type))
    first = target_of(namer, found.cells)
    return first is not None and is_pointer(first.root.type)


def is_allocatable(found: Found) -> bool:
    """flang passes a variable's own descriptor only where the assignment may allocate it, and otherwise a copy."""
    if found.cells.attribute is not None:
        return found.cells.attribute == ALLOCATABLE
    is_copy = found.address is not None and found.address.base.is_temporary and found.address.offset == 0
    declared = found.declared
    return not is_copy and (not isinstance(declared, Array) or declared.attribute == "allocatable")


def is_pointer(type: SourceType) -> bool:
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
