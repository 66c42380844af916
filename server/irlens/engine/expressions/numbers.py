"""Integers: by the variable that holds one, or else by what it was computed from."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import chain
from math import gcd
from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import is_reference
from irlens.engine.expressions import differences, loads
from irlens.engine.expressions.accessors import by_accessor, by_accessor_alone
from irlens.engine.expressions.designators import sole_name
from irlens.engine.expressions.scalars import INT, INT_BITS, Scalar, converted, integer_type, without_sign
from irlens.engine.expressions.threads import grid_size_at
from irlens.engine.expressions.tree import (
    OLD,
    UNKNOWN,
    Constant,
    Expr,
    IrName,
    Name,
    Old,
    Operation,
    Origin,
    Private,
    Sum,
    dereferenced,
    is_nameless,
    product,
    total,
)
from irlens.engine.expressions.upper_bounds import with_ubound
from irlens.engine.interpretation.changes import Change
from irlens.engine.interpretation.conversions import forgotten
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places import accesses, fit, preferences
from irlens.engine.places.do_variables import Counting
from irlens.engine.places.evidence import access_of
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, linear, sole_symbol, substitute
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.types import Type, int_type

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_LARGEST_STEP_BACK = 1024  # `a[n-1]` stays above 0, and a sum with a bias such as `-0xffffff` need not
_NEARBY = 16  # instructions
_DEEPEST_OPERATION = 27
_LONGEST_OPERATION = 64
_MOST_EARLIER_NAMES = 32


def size(builder: Builder, value: Number) -> Expr:
    plain = arithmetic.unguarded(value)
    if isinstance(plain, int) or isinstance(value, int):
        return number(builder, plain)
    if len(value.terms) == 1 and not value.constant and (len(plain.terms) > 1 or plain.constant):
        ((monomial, factor),) = value.terms.items()
        if factor > 0:
            return total([(factor, product([number(builder, arithmetic.unguarded(part.number)) for part in monomial]))])
    common = reduce(gcd, plain.terms.values(), plain.constant)
    if common > 1 and (len(plain.terms) > 1 or (plain.constant and builder.conventions.guards_extents)):
        inner = Poly({part: factor // common for part, factor in plain.terms.items()}, plain.constant // common)
        return total([(common, number(builder, inner))])
    return number(builder, plain)


def number(builder: Builder, value: Number | None, is_bare: bool = False) -> Expr:
    """A narrow name is written as it was last extended, unless it `is_bare` since its reader knows how."""
    if value is None:
        return UNKNOWN
    if isinstance(value, Poly) and builder.conventions.guards_extents:
        value = arithmetic.unguarded(value, is_count=False)
    if isinstance(value, int):
        return Constant(value)
    if name := variable_holding(builder, value):
        return _as_extended(builder, name, symbol) if not is_bare and (symbol := sole_symbol(value)) else name
    counters = builder.resolver.loop_counters
    value = counters.rewritten(value, builder.point, lambda counting: _counter(builder, counting))
    value = substitute(value, lambda symbol: _stand_in(builder, symbol))
    if (symbol := sole_symbol(value)) and symbol.kind is not Kind.COUNTER:
        return builder.symbol(symbol) if is_bare else _widened(builder, symbol, False)
    if isinstance(value, Poly) and len(value.terms) > 1:
        value = differences.in_elements(builder, value)
    if isinstance(value, int):
        return Constant(value)
    is_negated = value.constant <= 0 and all(factor < 0 for factor in value.terms.values())
    may_be_negative = is_negated or value.constant < -_LARGEST_STEP_BACK
    terms = [
        (factor, product([_widened(builder, symbol, may_be_negative) for symbol in monomial]))
        for monomial, factor in value.terms.items()
    ]
    if any(part.kind is Kind.COUNTER for monomial in value.terms for part in monomial):
        return UNKNOWN
    return with_ubound(total(terms, value.constant))


def _counter(builder: Builder, counting: Counting) -> Poly | None:
    variable = counting.variable
    if counting.is_pending and not builder.user_only:  # a debugger would show the last trip's value
        return None
    if variable.scope is None:
        return builder.named(Name(variable.name, Origin.SOURCE_TEXT, variable.type))
    origin = Origin.SOURCE_TEXT if counting.is_inferred else Origin.DEBUG_INFO
    is_foreign = variable.scope.subprogram is not builder.frame.subprogram
    name = Name(variable.name, origin, variable.type, variable, is_foreign)
    return builder.named(name) if builder.can_use(variable) else None


def _widened(builder: Builder, symbol: Symbol, is_negated: bool) -> Expr:
    """A polynomial's symbols are whole numbers. The negative of an `unsigned` is not, and a `char` may be either."""
    name = builder.symbol(symbol)
    bits, is_unsigned = integer_type(name) or (64, False)
    if bits > INT_BITS or (bits == INT_BITS and not builder.conventions.has_unsigned):
        return name
    info = builder.resolver.unit.info
    if bits == INT_BITS:
        return converted(info, Scalar(name), 64, signed=True).expr if is_negated and is_unsigned else name
    return _as_extended(builder, name, symbol)


