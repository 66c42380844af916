"""What a loop reads and writes, and the pattern in which it does."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from irlens.debuginfo import types as source
from irlens.engine.facts.instructions import addresses
from irlens.engine.facts.model import Access, Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.motion import Irregular, Motion, Motions, points_in
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.descriptor_fields import field_of
from irlens.engine.places.evidence import Access as Use
from irlens.engine.places.evidence import access_of
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import constant_part, linear, variable_part
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.flow import Loop
from irlens.ir.types import I8, Type, VectorType
from irlens.ir.values import Instruction

Pattern = Literal["contiguous", "strided", "indirect", "invariant"]

MOST_ACCESSES = 128  # of one loop
_MASKED = {"load": "read", "gather": "read", "store": "write", "scatter": "write"}


@dataclass(slots=True)
class Touch:
    """One instruction's access to memory."""

    point: Point
    mode: Literal["read", "write"]
    position: int  # of the address among the operands
    type: Type
    address: Pointer  # as spelled
    is_scattered: bool = False  # each lane has an address of its own


class LoopAccesses:
    def __init__(self, subject: Subject, motions: Motions) -> None:
        self._subject = subject
        self._unit, self._trace, self._resolver = subject.unit, subject.trace, subject.resolver
        self._motions = motions
        self._named: dict[Point, tuple[Place | None, str | None]] = {}

    def of(self, loop: Loop) -> list[Access]:
        touches = self.touches(loop)
        motions = [self._motions.of(numeric(touch.address), loop) for touch in touches]
        spans: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for touch in touches:
            spans[self._stream(touch)].append(self._span(touch))
        found: dict[tuple[str, str], Access] = {}
        for touch, motion in zip(touches, motions, strict=True):
            pattern = self._scattered(touch) if touch.is_scattered else _pattern(motion, spans[self._stream(touch)])
            if pattern == "strided" and isinstance(touch.type, VectorType) and touch.type.scalable:
                pattern = self._scalable(touch, touch.type, motion, touches)
            (place, expr), operand = self.named(touch), touch.point.instruction.operands[touch.position]
            if expr is None and place is None and isinstance(operand, str) and pattern not in ("invariant", None):
                expr = f"*{operand}"
            if expr and (place is None or _is_data(place, pattern)):
                access = Access(expr, touch.mode, pattern, self.array_of(touch), self._is_first_stride(motion))
                found.setdefault((expr, touch.mode), access)
        return list(found.values())

    def _is_first_stride(self, motion: Motion) -> bool:
        step = linear(motion)
        place = self._resolver.of_load(step[0]) if step and step[0].kind is Kind.LOAD else None
        array = place.type.bare if place and place.is_descriptor else None
        may_have_gaps = isinstance(array, source.Array) and array.attribute != "allocatable"
        field = field_of(self._unit, place) if place and may_have_gaps else None
        return field is not None and (field.name, field.dim) == ("stride", 0)

    def touches(self, loop: Loop) -> list[Touch]:
        """Without the loads and stores of plain variables."""
        found = (touch for point in points_in(self._trace, loop) if (touch := self._touch(point)))
        return list(islice(found, MOST_ACCESSES))

    def _touch(self, point: Point) -> Touch | None:
        instruction = point.instruction
        opcode, mode = instruction.opcode, "write"
        if instruction.call and (name := direct_callee(instruction) or "").startswith("@llvm.masked."):
            opcode = name.split(".")[2]
        if opcode in ("atomicrmw", "cmpxchg"):
            position, type = 0, instruction.types[-1]
        elif opcode in _MASKED and len(instruction.operands) > (_MASKED[opcode] == "write"):
            mode = _MASKED[opcode]
            position, type = (0, instruction.type) if mode == "read" else (1, instruction.types[0])
        else:
            return None
        is_scattered = opcode in ("gather", "scatter")
        address = self._lanes_base(point, position) if is_scattered else self._trace.spelled(instruction, position)
        if not isinstance(address, Pointer) or self._is_plain_variable(address):
            return None
        return Touch(point, "read" if mode == "read" else "write", position, type, address, is_scattered)

    def _is_plain_variable(self, address: Pointer) -> bool:
        return address.base.kind is Kind.STACK and isinstance(address.offset, int)

    def _lanes_base(self, point: Point, position: int) -> Pointer | None:
        """The array that a vector of addresses lies in, at an unknown subscript."""
        step, distance = self._spreading(point, position)
        if step is None or step.source_type is None:
            return None
        base, size = self._trace.spelled(step, 0), self._unit.layout.size(step.source_type)
        unknown = self._trace.reader.scratch(None).symbol(Kind.COUNTER)
        return base + (unknown.number * size + distance) if isinstance(base, Pointer) and size else None

    def _spreading(self, point: Point, position: int) -> tuple[Instruction | None, int]:
        """The `getelementptr` that gives each lane its address, and the bytes that are added to all of them after."""
        definitions, distance = self._trace.body.definitions, 0
        step = definitions.get(str(point.instruction.operands[position]))
        if step and _is_simple_step(step) and step.source_type is I8 and isinstance(added := step.operands[1], int):
            step, distance = definitions.get(str(step.operands[0])), added
        return step if step and _is_simple_step(step) else None, distance

    def _scattered(self, touch: Touch) -> Pattern | None:
        definitions, step = self._trace.body.definitions, self._spreading(touch.point, touch.position)[0]
        index = definitions.get(str(step.operands[1])) if step else None
        if index and index.opcode in ("sext", "zext"):
            index = definitions.get(str(index.operands[0]))
        return "indirect" if index and index.opcode == "load" else None

    def _scalable(self, touch: Touch, type: VectorType, motion: Motion, touches: list[Touch]) -> Pattern | None:
        """The step and the vector's size are both multiples of `vscale`."""
        step, size = linear(motion), type.count * (self._unit.layout.size(type.element) or 0)
        alike = {each.address for each in touches if (each.mode, each.address.base) == (touch.mode, touch.address.base)}
        return "contiguous" if step and abs(step[1]) == size * len(alike) else None

    def _stream(self, touch: Touch) -> object:
        """Accesses that are a constant apart. A loop that was unrolled fills its step with them."""
        address = self._trace.value(touch.point.instruction, touch.position)
        if not isinstance(address, Pointer):
            return touch.point
        return touch.mode, address.base, variable_part(address.offset)

    def _span(self, touch: Touch) -> tuple[int, int]:
        address = self._trace.value(touch.point.instruction, touch.position)
        start = constant_part(address.offset) if isinstance(address, Pointer) else 0
        return start, self._unit.layout.store_size(touch.type) or 0

    def named(self, touch: Touch) -> tuple[Place | None, str | None]:
        point = touch.point
        if point not in self._named:
            place, use = self._place(touch)

            def described(namer: Namer) -> Fact:
                fact = Fact("read", self._subject.language, is_brief=True)
                if place and not place.is_descriptor:
                    addresses.describe(fact, namer, place, use)
                return fact

            fact = self._subject.in_best_frame(point, described, user_only=True)
            several = ", ".join(each.expr for each in fact.covers) or " or ".join(each.expr for each in fact.candidates)
            self._named[point] = place, fact.expr or several or None
        return self._named[point]

    def _place(self, touch: Touch) -> tuple[Place | None, Use | None]:
        if touch.point.instruction.opcode in ("load", "store"):
            return place_of_access(self._resolver, touch.point)
        type = touch.type.element if touch.is_scattered and isinstance(touch.type, VectorType) else touch.type
        use = access_of(self._unit, type)
        return self._resolver.of_access(touch.address, use, touch.point), use

    def array_of(self, touch: Touch) -> str | None:
        """`m%rho` for `m%rho(i, j)`."""
        place = self.named(touch)[0]
        steps = place.path.steps if place else ()
        varying = [at for at, step in enumerate(steps) if isinstance(step, Subscripts) and _varies(step)]
        if place is None or not varying:
            return None
        whole = place.with_path(replace(place.path, steps=steps[: varying[-1]]))
        return self._subject.in_best_frame(touch.point, lambda namer: _own_name(namer, whole), user_only=True)


