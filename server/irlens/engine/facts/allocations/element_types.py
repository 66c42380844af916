"""The element type of a C or C++ allocation: every hint at it, and the one that its size bears out best."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from irlens.debuginfo import nodes
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.types import Array, Basic, Record, SourceType
from irlens.engine.facts.allocations.allocation_sites import Site
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.destinations import Destination
from irlens.engine.places.evidence import evidence_of
from irlens.engine.places.places import is_void
from irlens.engine.places.resolver import Resolver, pointee_of
from irlens.engine.unit import Unit
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, constant_part, divide_exactly, sole_symbol
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.module import Function
from irlens.ir.types import FloatType, IntType, VectorType

_COOKIES = (4, 8, 16)  # `new T[n]` keeps n before the elements
_MOST_USERS = 32
_RAW_VEC = re.compile(r"alloc::raw_vec::RawVec\b")


class Hint(Enum):
    SITE = "the call's heapallocsite"
    WRAPPER = "the allocator's result type"
    GENERIC = "the type argument of the vector that it is for"
    CONSTRUCTOR = "its constructor"
    VTABLE = "its vtable"
    VARIABLE = "the variable that holds it"
    STORE = "where it is stored"
    ARGUMENT = "where it is passed"
    RESULT = "the function's result type"
    COPY = "what is copied to or from it"
    ACCESS = "how it is accessed"


_STATED = (Hint.SITE, Hint.WRAPPER, Hint.GENERIC)


@dataclass(slots=True)
class Guess:
    type: SourceType
    hint: Hint
    cookie: int = 0

    @property
    def is_declared(self) -> bool:
        return self.hint not in (Hint.COPY, Hint.ACCESS, Hint.ARGUMENT)


def element_type(
    resolver: Resolver, point: Point, site: Site, destinations: list[Destination], size: Number | None
) -> Guess | None:
    offsets = [each.offset for each in destinations if isinstance(each.offset, int)]
    cookie = min(offsets) if "[]" in site.allocator and offsets and min(offsets) in _COOKIES else 0
    result = resolver.trace.operands.result(point.instruction)[0]
    if not cookie and "[]" in site.allocator and isinstance(result, Pointer):
        cookie = _cookie_stored(resolver, result, size)
    guesses = [*_stated(resolver, point, site, cookie)]
    if not guesses and isinstance(result, Pointer):
        guesses += _constructed(resolver, result.base, cookie)
    if not guesses or guesses[0].hint not in _STATED:
        guesses += _received(destinations, cookie)
        if isinstance(result, Pointer):
            guesses += (*_copied(resolver, result.base), *_accessed(resolver, result.base, cookie))
    first = next(iter(guesses), None)
    if first and "[]" in site.allocator and first.is_declared and count_of(first, size) is not None:
        return first  # `new T[n]` is a `T *`, whatever it is cast to later
    return min(guesses, key=lambda guess: _doubt(guess, size), default=None)


def _cookie_stored(resolver: Resolver, start: Pointer, size: Number | None) -> int:
    """The size is `k*n + cookie`, and `n` is stored at the start."""
    trace = resolver.trace
    if not isinstance(size, Poly) or size.constant not in _COOKIES:
        return 0
    counts = (trace.spelled(store.instruction, 0) for store in trace.stores_to(start)[:1])
    quotients = (divide_exactly(size - size.constant, count) for count in counts if isinstance(count, Poly))
    return size.constant if any(isinstance(quotient, int) for quotient in quotients) else 0


def _stated(resolver: Resolver, point: Point, site: Site, cookie: int) -> Iterator[Guess]:
    attachments = point.instruction.attachments
    stated = resolver.unit.info.type(attachments.get("heapallocsite")) if attachments else None
    if stated and not is_void(stated) and stated.name != "?":
        yield Guess(stated, Hint.SITE, cookie)
    signature = resolver.callees.signature(point) if site.is_wrapper and site.result is None else None
    pointee = pointee_of(signature.types[0]) if signature and signature.types else None
    if pointee and not _is_byte(pointee):
        yield Guess(pointee, Hint.WRAPPER)
    if element := _rust_element(resolver.unit, point):
        yield Guess(element, Hint.GENERIC)


def _rust_element(unit: Unit, point: Point) -> SourceType | None:
    """Rust's `Vec` asks for bytes, from inside an inlined method of `RawVec<T>`."""
    metadata, position = unit.module.metadata, unit.info.position(point.instruction.dbg)
    for _ in range(_MOST_USERS):
        subprogram = position.scope.subprogram if position and position.scope.is_system else None
        if position is None or subprogram is None:
            break
        node = metadata.node(subprogram.scope.number) if _RAW_VEC.match(subprogram.qualified_name) else None
        if node and (arguments := nodes.children(metadata, node, "templateParams")):
            return unit.info.type(arguments[0].fields.get("type"), "rust")
        position = unit.info.position(position.inlined_at)
    return None


