"""Allocations of a constant size that is too small for the one object that they are used as."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.types import Array, Record, SourceType
from irlens.engine.facts.allocations.heap import heap_object
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Pointer
from irlens.ir.module import Function
from irlens.ir.values import Instruction

_CALL_WITH_CONSTANT = re.compile(rb"(?:call|invoke) [^@\n]*@(?!llvm\.)[^\n]*\bi(?:64|32) (?:noundef )?[1-9]")
_ALLOCATOR = re.compile(rb"@(?:_Zn[wa]|[\w.]*(?:[aA]lloc|memalign))")
_LONGEST_WRAPPER = 12_000  # bytes of text


class TooSmall(NamedTuple):
    call: Instruction
    size: int
    type: SourceType
    needed: int


def small_allocations(analyzer: Analyzer, function: Function) -> Iterator[TooSmall]:
    unit = analyzer.unit
    if unit.is_fortran or not _CALL_WITH_CONSTANT.search(function.text):
        return
    for call in function.body.instructions:
        if call.call and any(isinstance(operand, int) for operand in call.operands) and _may_allocate(unit, call):
            questions = analyzer.facts(function).questions
            if questions and (found := _check_call(questions, call)):
                yield found


def _may_allocate(unit: Unit, call: Instruction) -> bool:
    """It is an allocator, or its text names one."""
    callee = unit.callee(call)
    if callee is None or callee.name.startswith("@llvm."):
        return False
    if (
        callee.name in ALLOCATORS
        or unit.settings.allocators
        or "allocsize" in unit.module.attributes(callee.attributes)
    ):
        return True
    return callee.is_definition and _ALLOCATOR.search(callee.text, 0, _LONGEST_WRAPPER) is not None


def _check_call(questions: Questions, call: Instruction) -> TooSmall | None:
    point, site = questions.trace.points.get(call), questions.sizes.site(call)
    if point is None or not point.is_live or site is None or not isinstance(size := site.bytes, int) or size <= 0:
        return None
    result = questions.trace.operands.result(call)[0]
    if size == 1 and not (isinstance(result, Pointer) and questions.trace.accesses.get(result.base)):
        return None
    guess = heap_object(questions.resolver, point, site).guess
    if guess is None or (whole := guess.type.bare.size) is None or size >= whole:
        return None
    unit, bare = questions.unit, guess.type.bare
    # Of a class that the debug info only declares, the size is known but not whether it ends in an array.
    is_opaque = isinstance(bare, Record) and bare.is_declaration
    if size != unit.layout.pointer_size() if is_opaque else size >= _least(bare):
        return None
    return TooSmall(call, size, guess.type, whole)


def _least(type: SourceType, is_last_member: bool = False) -> int:
    """The fewest bytes that a correct program may allocate for it."""
    type = type.bare
    if isinstance(type, Array) and is_last_member:
        return 0 if type.size in (None, 0, type.target.bare.size) else type.target.bare.size or 0
    if not isinstance(type, Record):
        return type.size or 0
    members = [member for member in type.members if not member.is_virtual]
    if type.keyword == "union":
        return min((_least(member.type, True) for member in members), default=0)
    if not members:
        return 0
    last = members[-1]
    return last.bit_offset // 8 + (1 if last.is_bit_field else _least(last.type, True))