def _own_name(namer: Namer, place: Place) -> str | None:
    name = namer.as_shown(namer.place(place))
    text = namer.text(name)
    return text if name.is_users_own else None


def _is_simple_step(instruction: Instruction) -> bool:
    return instruction.opcode == "getelementptr" and len(instruction.operands) == 2


def _varies(step: Subscripts) -> bool:
    return any(not isinstance(each, int) for each in step.steps) or (step.is_pointer and len(step.steps) == 1)


def _is_data(place: Place, pattern: Pattern | None) -> bool:
    """A variable is no array, and neither is the pointer or the descriptor that leads to one."""
    if place.is_descriptor:
        return False
    if pattern not in ("invariant", None):
        return True
    if pattern == "invariant" and isinstance(place.type.bare, source.Pointer):
        return False
    subscripts = [step for step in place.path.steps if isinstance(step, Subscripts)]
    return bool(subscripts[place.root.is_reference :])


def _pattern(motion: Motion, spans: list[tuple[int, int]]) -> Pattern | None:
    if isinstance(motion, Irregular):
        return "indirect" if motion is Irregular.INDIRECT else None
    if motion == 0:
        return "invariant"
    return "contiguous" if isinstance(motion, int) and _fill(spans, abs(motion)) else "strided"


def _fill(spans: list[tuple[int, int]], step: int) -> bool:
    """Whether the accesses, repeated every `step` bytes, leave no gap."""
    wrapped = sorted((start % step, size) for start, size in spans)
    first = end = wrapped[0][0]
    end = max(end, *(start + size - step for start, size in wrapped))
    for start, size in wrapped:
        if start > end:
            return False
        end = max(end, start + size)
    return end >= first + step