def _received(destinations: list[Destination], cookie: int) -> Iterator[Guess]:
    for each in destinations:
        if each.offset == cookie and (pointee := pointee_of(each.type)):
            by_use = Hint.ARGUMENT if each.point and each.point.instruction.call else Hint.RESULT
            yield Guess(pointee, Hint.VARIABLE if each.variable else Hint.STORE if each.place else by_use, cookie)


def _constructed(resolver: Resolver, base: Symbol, cookie: int) -> Iterator[Guess]:
    """By the constructor that is called on it, or a vtable that is put in it."""
    unit, trace = resolver.unit, resolver.trace
    for flow in trace.flows.get(base, ())[:_MOST_USERS]:
        callee = unit.callee(flow.point.instruction) if flow.position == 0 and flow.pointer.offset == cookie else None
        if callee and (owner := _class_constructed(resolver, callee)):
            yield Guess(owner, Hint.CONSTRUCTOR, cookie)
    for store in reversed(trace.stores_to(Pointer(base, cookie))[:_MOST_USERS]):
        table = trace.value(store.instruction, 0)
        name = table.base.name or "" if isinstance(table, Pointer) and table.base.kind is Kind.GLOBAL else ""
        if name.startswith("@_ZTV") and (record := unit.info.record_named("_ZTS" + name.removeprefix("@_ZTV"))):
            yield Guess(record, Hint.VTABLE, cookie)


def merged_classes(resolver: Resolver, point: Point, guess: Guess, size: Number | None) -> list[str]:
    """The optimiser merges several `new`s into one, and keeps only the sizes or the vtables of their classes."""
    unit, trace, base = resolver.unit, resolver.trace, guess.type.bare
    result, position = trace.operands.result(point.instruction)[0], unit.info.position(point.instruction.dbg)
    if guess.hint in (*_STATED, Hint.CONSTRUCTOR, Hint.VTABLE) or not isinstance(base, Record):
        return []
    if not isinstance(result, Pointer) or position is None or position.scope.is_system:
        return []
    for store in trace.stores_to(result)[-1:]:
        table = trace.value(store.instruction, 0)
        names = (
            [each.base.name or "" for each in table.base.choices if isinstance(each, Pointer)]
            if isinstance(table, Pointer)
            else []
        )
        if names and all(name.startswith("@_ZTV") for name in names):
            return sorted({source_name(name).removeprefix("vtable for ") for name in names})
    choice = sole_symbol(size)
    sizes = _constants(choice) if choice else None
    return [base.name] * (base.size in sizes) + [f"a class derived from {base.name}"] if sizes and base.size else []


def _constants(choice: Symbol) -> set[int] | None:
    """Those that a value is chosen from."""
    found: set[int] = set()
    pending: list[Abstract] = [choice.number]
    for value in pending:
        symbol = sole_symbol(value)
        options = (symbol.operands[1:] if symbol.operator == "?" else symbol.choices) if symbol else ()
        if isinstance(value, int):
            found.add(value)
        elif not options or len(pending) > _MOST_USERS:
            return None
        pending += options
    return found