def _as_extended(builder: Builder, name: Expr, symbol: Symbol) -> Expr:
    """`table[(unsigned char)c]`, where the last extension of a narrow number read it with the other sign."""
    bits, is_unsigned = integer_type(name) or (64, False)
    trace, user = builder.resolver.trace, builder.reading or builder.point
    end = user.index if user else 0
    if bits >= INT_BITS:
        return name
    nearby = (point.instruction for point in reversed(trace.sequence[max(end - _NEARBY, 0) : end]))
    extensions = (
        each
        for each in chain(nearby, trace.users.get(symbol.name or "", ()))
        if each.opcode in ("sext", "zext")
        and each.types[0] is int_type(bits)
        and trace.spelled(each, 0) == symbol.number
    )
    last = next(extensions, None)
    if last is None or "nneg" in last.flags or (last.opcode == "zext") == is_unsigned:
        return name
    if not builder.conventions.has_unsigned:
        return without_sign(name, bits)
    return converted(builder.resolver.unit.info, Scalar(name), bits, signed=is_unsigned).expr


def variable_holding(builder: Builder, value: Poly, exactly: tuple[str, Type] | None = None) -> Expr | None:
    """With `exactly`, it holds that IR value, and not just some conversion of it."""
    found = linear(value)
    for _, binding, variable in builder.holders(found[0] if found else value):
        name = whole_or_fragment(builder, binding, variable) if binding.value == value else None
        if name and (exactly is None or _is_converted_alike(builder, binding, name, *exactly)):
            return name
    return None


def _is_converted_alike(builder: Builder, binding: Binding, name: Expr, value: str, type: Type) -> bool:
    trace, layout, record = builder.resolver.trace, builder.resolver.unit.layout, binding.record
    size = layout.store_size(type) or 0
    if name.type and name.type.bare.size not in (None, size):
        return False
    if any((layout.store_size(each) or 0) < size for each in record.types):  # the record itself extends it
        return False
    return forgotten(trace, value, type) == set().union(*(forgotten(trace, each, type) for each in record.operands))


def whole_or_fragment(builder: Builder, binding: Binding, variable: Variable) -> Expr | None:
    if binding.size is None and (variable.type is None or fit.is_leaf(variable.type)):
        return builder.variable(variable)
    size = binding.size or (variable.type.bare.size if variable.type else None)
    part = builder.resolver.roots.fragment(binding, variable, int_type(8 * size)) if size else None
    is_all = part and not part.ties and (part.type.bare.size or 0) >= (size or 0)  # and not the first of several
    name = builder.value_at(part) if part and is_all else None
    return None if name is None or isinstance(builder.as_shown(name), Private) else name


def _stand_in(builder: Builder, symbol: Symbol) -> Number | None:
    """The symbol in terms of something that has a name now: `i-1`, once `i` has been incremented."""
    if symbol.kind is Kind.MERGE and (taken := _about_to_take(builder, symbol)) is not None:
        return taken
    now = builder.resolver.changes.replacement(symbol, builder.point)
    has_own_name = symbol.kind is Kind.LOAD and now is None and not builder.user_only
    holders = builder.holders(symbol)
    for _, binding, variable in holders and sorted(holders, key=lambda entry: entry[1].value != symbol.number):
        held = binding.value
        if not isinstance(held, Poly) or (has_own_name and held != symbol.number):
            continue
        if held.terms[symbol,] in (1, -1) and (name := whole_or_fragment(builder, binding, variable)):
            return (builder.named(name) - held.constant) * held.terms[symbol,]
    if now and isinstance(now[0], Poly) and isinstance(symbol.value, Poly):
        moved, place = now[0] - symbol.value, builder.resolver.of_load(symbol)
        if isinstance(moved, int) and place and (name := builder.nested(sole_name, place)):
            return builder.named(name) - moved
    return None


