"""Facts about a call: its callee, and each argument as it would be written."""

from __future__ import annotations

from collections.abc import Callable

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.types import Array, Basic, Character, Record, SourceType
from irlens.engine import fit
from irlens.engine.call_effects import effects_of
from irlens.engine.constants import constant_of, string_at
from irlens.engine.contents import Abstract, Slice
from irlens.engine.descriptor_fields import element_of
from irlens.engine.evidence import Access, evidence_of
from irlens.engine.facts import Allocation, Argument, Descriptor, Fact, PointsInto
from irlens.engine.naming import Namer
from irlens.engine.paths import Subscripts, Substring
from irlens.engine.places import Place, Via, is_void
from irlens.engine.polynomial import Poly, sole_symbol
from irlens.engine.reading import is_scalar
from irlens.engine.resolver import pointee_of
from irlens.engine.signatures import parameter_names, parameter_types
from irlens.engine.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.engine.text import address_of
from irlens.engine.trace import Point
from irlens.engine.unit import direct_callee
from irlens.ir.types import PTR

ObjectOf = Callable[[Symbol], tuple[str | None, Allocation] | None]


def describe_call(fact: Fact, namer: Namer, passed: dict[int, Descriptor], object_of: ObjectOf) -> None:
    point, resolver = namer.point, namer.resolver
    assert point is not None and point.instruction.call is not None
    instruction = point.instruction
    callee, signature = resolver.unit.callee(instruction), resolver.callees.signature(point)
    fact.callee = _callee_text(namer, point)
    names = parameter_names(resolver.unit, callee) if callee else []
    types = parameter_types(signature, point.instruction.call.argument_attributes) if signature else []
    fact.arguments = []
    for position in range(len(instruction.operands)):
        argument = Argument(names[position] if position < len(names) else None, descriptor=passed.get(position))
        wanted = types[position] if position < len(types) else None
        _Argument(namer, point, position, argument, wanted).describe(object_of)
        fact.arguments.append(argument)


def _callee_text(namer: Namer, point: Point) -> str | None:
    resolver = namer.resolver
    if name := direct_callee(point.instruction):
        callee = resolver.unit.callee(point.instruction)
        subprogram = resolver.unit.info.subprogram(callee) if callee else None
        return (
            subprogram.qualified_name
            if subprogram and subprogram.language != "fortran"
            else subprogram.name
            if subprogram
            else source_name(name)
        )
    if dispatch := resolver.callees.dispatch(point):
        receiver = namer.place(dispatch.receiver)
        if namer.is_fortran:
            return f"{receiver.text}%{dispatch.method.name}"
        pointer = address_of(receiver)
        return (
            f"{receiver.text}.{dispatch.method.name}"
            if pointer.text.startswith("&")
            else f"{pointer.text}->{dispatch.method.name}"
        )
    call = point.instruction.call
    value = resolver.trace.operands.spelled(call.callee, PTR) if call else None
    text = namer.value(value).text if isinstance(value, Pointer | Poly) else "?"
    return None if text.startswith(("%", "?")) else text