def _class_constructed(resolver: Resolver, callee: Function) -> Record | None:
    """A constructor that is only declared has no debug info, but its symbol names the class."""
    info = resolver.unit.info
    subprogram = info.subprogram(callee)
    if subprogram and subprogram.is_constructor and subprogram.owner:
        return subprogram.owner
    scope, _, name = source_name(callee.name).rpartition("::")
    if not name or scope.partition("<")[0].rpartition("::")[2] != name.partition("<")[0]:
        return None
    return info.record_named(scope) or resolver.unit.named_class(scope)


def _copied(resolver: Resolver, base: Symbol) -> Iterator[Guess]:
    trace = resolver.trace
    for flow in trace.flows.get(base, ())[:_MOST_USERS]:
        call = flow.point.instruction
        if call.call and flow.position < 2 and flow.target is None and effects_of(resolver.unit, call).is_copy:
            other = trace.spelled(call, 1 - flow.position)
            source = other.base if isinstance(other, Pointer) and other.offset == 0 == flow.pointer.offset else None
            if source and (pointee := pointee_of(resolver.type_of_symbol(source, flow.point))):
                yield Guess(pointee, Hint.COPY)


def _accessed(resolver: Resolver, base: Symbol, cookie: int) -> Iterator[Guess]:
    """By the types and alias tags of the accesses to it, which is all that is left without debug info."""
    trace, unit = resolver.trace, resolver.unit
    accesses = trace.accesses.get(base, ())[:_MOST_USERS]
    types = (user.type if user.opcode == "load" else user.types[0] for user in accesses)
    is_uniform = len({type.element if isinstance(type, VectorType) else type for type in types}) == 1
    for user in accesses:
        value, address = trace.operands.pair(user, len(user.operands) - 1)
        if not isinstance(address, Pointer) or not isinstance(value, Pointer):
            continue
        type = user.type if user.opcode == "load" else user.types[0]
        evidence = evidence_of(unit, address, resolver.access(user, type))
        for root in resolver.inferred.casts(address, evidence):
            if constant_part(value.offset - (address.offset - root.origin.offset)) == cookie:
                yield Guess(root.type, Hint.ACCESS, cookie)
        lane = type.element if isinstance(type, VectorType) else type
        is_indexed = isinstance(value.offset, Poly) and unit.layout.size(lane) in value.offset.terms.values()
        is_plain = isinstance(lane, FloatType) or (isinstance(lane, IntType) and lane is type and not unit.info.present)
        if is_uniform and is_indexed and is_plain and not evidence.anchors and (element := unit.info.for_ir_type(lane)):
            yield Guess(element, Hint.ACCESS, cookie)


def count_of(guess: Guess, size: Number | None) -> Number | None:
    element = guess.type.bare.size
    if size is None or not element:
        return None
    return 1 if has_flexible_member(guess.type) else divide_exactly(size - guess.cookie, element)


def has_flexible_member(type: SourceType) -> bool:
    record = type.bare
    last = record.members[-1].type.bare if isinstance(record, Record) and record.members else None
    return isinstance(last, Array) and bool(last.subranges) and last.subranges[0].count in (None, 0)


def _is_byte(type: SourceType) -> bool:
    return isinstance(type.bare, Basic) and type.bare.size == 1


def _doubt(guess: Guess, size: Number | None) -> float:
    """The first guess wins among equals."""
    if guess.hint in _STATED:
        return 0
    type, count = guess.type.bare, count_of(guess, size)
    if guess.hint in (Hint.CONSTRUCTOR, Hint.VTABLE):
        return 0.5 if count == 1 or type.size is None else 1.5 if count is not None else 3
    if count is None:
        return 4 if isinstance(type, Record) else 5
    if isinstance(type, Record) and isinstance(count, int):
        return 1 if count == 1 else 2.2
    if guess.hint in (Hint.ACCESS, Hint.COPY):
        return 2.8
    is_tight = isinstance(count, int) or 1 in count.terms.values()
    return (2 if is_tight else 2.1) + (0.4 if _is_byte(type) else 0)
