"""Writes integers: by the variable that holds one, or else by what it was computed from."""

from __future__ import annotations

from functools import reduce
from math import gcd
from typing import TYPE_CHECKING

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import SourceType
from irlens.engine.expressions import differences
from irlens.engine.expressions.call_names import call_text
from irlens.engine.expressions.overwriting import overwritten, resized
from irlens.engine.expressions.place_names import sole_name
from irlens.engine.expressions.text import UNKNOWN, Binds, Text, number_text, product, total
from irlens.engine.facts.model import Quantity
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places import fit
from irlens.engine.values import arithmetic
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, linear, sole_symbol, substitute
from irlens.engine.values.symbols import Kind, Symbol
from irlens.ir.types import int_type

if TYPE_CHECKING:
    from irlens.engine.expressions.naming import Namer

_DOUBTFUL = 12  # the misfit from which a place no longer names what was loaded from it
_DEEPEST_OPERATION = 27
_LONGEST_OPERATION = 64
_MOST_EARLIER_NAMES = 32
_FORTRAN_CALLS = {"%": "mod", "&": "iand", "|": "ior", "^": "ieor", "<<": "shiftl", ">>": "shiftr"}


def quantity(namer: Namer, value: Abstract) -> Quantity | None:
    if not isinstance(value, Poly):
        return value if isinstance(value, int) else None
    plain = arithmetic.unguarded(value)
    if isinstance(plain, int):
        return plain
    if len(value.terms) == 1 and not value.constant and (len(plain.terms) > 1 or plain.constant):
        ((monomial, factor),) = value.terms.items()
        if factor > 0:
            return product(factor, [number(namer, arithmetic.unguarded(part.number)) for part in monomial]).text
    common = reduce(gcd, plain.terms.values(), plain.constant)
    if common > 1 and (len(plain.terms) > 1 or (plain.constant and namer.is_fortran)):
        inner = Poly({part: factor // common for part, factor in plain.terms.items()}, plain.constant // common)
        return product(common, [number(namer, inner)]).text
    return number(namer, plain).text


def number(namer: Namer, value: Number | None) -> Text:
    if value is None:
        return UNKNOWN
    if isinstance(value, Poly) and namer.is_fortran:
        value = arithmetic.unguarded(value)
    if isinstance(value, int):
        return number_text(value)
    if name := _variable_holding(namer, value):
        return Text(name)
    value = namer.resolver.loop_counters.rewritten(value, namer.point, namer.named)
    value = substitute(value, lambda symbol: _stand_in(namer, symbol))
    if isinstance(value, Poly) and len(value.terms) > 1:
        value = differences.in_elements(namer, value)
    if isinstance(value, int):
        return number_text(value)
    terms = [
        (factor < 0, product(abs(factor), [namer.symbol(symbol) for symbol in monomial]))
        for monomial, factor in value.terms.items()
    ]
    if any(part.kind is Kind.COUNTER for monomial in value.terms for part in monomial):
        return UNKNOWN
    return total(terms + [(value.constant < 0, Text(str(abs(value.constant))))] * bool(value.constant))


def _variable_holding(namer: Namer, value: Poly) -> str | None:
    found = linear(value)
    for _, binding, variable in namer.holders(found[0] if found else value):
        if binding.value == value and (name := _whole_or_fragment(namer, binding, variable)):
            return name
    return None


def _whole_or_fragment(namer: Namer, binding: Binding, variable: Variable) -> str | None:
    if binding.size is None and (variable.type is None or fit.is_leaf(variable.type)):
        return variable.name
    size = binding.size or (variable.type.bare.size if variable.type else None)
    part = namer.resolver.roots.fragment(binding, variable, int_type(8 * size)) if size else None
    return namer.value_at(part).text if part and not part.ties else None


def _stand_in(namer: Namer, symbol: Symbol) -> Number | None:
    """The symbol in terms of something that has a name now: `i-1`, once `i` has been incremented."""
    now = overwritten(namer.resolver.trace, symbol, namer.point)
    has_own_name = symbol.kind is Kind.LOAD and now is None and not namer.user_only
    for _, binding, variable in sorted(namer.holders(symbol), key=lambda entry: entry[1].value != symbol.number):
        held = binding.value
        if not isinstance(held, Poly) or (has_own_name and held != symbol.number):
            continue
        if held.terms[symbol,] in (1, -1) and (name := _whole_or_fragment(namer, binding, variable)):
            return (namer.named(Text(name)) - held.constant) * held.terms[symbol,]
    if now and isinstance(now[0], Poly) and isinstance(symbol.value, Poly):
        moved, place = now[0] - symbol.value, namer.resolver.of_load(symbol)
        if isinstance(moved, int) and place and (text := namer.nested(sole_name, place)):
            return namer.named(text) - moved
    return None


def symbol_text(namer: Namer, symbol: Symbol) -> Text:
    if symbol in namer.stand_ins:
        return namer.stand_ins[symbol]
    return namer.nested(by_origin, symbol) or earlier_name(namer, symbol, symbol.number)[0]


def by_origin(namer: Namer, symbol: Symbol) -> Text | None:
    if symbol.kind is Kind.LOAD:
        return _loaded(namer, symbol)
    if symbol.kind is Kind.OPERATION:
        return _operation(namer, symbol)
    if symbol.kind is Kind.CALL and symbol.point and symbol.point is not namer.point:
        return call_text(namer, symbol.point)
    if symbol.kind is Kind.GLOBAL and symbol.name and namer.resolver.unit.module.function(symbol.name):
        return Text(source_name(symbol.name))
    return UNKNOWN if symbol.kind is Kind.COUNTER else None


def _loaded(namer: Namer, symbol: Symbol) -> Text | None:
    place = namer.resolver.of_load(symbol)
    text = sole_name(namer, place) if place and place.misfit < _DOUBTFUL else None
    if place is None or text is None:
        return None
    if place.is_descriptor and place.path.rest != 0:
        text = namer.value_at(place, namer.resolver.trace.name_of(symbol, namer.point))
    has_changed = resized if place.is_descriptor and place.path.rest != 0 else overwritten
    is_stale = not text.text.startswith("%") and has_changed(namer.resolver.trace, symbol, namer.point)
    return Text(f"old({text.text})") if is_stale else text


def earlier_name(namer: Namer, symbol: Symbol, value: Abstract) -> tuple[Text, SourceType | None]:
    """A variable that held it on the way here, with its type; or else its name in the IR."""
    scopes, trace, point = namer.resolver.scopes, namer.resolver.trace, namer.point
    for binding, variable in scopes.named(trace.variables.holders.get(symbol, ())[:_MOST_EARLIER_NAMES]):
        is_whole = binding.value == value and binding.size is None and variable.type and fit.is_leaf(variable.type)
        if not is_whole or point is None or binding.index > point.index or scopes.rank_of(binding, namer.ranks) is None:
            continue
        if not symbol.is_pointer and scopes.is_hidden(binding, variable, point, namer.ranks):
            continue
        now = point.bindings.get(binding.key)
        if now and now.value == value:
            return Text(variable.name), variable.type
        if trace.body.flow.dominates(trace.point_at(binding.index).block, point.block):
            return Text(f"old({variable.name})"), variable.type
    if namer.is_fortran and (string := scopes.string_of_length(value, symbol, namer.ranks)):
        return Text(f"len({string.name})"), None
    return Text(trace.name_of(symbol, point)), None


def _operation(namer: Namer, symbol: Symbol) -> Text | None:
    if symbol.depth > _DEEPEST_OPERATION:
        return None
    if count := differences.quotient(namer, symbol):
        return count
    operator, parts = symbol.operator, [_operand(namer, operand) for operand in symbol.operands]
    if sum(len(part.text) for part in parts) > _LONGEST_OPERATION or any(part.text.startswith("%") for part in parts):
        return None
    if operator == arithmetic.CLAMP:
        return Text(f"max(0, {parts[0].text})")
    if operator == "?":
        condition, chosen, other = (part.at_least(Binds.LOOSE) for part in parts)
        if namer.is_fortran:
            return Text(f"merge({chosen}, {other}, {condition})")
        return Text(f"{condition} ? {chosen} : {other}", Binds.CHOICE)
    return _binary(operator, parts[0], parts[1], namer.is_fortran)


def _operand(namer: Namer, value: Abstract) -> Text:
    """A condition stays one, even where it looks like the guard of a lower bound."""
    test = sole_symbol(value)
    return namer.symbol(test) if test and arithmetic.is_empty_test(test) else namer.value(value)


def _binary(operator: str, left: Text, right: Text, is_fortran: bool) -> Text:
    if call := operator if operator.isalpha() else _FORTRAN_CALLS.get(operator) if is_fortran else None:
        return Text(f"{call}({left.text}, {right.text})")
    if operator == "/":
        return Text(f"{left.at_least(Binds.PRODUCT)}/{right.at_least(Binds.PREFIX)}", Binds.PRODUCT)
    inner = Binds.SUM if operator in arithmetic.COMPARISONS.values() else Binds.PREFIX
    sign = "/=" if is_fortran and operator == "!=" else operator
    return Text(f"{left.at_least(inner)} {sign} {right.at_least(inner)}", Binds.LOOSE)
