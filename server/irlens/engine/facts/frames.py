"""Which functions of an inlined chain are worth naming an instruction in. Asking spares building names with gaps."""

from __future__ import annotations

from enum import IntEnum

from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.scopes import Frame
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol

_MOST_FRAMES = 3
_LONGEST_CHAIN = 8
_NEED_A_VARIABLE = (Kind.LOAD, Kind.PARAMETER, Kind.MERGE, Kind.LOOP, Kind.CALL)
_MAY_BE_SPELLED = (Kind.MERGE, Kind.CALL)  # as a choice or a call


class _Outlook(IntEnum):
    GOOD = 0
    DOUBTFUL = 1  # a place on the way has changed, or a subscript has no name
    HOPELESS = 2  # no variable of the frame leads to it


_GOOD, _DOUBTFUL, _HOPELESS = _Outlook


def few_of(frames: list[Frame]) -> list[Frame]:
    return frames if len(frames) <= _MOST_FRAMES else [*frames[: _MOST_FRAMES - 1], frames[-1]]


def for_user(resolver: Resolver, point: Point, frames: list[Frame]) -> list[tuple[int, Frame]]:
    """In the order to try them in, each with its rank from the outside in. A doubtful one comes last."""
    own = [frame for frame in frames if not frame.is_system] or frames
    if len(own) == 1:
        return [(0, own[0])]
    starts, others = _symbols_of(resolver.trace, point)
    first, last = [], []
    for rank, frame in enumerate(own[:0:-1]):
        outlook = _outlook(resolver, frame, starts, point)
        if outlook is _GOOD and (not others or _outlook(resolver, frame, others, point) is _GOOD):
            first.append((rank, frame))
        elif outlook is not _HOPELESS:
            last.append((rank, frame))
        if len(first) + len(last) == _MOST_FRAMES - 1:
            break
    return [*first, (len(own), own[0]), *last]


def _symbols_of(trace: Trace, point: Point) -> tuple[list[Symbol], list[Symbol]]:
    """What the name of an address, or the first side of a test, has to start from; and what else is to be named."""
    instruction = point.instruction
    opcode, spelled = instruction.opcode, trace.spelled
    first: Abstract = None
    rest: list[Abstract] = []
    if opcode == "load":
        first = spelled(instruction, 0)
    elif opcode == "store":
        first, rest = spelled(instruction, 1), [spelled(instruction, 0)]
    elif opcode == "getelementptr":
        first = trace.operands.result(instruction)[1]
    elif opcode == "br" and instruction.operands:
        test = trace.body.definitions.get(str(instruction.operands[0]))
        if test and test.opcode == "icmp":
            first, rest = spelled(test, 0), [spelled(test, 1)]
    starts = _symbols_in(first)
    others = [symbol for value in rest for symbol in _symbols_in(value)]
    if type(first) is Pointer:
        starts, others = starts[:1], starts[1:] + others
    return starts, [each for each in others if each.kind not in _MAY_BE_SPELLED]


def _symbols_in(value: Abstract) -> list[Symbol]:
    if type(value) is Pointer:
        return [value.base, *_symbols_in(value.offset)] if type(value.offset) is Poly else [value.base]
    return list(symbols_in(value)) if type(value) is Poly else []


def _outlook(resolver: Resolver, frame: Frame, symbols: list[Symbol], point: Point) -> _Outlook:
    found, holders = _GOOD, resolver.scopes.holders
    for symbol in symbols:
        loads: list[Symbol] = []
        while symbol.kind in _NEED_A_VARIABLE and not holders(symbol, point, frame.distances):
            if symbol.address is None or len(loads) == _LONGEST_CHAIN:
                is_counter = symbol.kind is Kind.LOOP and not symbol.is_pointer
                if not is_counter and symbol not in resolver.trace.variables.homes:
                    return _HOPELESS
                break
            loads.append(symbol)
            symbol = symbol.address.base
        for load in loads:
            if found is _GOOD and resolver.changes.since(load, point):
                found = _DOUBTFUL
    return found
