"""One argument of a call: how it would be written, its type, and what really lies behind a pointer."""

from __future__ import annotations

from collections.abc import Callable

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Array, Basic, Character, Record, SourceType
from irlens.engine.expressions.literals import string_at
from irlens.engine.expressions.pointers import Typed, held_by_variable
from irlens.engine.expressions.tree import (
    LIBRARY,
    Address,
    Expr,
    Private,
    address_of,
    dereferenced,
    is_nameless,
    says_nothing,
)
from irlens.engine.facts.instructions.constants import constant_of
from irlens.engine.facts.instructions.copy_in import copy_in, uncopied
from irlens.engine.facts.model import Allocation, Argument, PointsInto
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit
from irlens.engine.places.descriptor_fields import element_of
from irlens.engine.places.evidence import Access, evidence_of
from irlens.engine.places.paths import Subscripts, Substring
from irlens.engine.places.places import Place, Via, is_void
from irlens.engine.places.resolver import pointee_of
from irlens.engine.places.signatures import references_by_symbol
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract, Slice
from irlens.engine.values.polynomial import Poly, sole_symbol
from irlens.engine.values.reading import is_scalar
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.ir.types import I64

ObjectOf = Callable[[Symbol], tuple[str | None, Allocation] | None]


class Passing:
    def __init__(
        self, namer: Namer, point: Point, position: int, argument: Argument, wanted: SourceType | None
    ) -> None:
        self._namer, self._point, self._position = namer, point, position
        self._resolver, self._trace, self._unit = namer.resolver, namer.resolver.trace, namer.resolver.unit
        self._argument, self._wanted = argument, wanted
        self._only_text = False

    def describe(self, object_of: ObjectOf | None) -> None:
        """Without `object_of` it is for a hint, which shows no types."""
        self._only_text = object_of is None
        argument, instruction = self._argument, self._point.instruction
        value, spelled = self._trace.operands.pair(instruction, self._position)
        if record := self._type_described(value):
            argument.expr = f"type({record.name})"
        elif argument.descriptor:
            argument.expr, argument.type = argument.descriptor.expr, argument.descriptor.declared
            argument.pointee = argument.descriptor.declared
        elif isinstance(spelled, Pointer) and isinstance(value, Pointer) and spelled.base is not NOWHERE:
            self._by_address(spelled, value)
            if object_of and (found := object_of(value.base)):
                argument.points_into = PointsInto(*found, self._namer.quantity(value.offset))
            if self._namer.conventions.passes_by_reference:
                self._note_copy(value)
        else:
            type = instruction.types[self._position]
            argument.constant = constant_of(self._unit, self._trace, self._point, value, type)
            self._by_value(spelled)

    def _note_copy(self, value: Pointer) -> None:
        argument = self._argument
        if copy := copy_in(self._namer, value.base):
            argument.copy_in, argument.expr = True, copy.original
        elif (section := uncopied(self._namer, value)) and section != argument.expr:
            argument.expr, argument.type, argument.pointee = section, None, None

    def _if_named(self, expr: Expr) -> str | None:
        expr = self._namer.as_shown(expr if self._namer.user_only else self._namer.language.in_public_words(expr))
        text = self._namer.text(expr)
        has_part = expr.marks & LIBRARY and any(
            isinstance(each, Private) for part in expr.parts() for each in part.walk()
        )
        return None if has_part or says_nothing(expr) else text

    def _operand(self) -> Expr:
        computation = self._namer.computation()
        computation.is_argument = True
        return computation.operand(self._point.instruction, self._position, self._wanted)

    def _type_described(self, value: Abstract) -> Record | None:
        """flang's runtime is told a type by the address of its type-info table."""
        if self._unit.is_fortran and isinstance(value, Pointer) and value.base.kind is Kind.GLOBAL and not value.offset:
            return self._unit.tables.record(value.base.name or "")
        return None

    def _by_value(self, spelled: Abstract) -> None:
        argument, wanted = self._argument, self._wanted
        argument.type = wanted
        if isinstance(spelled, Poly):
            argument.expr = self._if_named(self._operand())
            symbol = None if self._only_text else sole_symbol(spelled)
            argument.type = (self._resolver.type_of_symbol(symbol, self._point) if symbol else None) or wanted
        elif isinstance(spelled, Slice) and spelled.origin:
            size = self._unit.layout.store_size(self._point.instruction.types[self._position]) or 0
            place = self._resolver.of_access(spelled.origin, Access(size, "block"), self._point)
            if place and not place.ties and place.type.bare.size == size:
                argument.expr, argument.type = self._if_named(self._namer.afresh().place(place)), place.type
        elif wanted and isinstance(wanted.bare, source.Enumeration) and isinstance(spelled, int):
            argument.expr = wanted.bare.enumerators.get(spelled)

    def _by_address(self, spelled: Pointer, value: Pointer) -> None:
        literal = self._literal(value)
        self._argument.expr = self._namer.text(literal) if literal else None
        is_reference = self._is_reference()
        if (self._namer.conventions.passes_by_reference or is_reference) and self._from_temporary(value):
            return
        if self._namer.conventions.passes_by_reference:
            self._fortran_object(spelled)
        else:
            self._pointer(spelled, value, is_reference)

    def _is_reference(self) -> bool:
        """Also for a class that is passed by value in memory."""
        call = self._point.instruction
        if self._wanted is not None and isinstance(self._wanted.bare, Record) and call.call:
            attributes = call.call.argument_attributes[self._position : self._position + 1]
            return self._wanted.bare.size != self._unit.layout.pointer_size() or any(attributes)  # else, an iterator
        if self._wanted is not None:
            return not (isinstance(self._wanted.bare, source.Pointer) and self._wanted.bare.sigil == "*")
        references = references_by_symbol(self._unit, direct_callee(call) or "", len(call.operands))
        return any(references[self._position : self._position + 1])

    def _pointer(self, spelled: Pointer, value: Pointer, is_reference: bool) -> None:
        argument = self._argument
        is_computed = spelled.trail is not None and not held_by_variable(self._namer, spelled)
        place = self._place(spelled, pointee_of(self._wanted)) if is_computed or not self._only_text else None
        pointer, pointee = self._written(spelled, place if is_computed else None)
        is_object = is_reference and not is_nameless(pointer)
        argument.expr = argument.expr or self._if_named(dereferenced(pointer) if is_object else pointer)
        if self._only_text:
            return
        if is_object:
            argument.type = pointee
        else:
            declared = self._resolver.type_of_symbol(spelled.base, self._point) if spelled.offset == 0 else None
            if declared is not None and pointee_of(declared) is pointee and not isinstance(pointer, Address):
                argument.type = declared
            else:
                argument.type = self._unit.info.pointer_to(pointee) if pointee else self._wanted
        if pointee is None and value != spelled:  # a `void *` may have had a type before
            place = self._place(value, None)
        if place and not place.ties and not place.is_inferred and not is_void(place.type):
            self._set_pointee(place)
        else:
            argument.pointee = pointee

    def _written(self, spelled: Pointer, place: Place | None) -> Typed:
        namer = self._namer
        if place is None or place.ties or place.alternatives or not place.is_named:
            return namer.typed_pointer(spelled, pointee_of(self._wanted))
        if isinstance(array := place.type.bare, Array):
            return Typed(namer.place(place), array.target)
        last = place.path.steps[-1] if place.path.steps else None
        if isinstance(last, Subscripts) and not last.is_pointer and last.steps == (0,):
            return Typed(namer.place(place.prefix(len(place.path.steps) - 1)), place.type)
        return Typed(address_of(namer.place(place)), place.type)

    def _place(self, address: Pointer, wanted: SourceType | None) -> Place | None:
        instruction = self._point.instruction
        size = instruction.operands[2] if len(instruction.operands) >= 3 else None
        access = None
        if isinstance(size, int) and size > 0 and effects_of(self._unit, instruction).only_first:
            access = Access(size, "block")
        evidence = evidence_of(self._unit, address, access, wanted.bare if wanted else None)
        return self._resolver.resolve(address, evidence, self._point)

    def _set_pointee(self, place: Place) -> None:
        last = place.path.steps[-1] if place.path.steps else None
        self._argument.pointee = place.type
        self._argument.whole = not isinstance(last, (Subscripts, Substring)) and place.path.rest == 0

    def _fortran_object(self, spelled: Pointer) -> None:
        argument, wanted = self._argument, self._wanted
        place = self._place(spelled, wanted if wanted and isinstance(wanted.bare, Record) else None)
        if place and isinstance(place.type.bare, Record) and self._is_declared_intrinsic():
            place = self._place(spelled, wanted)  # the optimiser drops the step to a first component
        if place is None or place.ties or place.path.rest != 0:
            return
        if place.is_named and argument.expr is None:
            is_substring = bool(place.path.steps) and isinstance(place.path.steps[-1], Substring)
            names = {
                self._namer.afresh().place(each, 0 if is_substring else 1) for each in place.alternatives or [place]
            }
            argument.expr = self._if_named(names.pop()) if len(names) == 1 else None
        if not is_void(element_of(place.type)):
            argument.type = place.type
            if place.root.via is not Via.POINTER and (not place.is_inferred or place.root.has_ir_name):
                self._set_pointee(place)

    def _is_declared_intrinsic(self) -> bool:
        """By the caller's own declaration, which the compiler held the argument to."""
        callee, wanted = self._unit.callee(self._point.instruction), self._wanted.bare if self._wanted else None
        return callee is not None and not callee.is_definition and isinstance(wanted, Basic) and not wanted.is_doubtful

    def _from_temporary(self, value: Pointer) -> bool:
        """A constant or an expression is passed by reference in a slot of its own."""
        base, argument = value.base, self._argument
        variable = self._unit.module.global_variable(base.name or "") if base.kind is Kind.GLOBAL else None
        is_literal = variable is not None and variable.is_constant and not variable.dbg
        if not (base.is_temporary or is_literal) or value.offset != 0 or base.type is None or not is_scalar(base.type):
            return False
        made = base.point.instruction if base.point else None
        if made and made.operands and made.operands[0] != 1:  # an array of them
            return False
        size, reader = self._unit.layout.store_size(base.type) or 0, self._trace.reader.scratch(self._point)
        held, spelled = self._trace.operands.load(reader, self._point.memory, (value, value), base.type, size)
        symbol = sole_symbol(spelled)
        if symbol is None or symbol.location != value:
            argument.constant = constant_of(self._unit, self._trace, self._point, held, base.type)
            if isinstance(spelled, (Poly, Pointer)):
                argument.expr = self._if_named(self._namer.value(spelled))
        own = self._unit.info.for_ir_type(base.type)
        wanted = pointee_of(self._wanted) or self._wanted
        argument.type = wanted if wanted and wanted.bare.size == size and _is_alike(wanted, own) else own
        argument.pointee, argument.whole = own, True
        return True

    def _literal(self, value: Pointer) -> Expr | None:
        """A string, which flang may have copied to a temporary. Its runtime takes the length straight after it."""
        instruction, after = self._point.instruction, self._position + 1
        if value.base.is_temporary and value.offset == 0:
            contents, _ = self._point.memory.contents(value)
            copied = contents.cells.get(0)
            origin = copied.value.location if copied and isinstance(copied.value, Slice) else None
            return (
                string_at(self._unit, origin, copied.size) if origin and copied and len(contents.cells) == 1 else None
            )
        if value.base.kind is not Kind.GLOBAL:
            return None
        is_runtime = (direct_callee(instruction) or "").startswith("@_FortranA")
        has_length = is_runtime and instruction.types[after : after + 1] == (I64,)
        length = instruction.operands[after] if has_length else None
        return string_at(self._unit, value, length if isinstance(length, int) else None)


def _is_alike(wanted: SourceType, own: SourceType | None) -> bool:
    """The IR does not tell a logical from an integer, or signed from unsigned."""
    left, right = wanted.bare, own.bare if own else None
    if isinstance(left, Basic) and isinstance(right, Basic):
        return (left.encoding == "float") == (right.encoding == "float")
    return fit.is_leaf(left) and not isinstance(left, Character)
