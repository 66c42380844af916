"""An index past the last member of an aggregate."""

import re
from collections.abc import Iterator

from irlens.checks.finding import Finding, Rule
from irlens.checks.ir.subject import Subject, report
from irlens.ir.layout import DataLayout
from irlens.ir.types import ArrayType, NamedType, StructType, Type, VectorType
from irlens.ir.values import Instruction

RULE = Rule(
    "index-range",
    "error",
    "An index selects a member that its aggregate does not have",
    """\
Each index of `extractvalue` and `insertvalue` must select a member or element that exists, and so must each index of
a `getelementptr` into a struct. They count from 0. A `getelementptr` may index past the end of an array.

```llvm
%y = extractvalue { i32, i32 } %pair, 2    ; { i32, i32 } has no element 2
```
""",
)

_MESSAGE = re.compile(r" has no element -?\d+$")


def is_fault(message: str) -> bool:
    """The reader meets those of `extractvalue` itself, as it works out the result's type."""
    return _MESSAGE.search(message) is not None


def check(subject: Subject) -> Iterator[Finding]:
    if subject.module.is_log:  # Its dumps may disagree on a type.
        return
    for instruction in subject.body.instructions:
        if message := _fault(subject.module.layout, instruction):
            yield report(RULE, message, subject.line(instruction))


def _fault(layout: DataLayout, instruction: Instruction) -> str | None:
    """In an instruction, or a constant expression among its operands."""
    message = None
    if instruction.opcode == "insertvalue":
        message = _fault_on_path(layout, instruction.types[0], instruction.indices, is_address=False)
    elif instruction.opcode == "getelementptr" and instruction.source_type and len(instruction.operands) > 2:
        message = _fault_on_path(layout, instruction.source_type, instruction.operands[2:], is_address=True)
    for operand in instruction.operands:
        if type(operand) is Instruction:
            message = message or _fault(layout, operand)
    return message


def _fault_on_path(layout: DataLayout, t: Type, indices: tuple[object, ...], is_address: bool) -> str | None:
    for index in indices:
        body = layout.resolve(t)
        if is_address and isinstance(body, (ArrayType, VectorType)):
            t = body.element
        elif isinstance(body, NamedType) or not isinstance(index, int):
            return None
        elif isinstance(body, StructType) and 0 <= index < len(body.fields):
            t = body.fields[index]
        elif isinstance(body, ArrayType) and 0 <= index < body.count:
            t = body.element
        else:
            return f"{t} has no element {index}"
    return None
