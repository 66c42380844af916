"""Which calls allocate, and how many bytes: known allocators, those that say so, and wrappers of either."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeGuard

from irlens.debuginfo.demangle import source_name
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.values.arithmetic import unguarded
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, substitute, symbols_in
from irlens.engine.values.symbols import NOWHERE, Kind, Pointer, Symbol
from irlens.ir.module import Function
from irlens.ir.types import IntType, PointerType
from irlens.ir.values import Instruction
from irlens.settings import Allocator

_CALLED = re.compile(rb'(?:call|invoke) [^@\n]*(@[\w.$]+|@"[^"\n]*")\(')
_LONGEST_WRAPPER = 12_000  # bytes of text
_DEEPEST_WRAPPER = 4


@dataclass(frozen=True, slots=True)
class Site:
    allocator: str
    bytes: Number | None  # as spelled
    result: int | None = None  # the argument that receives the pointer
    is_wrapper: bool = False


@dataclass(frozen=True, slots=True)
class _Wrapper:
    bytes: Number | None
    parameters: dict[Symbol, int]
    result: int | None


class AllocationSites:
    def __init__(self, unit: Unit, trace_of: Callable[[Function], Trace]) -> None:
        self._unit = unit
        self._trace_of = trace_of
        self._listed = {f"@{allocator.name}": allocator for allocator in unit.settings.allocators}
        self._wrappers: dict[tuple[str, int], tuple[dict[str, int], _Wrapper | None]] = {}
        self._consulted: list[dict[str, int]] = []

    def site(self, trace: Trace, call: Instruction, depth: int = _DEEPEST_WRAPPER) -> Site | None:
        callee = self._unit.callee(call)
        if callee is None or callee.name.startswith("@llvm."):
            return None
        if allocator := self._allocator(callee, call):
            size: Number | None = 1 if allocator.size else None
            for position in allocator.size:
                factor = _argument(trace, call, position)
                size = size * factor if size is not None and isinstance(factor, (int, Poly)) else None
            is_sound = (
                isinstance(_argument(trace, call, allocator.result), Pointer)
                if allocator.result is not None
                else isinstance(call.type, PointerType)
            )
            return Site(self._name(callee), size, allocator.result) if is_sound else None
        wrapper = self._wrapper(callee, depth) if callee.is_definition and depth else None
        if wrapper is None or len(call.operands) < len(callee.parameters):
            return None
        arguments = {symbol: _argument(trace, call, position) for symbol, position in wrapper.parameters.items()}
        numbers = {symbol: value for symbol, value in arguments.items() if isinstance(value, (int, Poly))}
        is_known = wrapper.bytes is not None and all(symbol in numbers for symbol in symbols_in(wrapper.bytes))
        size = substitute(wrapper.bytes, numbers.get) if is_known and wrapper.bytes is not None else None
        return Site(self._name(callee), size, wrapper.result, is_wrapper=True)

    def _name(self, callee: Function) -> str:
        return source_name(callee.name)

    def _allocator(self, callee: Function, call: Instruction) -> Allocator | None:
        known = self._listed.get(callee.name) or ALLOCATORS.get(callee.name)
        if known is None and self._listed:
            known = self._listed.get(f"@{source_name(callee.name)}")
        if known or not isinstance(call.type, PointerType):
            return known
        assert call.call is not None
        module = self._unit.module
        attributes = {**module.attributes(callee.attributes), **module.attributes(call.call.attributes)}
        if "allocsize" in attributes or "alloc" in attributes.get("allockind", ""):
            return Allocator(callee.name, tuple(map(int, re.findall(r"\d{1,4}", attributes.get("allocsize", "")))))
        return None

    def _wrapper(self, callee: Function, depth: int) -> _Wrapper | None:
        """Its answer holds while the functions that it read are unchanged."""
        module, key = self._unit.module, (callee.name, depth)
        known = self._wrappers.get(key)
        if known is None or any(
            (now := module.function(name)) is None or now.stamp != stamp for name, stamp in known[0].items()
        ):
            self._consulted.append({callee.name: callee.stamp})
            try:
                wrapper = self._summarise(callee, depth) if self._may_wrap(callee, depth) else None
            finally:
                consulted = self._consulted.pop()
            known = self._wrappers[key] = consulted, wrapper
        if self._consulted:
            self._consulted[-1].update(known[0])
        return known[1]

    def _may_wrap(self, function: Function, depth: int) -> bool:
        """By its text: it is short, takes a size, and calls something that allocates."""
        types = [parameter.type for parameter in function.parameters]
        if len(function.text) > _LONGEST_WRAPPER or not any(isinstance(type, IntType) for type in types):
            return False
        if not any(isinstance(type, PointerType) for type in (function.result, *types)):
            return False
        for name in called_by(function):
            if name in ALLOCATORS or name in self._listed:
                return True
            inner = None if name.startswith("@llvm.") else self._unit.module.function(name)
            if inner and "allocsize" in self._unit.module.attributes(inner.attributes):
                return True
            if inner and inner.is_definition and depth > 1 and self._wrapper(inner, depth - 1):
                return True
        return False

    def _summarise(self, function: Function, depth: int) -> _Wrapper | None:
        trace = self._trace_of(function)
        parameters = {}
        for position, parameter in enumerate(function.parameters):
            value = trace.operands.values.get(parameter.name)
            symbol = (
                value.base
                if isinstance(value, Pointer)
                else next(symbols_in(value), None)
                if isinstance(value, Poly)
                else None
            )
            if symbol:
                parameters[symbol] = position
        for result, values in sorted(_outputs(trace, parameters).items(), key=lambda output: output[0] is not None):
            header = _header(values) if result is None else 0
            calls = _origins([value + -header if _is_not_null(value) else value for value in values])
            sites = [self.site(trace, call, depth - 1) for call in calls]
            if sites and all(sites):
                sizes = {self._canonical_size(trace, site) for site in sites if site}
                size = sizes.pop() if len(sizes) == 1 else None
                if not isinstance(size, int):
                    return _Wrapper(None if size is None else size - header, parameters, result)
        return self._forwarding(trace, parameters, depth)

    def _forwarding(self, trace: Trace, parameters: dict[Symbol, int], depth: int) -> _Wrapper | None:
        """A wrapper of `posix_memalign` or the like, which hands on its own argument or returns what it got."""
        for point in trace.sequence:
            site = self.site(trace, point.instruction, depth - 1) if point.instruction.call else None
            slot = trace.value(point.instruction, site.result) if site and site.result is not None else None
            if site and isinstance(slot, Pointer) and slot.offset == 0:
                if slot.base in parameters:
                    return _Wrapper(self._canonical_size(trace, site), parameters, parameters[slot.base])
                returned = _leaves(_outputs(trace, parameters).get(None, []))
                if returned and all(each.location == slot for each in returned):
                    return _Wrapper(self._canonical_size(trace, site), parameters, None)
        return None

    def _canonical_size(self, trace: Trace, site: Site) -> Number | None:
        if site.bytes is None:
            return None
        size = unguarded(site.bytes)
        return substitute(size, lambda symbol: symbol.value if isinstance(symbol.value, (int, Poly)) else None)


def called_by(function: Function) -> list[str]:
    """By its text, so that its body need not be parsed."""
    return [found.decode(errors="replace") for found in dict.fromkeys(_CALLED.findall(function.text))]


def _argument(trace: Trace, call: Instruction, position: int | None) -> Abstract:
    return trace.spelled(call, position) if position is not None and 0 <= position < len(call.operands) else None


def _outputs(trace: Trace, parameters: dict[Symbol, int]) -> dict[int | None, list[Abstract]]:
    """The pointers that a function returns, and those that it stores through each parameter."""
    outputs: dict[int | None, list[Abstract]] = {}
    for point in trace.sequence:
        instruction = point.instruction
        if (
            instruction.opcode in ("ret", "store")
            and instruction.types
            and isinstance(instruction.types[0], PointerType)
        ):
            target = trace.value(instruction, 1) if instruction.opcode == "store" else None
            if target is None:
                outputs.setdefault(None, []).append(trace.value(instruction, 0))
            elif isinstance(target, Pointer) and target.offset == 0 and target.base in parameters:
                outputs.setdefault(parameters[target.base], []).append(trace.value(instruction, 0))
    return outputs


def _is_not_null(value: Abstract) -> TypeGuard[Pointer]:
    return isinstance(value, Pointer) and value.base is not NOWHERE


def _header(values: list[Abstract]) -> int:
    """The bytes that a wrapper keeps for itself, before what it returns."""
    offsets = {value.offset for value in values if _is_not_null(value)}
    offset = offsets.pop() if len(offsets) == 1 else 0
    return offset if isinstance(offset, int) and offset > 0 else 0


def _leaves(values: list[Abstract]) -> list[Symbol]:
    """What the pointers may be, other than null. Empty if any is not the start of something."""
    leaves: dict[Symbol, None] = {}
    pending = list(values)
    for value in pending:
        if value is not None and (not isinstance(value, Pointer) or value.offset != 0):
            return []
        if value is not None and value.base is not NOWHERE and value.base not in leaves:
            leaves[value.base] = None
            pending += value.base.choices
    return [leaf for leaf in leaves if not leaf.choices]


def _origins(values: list[Abstract]) -> list[Instruction]:
    leaves = _leaves(values)
    calls = [leaf.point.instruction for leaf in leaves if leaf.kind is Kind.CALL and leaf.point]
    return calls if len(calls) == len(leaves) else []
