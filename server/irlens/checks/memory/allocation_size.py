"""An allocation that is too small for the one object that it is used as."""

import re
from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.literals import operand_span, replacement
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, Record, SourceType
from irlens.engine.facts.allocations.heap import heap_object
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.allocators import ALLOCATORS
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Pointer
from irlens.ir.module import Function
from irlens.ir.values import Instruction

RULE = Rule(
    "allocation-size",
    "warning",
    "An allocation is smaller than the one object that it is used as",
    """\
The size is a constant, and no type that the result is used as fits in it. The usual cause is `sizeof` of the pointer
in place of the object.

```c
struct node { struct node *next; double weight[4]; };
struct node *n = malloc(sizeof n);    // this allocates 8 bytes, but it is used as struct node, which takes 40
```

Tail padding, all but the smallest member of a union, and all but one element of a trailing array may be left out. An
array of one element or none at the end of a struct may be left out altogether. `malloc(1)` in place of `malloc(0)` is
reported only if its result is read or written there.
""",
)

_CALL_WITH_CONSTANT = re.compile(rb"(?:call|invoke) [^@\n]*@(?!llvm\.)[^\n]*\bi(?:64|32) (?:noundef )?[1-9]")
_ALLOCATOR = re.compile(rb"@(?:_Zn[wa]|[\w.]*(?:[aA]lloc|memalign))")
_LONGEST_WRAPPER = 12_000  # bytes of text


def check(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    unit = analyzer.unit
    if unit.is_fortran or not _CALL_WITH_CONSTANT.search(function.text):
        return
    for call in function.body.instructions:
        if call.call and any(isinstance(operand, int) for operand in call.operands) and _may_allocate(unit, call):
            questions = analyzer.facts(function).questions
            if questions and (finding := _check_call(questions, call)):
                yield finding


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


def _check_call(questions: Questions, call: Instruction) -> Finding | None:
    point, site = questions.trace.points.get(call), questions.site(call)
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
    first = unit.module.line_of(questions.trace.function)
    literals = [position for position, operand in enumerate(call.operands) if operand == size]
    span = operand_span(unit.module, first, call, (literals[0],)) if len(literals) == 1 else Span(first + call.line)
    name = spell(guess.type)
    message = f"this allocates {size} byte{'s' * (size != 1)}, but it is used as {name}, which takes {whole}"
    declaration = guess.type.bare.declaration
    related = (Related(f"{name} takes {whole} bytes", source=declaration),) if declaration else ()
    fixes = replacement(span, "the size", whole)
    return Finding(RULE.code, RULE.severity, message, span, unit.info.location(call.dbg), related, fixes)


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