class _Argument:
    def __init__(
        self, namer: Namer, point: Point, position: int, argument: Argument, wanted: SourceType | None
    ) -> None:
        self._namer, self._point, self._position = namer, point, position
        self._resolver, self._trace, self._unit = namer.resolver, namer.resolver.trace, namer.resolver.unit
        self._argument, self._wanted = argument, wanted

    def describe(self, object_of: ObjectOf) -> None:
        argument, instruction = self._argument, self._point.instruction
        value, spelled = self._trace.operands.pair(instruction, self._position)
        if argument.descriptor:
            argument.expr, argument.type = argument.descriptor.expr, argument.descriptor.declared
            argument.pointee = argument.descriptor.declared
        elif isinstance(spelled, Pointer) and isinstance(value, Pointer) and spelled.base is not NOWHERE:
            self._address(spelled, value)
            self._points_into(value, object_of)
            argument.copy_in = self._is_copy_in(value.base)
        else:
            argument.constant = constant_of(
                self._unit, self._trace, self._point, value, instruction.types[self._position]
            )
            self._by_value(spelled)

    def _by_value(self, spelled: Abstract) -> None:
        argument = self._argument
        if isinstance(spelled, Poly):
            argument.expr = _if_named(self._namer.number(spelled).text)
            symbol = sole_symbol(spelled)
            own = self._resolver.type_of_symbol(symbol, self._point) if symbol else None
            argument.type = own or self._wanted
        elif isinstance(spelled, Slice) and spelled.origin:
            size = self._unit.layout.store_size(self._point.instruction.types[self._position]) or 0
            place = self._resolver.of_access(spelled.origin, Access(size, "block"), self._point)
            if place and not place.ties:
                argument.expr, argument.type = _if_named(self._namer.expression(place)), place.type
        else:
            argument.type = self._wanted
            enumeration = self._wanted.bare if self._wanted else None
            if isinstance(enumeration, source.Enumeration) and isinstance(spelled, int):
                argument.expr = enumeration.enumerators.get(spelled)

    def _address(self, spelled: Pointer, value: Pointer) -> None:
        if (text := string_at(self._unit, value, self._length())) is not None:
            self._argument.expr = text
        if self._namer.is_fortran:
            if not self._from_temporary(value):
                self._fortran_address(spelled)
            return
        argument, wanted = self._argument, pointee_of(self._wanted)
        is_reference = self._wanted is not None and getattr(self._wanted.bare, "sigil", "&") != "*"
        if is_reference and self._from_temporary(value):
            return
        place = self._place(spelled, wanted)
        if place and spelled.trail and not place.ties and self._is_computed(spelled, place):
            text, array = self._namer.place(place), place.type.bare
            own, pointer = (array.target, text) if isinstance(array, Array) else (place.type, address_of(text))
        else:
            pointer, own = self._namer.typed_pointer(spelled, wanted)  # type: ignore[assignment]
        if is_reference and pointer.text[0] != "%":
            argument.expr = argument.expr or _if_named(
                pointer.text[1:] if pointer.text[0] == "&" else f"*{pointer.text}"
            )
            argument.type = own
        else:
            argument.expr = argument.expr or _if_named(pointer.text)
            declared = self._resolver.type_of_symbol(spelled.base, self._point) if spelled.offset == 0 else None
            is_own = declared is not None and pointee_of(declared) is own and pointer.text[0] != "&"
            argument.type = declared if is_own else self._unit.info.pointer_to(own) if own else self._wanted
        if place and not place.ties and not place.is_inferred and not is_void(place.type):
            self._set_pointee(place)
        else:
            argument.pointee = own or self._behind_void(value)

    def _is_computed(self, spelled: Pointer, place: Place) -> bool:
        """Whether `&place` reads better than any variable that holds the same address."""
        return self._namer.is_named(place) and not self._namer.is_held(spelled)

    def _behind_void(self, value: Pointer) -> SourceType | None:
        """What a `void *` was before it lost its type."""
        place = (
            self._place(value, None) if value != self._trace.spelled(self._point.instruction, self._position) else None
        )
        return place.type if place and not place.ties and not is_void(place.type) else None

    def _place(self, address: Pointer, wanted: SourceType | None) -> Place | None:
        instruction = self._point.instruction
        size = instruction.operands[2] if len(instruction.operands) >= 3 else None
        is_block = isinstance(size, int) and size > 0 and effects_of(self._unit, instruction).only_first
        access = Access(size, "block") if is_block and isinstance(size, int) else None
        evidence = evidence_of(self._unit, address, access, wanted.bare if wanted else None)
        return self._resolver.resolve(address, evidence, self._point)

    def _set_pointee(self, place: Place) -> None:
        last = place.path.steps[-1] if place.path.steps else None
        self._argument.pointee = place.type
        self._argument.whole = not isinstance(last, Subscripts | Substring) and place.path.rest == 0

    def _fortran_address(self, spelled: Pointer) -> None:
        argument = self._argument
        place = self._place(spelled, self._wanted if self._wanted and isinstance(self._wanted.bare, Record) else None)
        if place is None or place.ties or place.path.rest != 0:
            return
        if self._namer.is_named(place):
            argument.expr = argument.expr or _if_named(
                self._namer.expression(
                    place, 0 if place.path.steps and isinstance(place.path.steps[-1], Substring) else 1
                )
            )
        if not is_void(element_of(place.type)):
            argument.type = place.type
            is_told_by_ir = place.root.name is not None and place.root.name[0] in "%@"
            if place.root.via is not Via.POINTER and (not place.is_inferred or is_told_by_ir):
                self._set_pointee(place)

    def _from_temporary(self, value: Pointer) -> bool:
        """A constant or an expression is passed by reference in a slot of its own."""
        base, argument = value.base, self._argument
        variable = self._unit.module.global_variable(base.name or "") if base.kind is Kind.GLOBAL else None
        is_literal = variable is not None and variable.is_constant and not variable.dbg
        if not (base.is_temporary or is_literal) or value.offset != 0 or base.type is None or not is_scalar(base.type):
            return False
        size = self._unit.layout.store_size(base.type) or 0
        reader = self._trace.reader.scratch(self._point)
        held, spelled = self._trace.operands.load(reader, self._point.memory, (value, value), base.type, size)
        symbol = sole_symbol(spelled)
        if symbol is None or symbol.location != value:
            argument.constant = constant_of(self._unit, self._trace, self._point, held, base.type)
            if isinstance(spelled, Poly | Pointer):
                argument.expr = _if_named(self._namer.value(spelled).text)
        own = self._unit.info.for_ir_type(base.type)
        wanted = (pointee_of(self._wanted) or self._wanted) if self._wanted else None
        argument.type = wanted if wanted and wanted.bare.size == size and _is_alike(wanted, own) else own
        argument.pointee, argument.whole = own, True
        return True

    def _length(self) -> int | None:
        """flang's runtime takes a string's length straight after it."""
        instruction, after = self._point.instruction, self._position + 1
        is_runtime = (direct_callee(instruction) or "").startswith("@_FortranA")
        length = instruction.operands[after] if is_runtime and after < len(instruction.operands) else None
        return length if isinstance(length, int) and instruction.types[after].text == "i64" else None

    def _points_into(self, value: Pointer, object_of: ObjectOf) -> None:
        if found := object_of(value.base):
            self._argument.points_into = PointsInto(*found, self._namer.quantity(value.offset))

    def _is_copy_in(self, base: Symbol) -> bool:
        """On one path or on all, the address is of memory that `CopyInAssign` filled."""
        bases = [choice.base for choice in base.choices if isinstance(choice, Pointer)] or [base]
        callees = (direct_callee(each.point.instruction) for each in bases if each.kind is Kind.CALL and each.point)
        return "@_FortranACopyInAssign" in callees


def _is_alike(wanted: SourceType, own: SourceType | None) -> bool:
    """The IR does not tell a logical from an integer, or signed from unsigned."""
    left, right = wanted.bare, own.bare if own else None
    if isinstance(left, Basic) and isinstance(right, Basic):
        return (left.encoding == "float") == (right.encoding == "float")
    return fit.is_leaf(left) and not isinstance(left, Character)


def _if_named(text: str) -> str | None:
    """A bare IR name adds nothing to the line."""
    bare = text.removeprefix("&")
    return None if bare == "?" or (bare[0] in "%@" and not any(mark in bare[1:] for mark in "%[(>")) else text
