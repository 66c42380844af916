"""Reads a descriptor's contents in source terms."""

from __future__ import annotations

from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Basic, Character, Record, SourceType
from irlens.engine.expressions.tree import IR_NAME, UNKNOWN_PART, Constant, Expr, IrName, Operation, name_of_variable
from irlens.engine.facts.descriptors.descriptor_search import Found, passed, touched
from irlens.engine.facts.descriptors.descriptor_terms import as_written, fixed_length, in_source_terms, plain_extent
from irlens.engine.facts.descriptors.sections import Section, section_of
from irlens.engine.facts.model import Descriptor, Dimension, Quantity
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE, DescriptorCells, as_number
from irlens.engine.places.descriptor_fields import declared_attribute, declared_layout, element_of, field_of
from irlens.engine.places.places import Place, is_void
from irlens.engine.places.polymorphism import type_at
from irlens.engine.unit import direct_callee
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran import type_codes
from irlens.fortran.descriptor import ATTRIBUTES, DescriptorLayout, layout_for
from irlens.ir.types import int_type

__all__ = [
    "Found",
    "describe",
    "element_type",
    "expression_of",
    "layout_of_found",
    "name_of",
    "outline",
    "passed",
    "touched",
    "tree_of",
]

_DEFAULT_INTEGER = 9
_INQUIRIES = ("size", "lbound", "ubound")


def layout_of_found(namer: Namer, found: Found) -> DescriptorLayout:
    unit, declared = namer.resolver.unit, found.declared
    if found.storage:
        return found.storage
    if declared:
        return declared_layout(unit, declared)
    return layout_for(found.rank, bool(found.cells.has_addendum), unit.module)


def outline(namer: Namer, found: Found) -> Descriptor:
    """Without its contents, which the hint on one of its fields does not show."""
    layout, name = layout_of_found(namer, found), expression_of(namer, found)
    return Descriptor(found.operand, layout, expr=name, declared=found.declared, rank=found.rank)


def describe(namer: Namer, found: Found, is_brief: bool = False) -> Descriptor:
    """A brief one has what a hint shows of a whole descriptor: its name, bounds, type and state."""
    unit, cells, declared, rank = namer.resolver.unit, found.cells, found.declared, found.rank
    result = Descriptor(found.operand, layout_of_found(namer, found), declared=declared, rank=rank)
    if not is_brief:
        result.version, result.type_code, result.extra = cells.version, cells.type_code, cells.extra
    section = _name(namer, found)
    name = section.expr if isinstance(section, Section) else section
    result.expr = namer.text(name) if name else None
    result.base = _base_text(namer, cells.base)
    length = _length(namer, found)
    result.elem_len = namer.as_quantity(length)
    is_own_length = name and length == Operation("len", name)
    result.type = _type_text(namer, found, None if is_own_length else result.elem_len)
    if cells.attribute is not None:
        result.attribute = ATTRIBUTES.get(cells.attribute)
    elif found.place:
        result.attribute = declared_attribute(unit, found.place)
    if record := found.dynamic_record(unit):
        result.dynamic_type = record.name
    dims = bounds = [_dimension(namer, found, dimension, name, is_brief) for dimension in range(rank or 0)]
    if isinstance(section, Section):
        lower_bounds = enumerate(section.lower_bounds or ())
        bounds = [
            _dimension(namer, found, at, name, is_brief, (lower,)) for at, lower in lower_bounds if at < (rank or 0)
        ]
    result.dims = [Dimension(*map(namer.as_quantity, parts)) for parts in dims]
    own = name or IrName(found.operand)
    told = ([None if part and _asks_about(part, own) else part for part in parts] for parts in bounds)
    result.bounds = [Dimension(*map(namer.as_quantity, parts)) for parts in told]
    result.contiguous = (
        _is_contiguous(namer, cells, rank) if result.attribute != "allocatable" and not is_brief else None
    )
    return result


def _asks_about(value: Expr, array: Expr | None) -> bool:
    """A bound such as `lbound(a, 1)` says nothing about `a`."""
    return any(
        isinstance(part, Operation) and part.operator in _INQUIRIES and part.operands[0] == array
        for part in value.walk()
    )