def _about_to_take(builder: Builder, merge: Symbol) -> Number | None:
    """An allocation's shape is read from its descriptor, which may be written only after the next merge."""
    phi, point = merge.point, builder.point
    if phi is None or point is None or phi.index <= point.index or point.block.label not in phi.instruction.labels:
        return None
    taken = builder.resolver.trace.spelled(phi.instruction, phi.instruction.labels.index(point.block.label))
    return taken if isinstance(taken, (int, Poly)) else None


def of_symbol(builder: Builder, symbol: Symbol) -> Expr:
    if symbol in builder.stand_ins:
        return builder.stand_ins[symbol]
    name = builder.nested(by_origin, symbol)
    if name is None or name.marks & OLD:
        name = kept(builder, symbol) or name
    return name or earlier_name(builder, symbol, symbol.number)


def kept(builder: Builder, symbol: Symbol) -> Expr | None:
    """The place that it was stored in, if it is still there."""
    operands, name = builder.resolver.trace.operands, symbol.name or ""
    own = Pointer(symbol) if symbol.is_pointer else symbol.number
    return loads.kept(builder, name) if operands.spellings.get(name, operands.values.get(name)) == own else None


def variable_bound_to(builder: Builder, value: str) -> Expr | None:
    """The variable whose latest debug record has just this IR value."""
    point = builder.point
    stale = builder.resolver.loop_counters.stale_variable(point)
    for binding, variable in _usable(builder, value):
        now = point.bindings.get(binding.key) if point else None
        is_held = now is binding or (now is not None and now.value == binding.value)
        is_in_scope = (binding.frame, variable.scope) in builder.distances and variable is not stale
        if is_held and is_in_scope and (name := whole_or_fragment(builder, binding, variable)):
            return name
    return None


def widened_variable(builder: Builder, value: str) -> Scalar | None:
    """The `c` of `int c = *p`, where the optimiser goes on with the byte."""
    trace, point = builder.resolver.trace, builder.point
    for binding, is_signed in trace.variables.widened(value):
        variable = binding.variable
        if not (point and variable and variable.name and builder.can_use(variable)):
            continue
        is_set = builder.resolver.changes.reaches(trace.point_at(binding.index), point)
        name = builder.variable(variable)
        if is_set and (binding.frame, variable.scope) in builder.distances and (found := integer_type(name)):
            return Scalar(name, is_signed and not found[1], not is_signed, *max(found, INT), span=found[0])
    return None


def old_variable(builder: Builder, value: str) -> Expr | None:
    """One that held this IR value on the way here."""
    trace, point = builder.resolver.trace, builder.point
    for binding, variable in _usable(builder, value):
        is_whole = binding.size is None and variable.type and fit.is_leaf(variable.type)
        is_earlier = point and binding.index <= point.index
        if (
            point
            and is_whole
            and is_earlier
            and trace.body.flow.dominates(trace.point_at(binding.index).block, point.block)
        ):
            return Old(builder.variable(variable), variable.type)
    return None


def _usable(builder: Builder, value: str) -> Iterator[tuple[Binding, Variable]]:
    bindings = builder.resolver.trace.variables.by_operand.get(value, ())[:_MOST_EARLIER_NAMES]
    for binding, variable in builder.resolver.scopes.named(reversed(bindings)):
        if (binding.frame, None) in builder.distances and builder.can_use(variable):
            yield binding, variable


def by_origin(builder: Builder, symbol: Symbol) -> Expr | None:
    if symbol.kind is Kind.LOAD:
        outer, builder.reading = builder.reading, symbol.point
        try:
            return _loaded(builder, symbol)
        finally:
            builder.reading = outer
    if symbol.kind is Kind.OPERATION:
        return _operation(builder, symbol)
    if symbol.kind is Kind.OPAQUE:
        return builder.computed(symbol)
    if symbol.kind is Kind.CALL and symbol.point and symbol.point is not builder.point:
        return builder.computed(symbol)
    if symbol.kind is Kind.GLOBAL and symbol.name and builder.resolver.unit.module.function(symbol.name):
        return Name(source_name(symbol.name), Origin.SYMBOL)
    return UNKNOWN if symbol.kind is Kind.COUNTER else None


