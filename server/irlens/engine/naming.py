"""Writes numbers, pointers and places with the names that hold at one instruction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import gcd

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, Language, Member, SourceType
from irlens.engine import arithmetic, fit
from irlens.engine.contents import Abstract, Slice
from irlens.engine.descriptor_fields import inquiry
from irlens.engine.evidence import NO_EVIDENCE, Evidence
from irlens.engine.facts import Quantity
from irlens.engine.paths import PathStep, Subscripts, Substring
from irlens.engine.places import Place, Root, Via
from irlens.engine.polynomial import Number, Poly, linear, substitute
from irlens.engine.resolver import Resolver, pointee_of
from irlens.engine.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.engine.text import UNKNOWN, Binds, Text, address_of, number_text, product, total
from irlens.engine.trace import Point
from irlens.engine.variables import Binding
from irlens.ir.types import int_type

_MOST_STEPS = 60  # symbols that one expression may spell out before the rest get their IR names
_DEEPEST = 9
_FORTRAN_CALLS = {"%": "mod", "&": "iand", "|": "ior", "^": "ieor", "<<": "shiftl", ">>": "shiftr"}
_FORTRAN_SIGNS = {"!=": "/="}


class Namer:
    def __init__(self, resolver: Resolver, point: Point | None, language: Language, user_only: bool = False) -> None:
        self.resolver = resolver
        self.point = point
        self.language = language
        self.is_fortran = language == "fortran"
        self._scopes = resolver.scopes
        self._ranks = resolver.scopes.ranks(point, user_only)
        self._user_only = user_only
        self._depth = self._steps = 0
        self._stand_ins: dict[Symbol, Text] = {}

    def at(self, point: Point | None) -> Namer:
        return Namer(self.resolver, point, self.language, self._user_only)

    def near(self, base: Symbol) -> list[Root]:
        return self.resolver.roots.near(base, self.point, self._ranks)

    def is_held(self, pointer: Pointer) -> bool:
        return self._variable_pointing(pointer, None) is not None

    def quantity(self, value: Abstract) -> Quantity | None:
        """A count, size or bound: without its guards, and with its common factors taken out."""
        if not isinstance(value, Poly):
            return value if isinstance(value, int) else None
        plain = arithmetic.unguarded(value)
        if isinstance(plain, int):
            return plain
        self._steps = 0
        if len(value.terms) == 1 and not value.constant and isinstance(plain, Poly) and len(plain.terms) > 1:
            ((monomial, factor),) = value.terms.items()
            if factor > 0:
                return product(factor, [self.number(arithmetic.unguarded(part.number)) for part in monomial]).text
        common = reduce(gcd, plain.terms.values(), plain.constant)
        if common > 1 and (len(plain.terms) > 1 or (plain.constant and self.is_fortran)):
            inner = Poly({part: factor // common for part, factor in plain.terms.items()}, plain.constant // common)
            return product(common, [self.number(inner)]).text
        return self.number(plain).text

    def number(self, value: Number | None) -> Text:
        if value is None:
            return UNKNOWN
        if self.is_fortran:
            value = arithmetic.unguarded(value)
        if isinstance(value, int):
            return number_text(value)
        if name := self._variable_holding(value):
            return Text(name)
        value = substitute(value, self._stand_in)
        if isinstance(value, int):
            return number_text(value)
        terms = [
            (factor < 0, product(abs(factor), [self.symbol(symbol) for symbol in monomial]))
            for monomial, factor in value.terms.items()
        ]
        return total(terms + [(value.constant < 0, Text(str(abs(value.constant))))] * bool(value.constant))

    def _holders(self, subject: Symbol | Poly) -> list[tuple[int, Binding, Variable]]:
        return self._scopes.holders(subject, self.point, self._ranks) if self.point else []

    def _variable_holding(self, value: Poly) -> str | None:
        found = linear(value)
        for _, binding, variable in self._holders(found[0] if found else value):
            if binding.value == value and (name := self._whole_or_fragment(binding, variable)):
                return name
        return None

    def _whole_or_fragment(self, binding: Binding, variable: Variable) -> str | None:
        if binding.size is None and (variable.type is None or fit.is_leaf(variable.type)):
            return variable.name
        size = binding.size or (variable.type.bare.size if variable.type else None)
        part = self.resolver.roots.fragment(binding, variable, int_type(8 * size)) if size else None
        return self.value_at(part).text if part and not part.ties else None

    def _stand_in(self, symbol: Symbol) -> Number | None:
        """The symbol in terms of something that has a name now: `i-1`, once `i` has been incremented."""
        holders = [entry for entry in self._holders(symbol) if isinstance(entry[1].value, Poly)]
        for _, binding, variable in sorted(holders, key=lambda entry: entry[1].value != symbol.number):
            assert isinstance(binding.value, Poly)
            sign = binding.value.terms[symbol,]
            if sign in (1, -1) and (name := self._whole_or_fragment(binding, variable)):
                if binding.value != symbol.number and self._has_own_name(symbol):
                    break
                return (self._named(Text(name)) - binding.value.constant) * sign
        now = self._overwritten_by(symbol)
        if isinstance(now, Poly) and isinstance(symbol.value, Poly) and isinstance(moved := now - symbol.value, int):
            if place := self.resolver.of_load(symbol):
                return self._named(self.value_at(place)) - moved
        return self.resolver.loop_counters.stand_in(symbol, self._named) if symbol.kind is Kind.LOOP else None

    def _has_own_name(self, symbol: Symbol) -> bool:
        return symbol.kind is Kind.LOAD and self._overwritten_by(symbol) is None and not self._user_only

    def _named(self, text: Text) -> Poly:
        symbol = next((symbol for symbol, known in self._stand_ins.items() if known == text), None)
        if symbol is None:
            symbol = self.resolver.trace.reader.scratch(None).symbol(Kind.OPAQUE)
            self._stand_ins[symbol] = text
        return symbol.number

    def _overwritten_by(self, symbol: Symbol) -> Abstract:
        """What a loaded place holds now, if it has certainly been written since."""
        if symbol.location is None or self.point is None or symbol.type is None or symbol.point is self.point:
            return None
        if symbol.point and symbol.point.memory is self.point.memory:
            return None
        contents, offset = self.point.memory.contents(symbol.location)
        cell = contents.cells.get(offset)
        if (
            cell is None
            or isinstance(cell.value, Slice)
            or cell.size != self.resolver.unit.layout.store_size(symbol.type)
        ):
            return None
        was = symbol.point.memory.contents(symbol.location) if symbol.point else None
        return None if cell.value == symbol.value or (was and was[0].cells.get(was[1]) is cell) else cell.value

    def symbol(self, symbol: Symbol) -> Text:
        if symbol in self._stand_ins:
            return self._stand_ins[symbol]
        if symbol.is_pointer:
            return self.pointer(Pointer(symbol))
        return self._limited(self._by_origin, symbol) or self._fallback(symbol, symbol.number)

    def _limited(self, write: Callable[[Symbol], Text | None], symbol: Symbol) -> Text | None:
        if self._depth >= _DEEPEST or self._steps >= _MOST_STEPS:
            return None
        self._depth, self._steps = self._depth + 1, self._steps + 1
        try:
            return write(symbol)
        finally:
            self._depth -= 1

    def _by_origin(self, symbol: Symbol) -> Text | None:
        if symbol.kind is Kind.LOAD:
            place = self.resolver.of_load(symbol)
            if place is None or place.ties or place.misfit > 9 or not self.is_named(place):
                return None
            text = self.value_at(place, symbol.name)
            return text if self._overwritten_by(symbol) is None else Text(f"old({text.text})")
        if symbol.kind is Kind.OPERATION:
            return self._operation(symbol)
        if symbol.kind is Kind.CALL and symbol.point and symbol.point is not self.point:
            return self._call(symbol.point)
        if symbol.kind is Kind.GLOBAL and symbol.name and self.resolver.unit.module.function(symbol.name):
            return Text(source_name(symbol.name))
        return UNKNOWN if symbol.kind is Kind.COUNTER else None

    def _fallback(self, symbol: Symbol, value: Abstract) -> Text:
        """A variable that held it before, or else its name in the IR."""
        for binding, variable in self._scopes.named(self.resolver.trace.variables.holders.get(symbol, ())[:32]):
            is_whole = binding.value == value and binding.size is None and variable.type and fit.is_leaf(variable.type)
            if is_whole and self.point and binding.index <= self.point.index:
                if self._scopes.rank_of(binding, self._ranks) is not None:
                    now = self.point.bindings.get(binding.key)
                    return Text(variable.name if now and now.value == value else f"old({variable.name})")
        return Text(symbol.name or "?")

    def _call(self, point: Point) -> Text | None:
        """Only a call whose arguments are few and short reads better than its IR name."""
        unit, instruction = self.resolver.unit, point.instruction
        callee = unit.callee(instruction)
        if callee is None or len(instruction.operands) > 3 or callee.name.startswith(("@llvm.", "@_Fortran", "@__")):
            return None
        if instruction in self.resolver.trace.allocated or self.is_fortran:
            return None
        arguments = [
            self.value(self.resolver.trace.spelled(instruction, at)) for at in range(len(instruction.operands))
        ]
        subprogram = unit.info.subprogram(callee)
        name = (subprogram.name if subprogram else source_name(callee.name)).partition("<")[0]
        if subprogram and subprogram.owner and subprogram.signature and _takes_this(subprogram.signature) and arguments:
            text = _method_call(arguments[0], name, arguments[1:])
        else:
            text = Text(f"{name}({', '.join(argument.text for argument in arguments)})")
        return text if len(text.text) <= 48 and "%" not in text.text and "?" not in text.text else None

    def _operation(self, symbol: Symbol) -> Text | None:
        operator = symbol.operator
        if symbol.depth > 3 * _DEEPEST:
            return None
        parts = [self.value(operand) for operand in symbol.operands]
        if sum(len(part.text) for part in parts) > 64 or any(part.text.startswith("%") for part in parts):
            return None
        if operator == arithmetic.CLAMP:
            return Text(f"max(0, {parts[0].text})")
        if operator == "?":
            condition, chosen, other = (part.at_least(Binds.LOOSE) for part in parts)
            if self.is_fortran:
                return Text(f"merge({chosen}, {other}, {condition})")
            return Text(f"{condition} ? {chosen} : {other}", Binds.CHOICE)
        call = operator if operator.isalpha() else _FORTRAN_CALLS.get(operator) if self.is_fortran else None
        if call:
            return Text(f"{call}({parts[0].text}, {parts[1].text})")
        if operator == "/":
            return Text(f"{parts[0].at_least(Binds.PRODUCT)}/{parts[1].at_least(Binds.PREFIX)}", Binds.PRODUCT)
        sign = _FORTRAN_SIGNS.get(operator, operator) if self.is_fortran else operator
        inner = Binds.SUM if operator in arithmetic.COMPARISONS.values() else Binds.PREFIX
        return Text(f"{parts[0].at_least(inner)} {sign} {parts[1].at_least(inner)}", Binds.LOOSE)

    def value(self, value: Abstract) -> Text:
        if isinstance(value, Pointer):
            return self.pointer(value)
        if isinstance(value, float):
            return Text(repr(value))
        return self.number(value) if isinstance(value, int | Poly) else UNKNOWN

    def pointer(self, pointer: Pointer, pointee: SourceType | None = None) -> Text:
        """As a value: `p`, `g->cells`, `&a[i]`. With `pointee`, it is cast to that if its type is another."""
        text, own = self.typed_pointer(pointer, pointee)
        if pointee is None or self.is_fortran or text.text.startswith("%") or (own and fit.same_type(own, pointee)):
            return text
        return Text(
            f"({spell(self.resolver.unit.info.pointer_to(pointee))}){text.at_least(Binds.PREFIX)}", Binds.PREFIX
        )

    def typed_pointer(self, pointer: Pointer, wanted: SourceType | None = None) -> tuple[Text, SourceType | None]:
        """The text, and what it points to."""
        base = pointer.base
        if base is NOWHERE:
            null = {"c++": "nullptr", "fortran": "null()"}.get(self.language, "NULL")
            return Text(null) if pointer.offset == 0 else self.number(pointer.offset), None
        if held := self._variable_pointing(pointer, wanted):
            return held
        if pointer.offset == 0 and base.kind in (Kind.LOAD, Kind.CALL, Kind.GLOBAL):
            if text := self._limited(self._by_origin, base):
                type = self._declared_type(base)
                return address_of(text) if _is_reference(type) else text, pointee_of(type)
        is_object = base.kind in (Kind.STACK, Kind.GLOBAL) or base in self.resolver.trace.variables.homes
        if (pointer.offset != 0 or is_object) and (found := self._address_of_place(pointer, wanted)):
            return found
        if pointer.offset == 0:
            text = self._fallback(base, pointer)
            type = None if text.text.startswith("%") else self.resolver.type_of_symbol(base, self.point)
            return address_of(text) if _is_reference(type) else text, pointee_of(type)
        return Text(self.resolver.trace.names.get(pointer, "?")), None

    def _declared_type(self, base: Symbol) -> SourceType | None:
        if base.kind is Kind.LOAD:
            place = self.resolver.of_load(base)
            return place.type if place else None
        signature = self.resolver.callees.signature(base.point) if base.kind is Kind.CALL and base.point else None
        return signature.types[0] if signature and signature.types else None

    def _variable_pointing(self, pointer: Pointer, wanted: SourceType | None) -> tuple[Text, SourceType | None] | None:
        found = []
        for _, binding, variable in self._holders(pointer.base):
            if binding.value == pointer and binding.size is None and variable.type and fit.is_leaf(variable.type):
                text = Text(variable.name)
                found.append((address_of(text) if _is_reference(variable.type) else text, pointee_of(variable.type)))
        fitting = (entry for entry in found if wanted and entry[1] and fit.same_type(entry[1], wanted))
        return next(fitting, found[0] if found else None)

    def _address_of_place(self, pointer: Pointer, wanted: SourceType | None) -> tuple[Text, SourceType | None] | None:
        if self._depth >= _DEEPEST:
            return None
        roots = self.near(pointer.base)
        evidence = Evidence(used_as=wanted) if wanted else NO_EVIDENCE
        place = self.resolver.best(roots, Pointer(pointer.base, pointer.offset), evidence, self.point)
        if place is None or place.misfit >= fit.WRONG or place.ties or not self.is_named(place):
            return None
        self._depth += 1
        text = self.place(place)
        self._depth -= 1
        if self.is_fortran:
            return text, place.type
        array = place.type.bare
        return (text, array.target) if isinstance(array, Array) else (address_of(text), place.type)

    def is_named(self, place: Place) -> bool:
        """Whether more can be said of it than the name of a compiler's temporary."""
        name = place.root.name
        return not (name and name[0] in "%@" and not place.path.steps and not place.is_descriptor)

    def value_at(self, place: Place, fallback: str | None = None) -> Text:
        """What a load from the place gives, which for a descriptor's field is an inquiry."""
        text = self.place(place)
        if place.is_descriptor and place.path.rest != 0:
            return Text(inquiry(self.resolver.unit, place, text.text) or fallback or "?")
        return text

    def expression(self, place: Place, lanes: int = 1) -> str:
        self._steps = 0
        return self.place(place, lanes).text

    def place(self, place: Place, lanes: int = 1) -> Text:
        """With several lanes, the last subscript is a range."""
        root, steps = place.root, place.path.steps
        if root.via is Via.POINTER and not self.is_fortran and steps and isinstance(steps[0], Subscripts):
            text, steps = self._dereference(root, steps, lanes)
        else:
            text = self._root(root)
        for position, step in enumerate(steps):
            text = self._step(text, step, steps[position + 1 :], lanes)
        if place.member_pointer is not None:
            return Text(f"{text.at_least(Binds.ATOM)}.*{self.number(place.member_pointer).text}", Binds.PREFIX)
        return text

    def _root(self, root: Root) -> Text:
        """The object; or for `Via.POINTER` the pointer, or the object that it refers to."""
        if root.via is not Via.POINTER or self.is_fortran:
            if root.name is not None and self._is_visible(root):
                return Text(root.name)
            if root.holder is not None:
                return self._holder(root, root.holder)
            text = self.pointer(root.origin)
            return text if self.is_fortran else Text("*" + text.at_least(Binds.PREFIX), Binds.PREFIX)
        is_current = root.binding is not None and self._holds(root.binding) and self._is_visible(root)
        if is_current and root.name:
            text = Text(root.name)
        elif root.holder and (is_current or self._was_stored(root)):
            text = self._holder(root, root.holder)
        elif root.holder and root.binding is None and root.stored_at is None and root.origin.base.depth < 3 * _DEEPEST:
            if held := self._variable_pointing(root.origin, root.type):
                if held[1] and fit.same_type(held[1], root.type):
                    return held[0]
            text = self._holder(root, root.holder)
            text = text if self._overwritten_by(root.origin.base) is None else Text(f"old({text.text})")
        else:
            return self.pointer(root.origin, root.type)
        return address_of(text) if root.is_reference and not text.text.startswith("%") else text

    def _holder(self, root: Root, holder: Place) -> Text:
        if holder.root.via is Via.OBJECT and not self.is_named(holder):
            return Text(self.resolver.trace.names.get(root.origin, "?"))
        text = self._limited(lambda _: self.place(holder), root.origin.base)
        return text or Text(self.resolver.trace.names.get(root.origin, "?"))

    def _holds(self, binding: Binding) -> bool:
        now = self.point.bindings.get(binding.key) if self.point else None
        return now is not None and now.value == binding.value

    def _is_visible(self, root: Root) -> bool:
        return (
            not self._user_only or root.binding is None or self._scopes.rank_of(root.binding, self._ranks) is not None
        )

    def _was_stored(self, root: Root) -> bool:
        if root.stored_at is None or self.point is None or root.stored_at.index >= self.point.index:
            return False
        return self.resolver.trace.body.flow.dominates(root.stored_at.block, self.point.block)

    def _dereference(self, root: Root, steps: Sequence[PathStep], lanes: int) -> tuple[Text, Sequence[PathStep]]:
        pointer, first, rest = self._root(root), steps[0], steps[1:]
        assert isinstance(first, Subscripts)
        has_range = lanes > 1 and not rest
        if first.steps[-1] == 0 and not has_range and (len(first.steps) == 1 or first.skipped == len(first.steps) - 1):
            if pointer.text.startswith("&") and pointer.binds is Binds.PREFIX:
                inner = pointer.text[1:]
                return Text(inner, Binds.PREFIX if inner[0] == "*" else Binds.ATOM), rest
            shown = next((at for at, step in enumerate(rest) if not _is_hidden(step, rest[at + 1 :])), None)
            if shown is not None and isinstance(member := rest[shown], Member):
                arrow = "." if self.language == "rust" else "->"
                return Text(f"{pointer.at_least(Binds.ATOM)}{arrow}{member.name}"), rest[shown + 1 :]
            return Text("*" + pointer.at_least(Binds.PREFIX), Binds.PREFIX), rest
        return self._step(pointer, first, rest, lanes), rest

    def _step(self, text: Text, step: PathStep, later: Sequence[PathStep], lanes: int) -> Text:
        if isinstance(step, Member):
            if _is_hidden(step, later):
                return text
            return Text(text.at_least(Binds.ATOM) + ("%" if self.is_fortran else ".") + step.name)
        if isinstance(step, Substring):
            first = self.number(step.start + 1).text
            return Text(f"{text.text}({first}:{self.number(step.start + lanes).text if lanes else ''})")
        values = step.values
        parts = [self.number(value).text for value in values]
        if lanes > 1 and not later and (fastest := values[0]) is not None:
            parts[0] += ":" + self.number(fastest + (lanes - 1)).text
        if self.is_fortran:
            return Text(f"{text.text}({', '.join(parts)})")
        return Text(text.at_least(Binds.ATOM) + "".join(f"[{part}]" for part in reversed(parts[step.skipped :])))


def _is_hidden(step: PathStep, later: Sequence[PathStep]) -> bool:
    """An anonymous member has no name, and a base class is not named on the way to its members."""
    if not isinstance(step, Member):
        return False
    return not step.name or (step.is_base and (bool(later) or step.type.language != "fortran"))


def _is_reference(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, source.Pointer) and type.bare.sigil != "*"


def _takes_this(signature: source.Signature) -> bool:
    first = signature.types[1].bare if len(signature.types) > 1 else None
    return isinstance(first, source.Pointer) and first.is_this


def _method_call(this: Text, name: str, arguments: Sequence[Text]) -> Text:
    listed = ", ".join(argument.text for argument in arguments)
    is_object = this.text.startswith("&")
    owner = this.text[1:] if is_object else this.at_least(Binds.ATOM)
    if name == "operator[]":
        return Text(f"{owner if is_object else f'(*{owner})'}[{listed}]")
    return Text(f"{owner}{'.' if is_object else '->'}{name}({listed})")