def name_of(namer: Namer, place: Place) -> Expr:
    """A field of a temporary descriptor goes by the name of the array whose same field it was copied from."""
    resolver, point, field = namer.resolver, namer.point, field_of(namer.resolver.unit, place)
    if point and field and place.address.base.is_temporary and not place.path.steps:
        reader, address = resolver.trace.reader.scratch(point), (place.address, place.address)
        spelled = resolver.trace.operands.load(reader, point.memory, address, int_type(8 * field.size), field.size)[1]
        load = sole_symbol(spelled)
        original = resolver.of_load(load) if load else None
        if original and original.is_descriptor and original.path.rest == place.path.rest:
            place = original
    return namer.afresh().place(place)


def element_type(namer: Namer, found: Found) -> SourceType | None:
    """The dynamic type if the contents tell it, and otherwise the declared one."""
    unit, code, declared = namer.resolver.unit, found.cells.type_code, _declared_element(found)
    if code in (None, type_codes.STRUCT) and (record := found.dynamic_record(unit)):
        return record
    if declared and isinstance(declared.bare, Record) and _takes_other_type(found):
        return Basic("fortran", f"class({declared.bare.name})", None, "other")
    if declared and found.place:
        declared = element_of(type_at(unit, namer.resolver.trace, found.place))
    type = (None if code is None else type_codes.type_of(code, unit.info)) or declared
    if type and isinstance(string := type.bare, Character):
        size = found.cells.elem_len[0]
        if isinstance(size, int):
            return Character("fortran", "", size, string.kind, size // string.kind)
        return declared or type
    return type


def _takes_other_type(found: Found) -> bool:
    """Its dynamic type was chosen at run time, or taken from another object, so it may extend the declared one."""
    if found.rank is None or found.address is None or found.is_copy:
        return False
    table, length = found.cells.derived_type(found.rank)[0], sole_symbol(found.cells.elem_len[0])
    choices = table.base.choices if isinstance(table, Pointer) else ()
    tables = {each for each in choices if isinstance(each, Pointer) and each.base.kind is Kind.GLOBAL}
    return len(tables) > 1 or bool(length and length.location and length.location.base is not found.address.base)


def expression_of(namer: Namer, found: Found) -> str | None:
    """The variable or component, or else the section that a temporary describes."""
    name = tree_of(namer, found)
    return namer.text(name) if name else None


def tree_of(namer: Namer, found: Found) -> Expr | None:
    name = _name(namer, found)
    return name.expr if isinstance(name, Section) else name


def _name(namer: Namer, found: Found) -> Section | Expr | None:
    if found.place:
        return namer.afresh().place(found.place)
    resolver, address = namer.resolver, found.address
    # A variable's type does not say that it is a descriptor in C, nor for a polymorphic one from flang 19.
    if address and (not resolver.unit.is_fortran or resolver.unit.info.is_old_flang):
        homes = (home for home in resolver.trace.variables.homes.get(address.base, ()) if home.value == address)
        for _, variable in resolver.scopes.named(homes):
            return name_of_variable(variable)
    if resolver.unit.is_fortran:
        return section_of(namer, found.cells, found.rank)
    pointer = namer.pointer(found.spelled) if found.spelled else None
    return None if pointer is None or pointer.marks & IR_NAME else pointer


def _declared_element(found: Found) -> SourceType | None:
    """Not the false `integer` of a `class(*)` array, or of any type that flang 19 cannot describe."""
    element = element_of(found.declared) if found.declared else None
    if element is None or is_void(element):
        return None
    if isinstance(element.bare, Basic):
        has_addendum = found.storage.has_addendum if found.storage else found.cells.has_addendum
        is_integer = found.cells.type_code == _DEFAULT_INTEGER
        if has_addendum or (element.bare.is_doubtful and not is_integer and found.storage is None):
            return None
    return element


def _length(namer: Namer, found: Found) -> Expr | None:
    stated = _stated(namer, found, as_number(found.cells.elem_len[1]))
    element = _declared_element(found)
    if isinstance(stated, Constant) or (element is None and found.declared is None):
        return stated
    if element is None:  # The declaration is false, and so is any length that was taken from it.
        return Constant(known) if isinstance(known := found.cells.elem_len[0], int) else None
    return Constant(fixed) if (fixed := fixed_length(element)) else stated


def _type_text(namer: Namer, found: Found, length: Quantity | None) -> str | None:
    type, code = element_type(namer, found), found.cells.type_code
    if type and isinstance(type.bare, Character) and not isinstance(type.bare.length, int) and type.bare.kind == 1:
        return spell(type) if length is None else f"character(len={length})"
    stated = None if code is None else type_codes.describe(code)
    if stated and (type is None or type.language != "fortran"):
        is_numeric = stated.category in ("integer", "real", "complex", "logical") and stated.kind
        return f"{stated.category}({stated.kind})" if is_numeric else stated.spelling
    return spell(type) if type else None


def _stated(namer: Namer, found: Found, value: Number | None) -> Expr | None:
    """None for a value that has no name in the source or the IR."""
    if value is None:
        return None
    value = in_source_terms(namer.resolver, value)
    symbol = sole_symbol(value)
    if symbol and symbol.kind in (Kind.LOAD, Kind.OPAQUE, Kind.MERGE) and symbol.id > namer.resolver.trace.last_symbol:
        place = namer.resolver.of_load(symbol) if symbol.address else None
        is_named = place and place.is_descriptor and (found.place or not place.address.base.is_temporary)
        stated = namer.value_at(place) if place and is_named else None
    else:
        stated = namer.amount(value)
    return None if stated is None or stated.marks & UNKNOWN_PART else stated


def _dimension(
    namer: Namer,
    found: Found,
    dimension: int,
    name: Expr | None,
    is_brief: bool,
    instead: tuple[Number | None, ...] = (),
) -> list[Expr | None]:
    """Its lower bound, extent, stride and upper bound. `instead` stands in for the first fields."""
    spelled = [as_number(found.cells.dimension(dimension, part)[1]) for part in (LOWER, EXTENT, STRIDE)]
    spelled[STRIDE] = None if is_brief else spelled[STRIDE]
    spelled[: len(instead)] = instead
    lower, extent, stride = (None if value is None else as_written(namer, value, name) for value in spelled)
    lower = None if lower is None else arithmetic.unguarded_lower(lower)
    extent = None if extent is None else plain_extent(extent)
    first, count, step = (_stated(namer, found, value) for value in (lower, extent, stride))
    last = None
    if lower is not None and extent is not None and first and count:
        asked = first.operands if isinstance(first, Operation) and first.operator == "lbound" else None
        is_unread = asked and count == Operation("size", *asked)
        last = Operation("ubound", *asked) if asked and is_unread else _stated(namer, found, lower + extent - 1)
    return [first, count, step, last]


def _is_contiguous(namer: Namer, cells: DescriptorCells, rank: int | None) -> bool | None:
    """False only where a stride is a multiple of the dense one, or off it by a constant."""

    def plain(pair: tuple[Abstract, Abstract]) -> Number | None:
        value = as_number(pair[0])
        return None if value is None else arithmetic.unguarded(in_source_terms(namer.resolver, value))

    dense = plain(cells.elem_len)
    for dimension in range(rank or 0):
        extent, stride = plain(cells.dimension(dimension, EXTENT)), plain(cells.dimension(dimension, STRIDE))
        if dense is None or extent is None or stride is None or (isinstance(dense, Poly) and dense.is_too_large):
            return None
        if extent == 0:
            return True
        if stride != dense and extent != 1:
            return False if isinstance(stride - dense, int) else None
        dense = dense * extent
    return True if rank else None


def _base_text(namer: Namer, base: tuple[Abstract, Abstract]) -> str | None:
    value, spelled = base
    if arithmetic.is_null(value):
        return "null"
    if not isinstance(value, Pointer) or not isinstance(spelled, Pointer):
        return None
    trace, point = namer.resolver.trace, value.base.point
    callee = direct_callee(point.instruction) if point and value.base.kind is Kind.CALL and value.offset == 0 else None
    if point and callee and point.instruction in trace.allocated:
        return f"allocated by {callee[1:]}"
    if point and callee == "@malloc" and point.instruction.operands:
        size = as_number(trace.spelled(point.instruction, 0))
        if size is not None:
            return f"{value.base.name} = malloc({namer.quantity(arithmetic.without_minimum(size))})"
    return trace.names.get(spelled) or trace.names.get(value)