def _loaded(builder: Builder, symbol: Symbol) -> Expr | None:
    resolver = builder.resolver
    place = resolver.of_load(symbol)
    if place is None and (size := grid_size_at(resolver.unit, symbol.address)):
        return size
    if place is None and symbol.point and (element := by_accessor_alone(builder, symbol.point)):
        return element if resolver.changes.since(symbol, builder.point) is Change.NONE else Old(element, element.type)
    own = place.root.variable if place and not place.path.steps else None
    if own and not builder.can_use(own) and isinstance(held := symbol.value, Pointer) and not held.base.is_temporary:
        known = builder.pointer(held) if held.base is not symbol else None  # a range-`for`'s reference to its container
        if known and known.is_current:
            return dereferenced(known) if own.type and is_reference(own.type) else known
    name = sole_name(builder, place) if place and place.misfit < preferences.DOUBTFUL_VALUE else None
    if place is None or name is None or accesses.is_bit_field(place):
        return None
    if place.is_descriptor:
        is_inquiry = place.path.rest != 0
        name = builder.value_at(place, builder.ir_name(symbol)) if is_inquiry else name
        is_stale = bool(
            (resolver.changes.is_resized if is_inquiry else resolver.changes.replacement)(symbol, builder.point)
        )
    else:
        access = access_of(resolver.unit, symbol.type) if symbol.type else None
        name = (symbol.point and by_accessor(builder, symbol.point, place, name)) or name
        name = loads.as_read(builder, name, place.type, access) if access else name
        is_stale = resolver.changes.since(symbol, builder.point) is not Change.NONE
    name = Old(name, name.type) if name and is_stale and not is_nameless(name) else name
    return name and name.remember(symbol.name)


def earlier_name(builder: Builder, symbol: Symbol, value: Abstract) -> Expr:
    """A variable that held it on the way here, or else its name in the IR."""
    scopes, trace, point = builder.resolver.scopes, builder.resolver.trace, builder.point
    for binding, variable in scopes.named(trace.variables.holders.get(symbol, ())[:_MOST_EARLIER_NAMES]):
        is_whole = binding.value == value and binding.size is None and variable.type and fit.is_leaf(variable.type)
        if not is_whole or point is None or binding.index > point.index:
            continue
        if scopes.distance_of(binding, builder.distances) is None or not builder.can_use(variable):
            continue
        now = point.bindings.get(binding.key)
        if now and now.value == value:
            return builder.variable(variable)
        if trace.body.flow.dominates(trace.point_at(binding.index).block, point.block):
            return Old(builder.variable(variable), variable.type)
    if builder.conventions.passes_by_reference and (
        string := scopes.string_of_length(value, symbol, builder.distances)
    ):
        return Operation("len", builder.variable(string))
    return builder.ir_name(symbol)


def _operation(builder: Builder, symbol: Symbol) -> Expr | None:
    if symbol.depth > _DEEPEST_OPERATION:
        return None
    if count := differences.quotient(builder, symbol):
        return count
    if not builder.conventions.guards_extents and (exact := builder.computed(symbol)):
        return exact if exact.length <= _LONGEST_OPERATION and not any(map(_is_raw, exact.parts())) else None
    parts = [_operand(builder, operand) for operand in symbol.operands]
    if sum(part.length for part in parts) > _LONGEST_OPERATION or any(map(_is_raw, parts)):
        return None
    if symbol.operator == arithmetic.CLAMP:
        return Operation("max", Constant(0), parts[0])
    return Operation(symbol.operator, *parts)


def _is_raw(operand: Expr) -> bool:
    """An operation on IR names reads no better than its own."""
    return any(isinstance(part, IrName) for part in (operand.parts() if isinstance(operand, Sum) else (operand,)))


def _operand(builder: Builder, value: Abstract) -> Expr:
    """A condition stays one, even where it looks like the guard of a lower bound."""
    test = sole_symbol(value)
    if test and test.name in builder.resolver.trace.narrowed:  # its variable has only the lowest bits
        return IrName(test.name)
    return builder.symbol(test) if test and arithmetic.is_empty_test(test) else builder.value(value)
