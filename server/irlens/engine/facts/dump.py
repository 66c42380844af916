"""The engine's state at an instruction, as text for developers."""

from __future__ import annotations

from collections.abc import Iterator

from irlens.debuginfo.spelling import spell
from irlens.engine.facts.questions import Questions
from irlens.engine.interpretation.trace import Point
from irlens.engine.values.contents import Contents, Slice
from irlens.engine.values.symbols import Pointer
from irlens.ir.values import Instruction


def dump_state(questions: Questions, instruction: Instruction) -> str:
    point = questions.trace.points.get(instruction)
    return "\n".join(_lines(questions, point)) if point else "a debug record has no state of its own"


def _lines(questions: Questions, point: Point) -> Iterator[str]:
    trace, instruction = questions.trace, point.instruction
    yield f"block {point.block.label}" + ("" if point.is_live else ", never reached")
    pairs = [(str(name), trace.operands.pair(instruction, at)) for at, name in enumerate(instruction.operands)]
    for name, (value, spelled) in pairs + [(instruction.result, trace.operands.result(instruction))] * bool(
        instruction.result
    ):
        yield f"{name} = {value!r}" + ("" if spelled == value else f", spelled {spelled!r}")
        if isinstance(spelled, Pointer):
            resolver = questions.resolver
            for root in resolver.roots.near(spelled.base, point) + resolver.inferred.elsewhere(spelled, point, False):
                seen_as = f"{root.via.name.lower()} {spell(root.type)}"
                yield f"  root {root.name or '-'}: {seen_as} at {root.origin!r}, cost {root.cost:.2f}"
    yield "variables:"
    for _, binding in point.bindings.items():
        variable = binding.variable
        yield f"  {variable.name if variable else '?'} {'at' if binding.is_home else '='} {binding.value!r}"
    yield "memory afterwards:"
    slots = (value.base for value in trace.operands.values.values() if isinstance(value, Pointer))
    regions = {repr(base): found for base in slots if (found := point.after.isolated.get(base.id))}
    regions |= {f"{base!r} + {offset!r}": contents for (base, offset), contents in point.after.shared.items()}
    for name, contents in regions.items():
        if contents.cells:
            yield f"  {name}: {_cells(contents)}"


def _cells(contents: Contents, depth: int = 0) -> str:
    parts = []
    for offset, cell in sorted(contents.cells.items()):
        value = cell.value
        if isinstance(value, Slice):
            inner = _cells(value.contents, depth + 1) if depth < 2 else "…"
            parts.append(f"{offset}..{offset + cell.size}: {value.origin or ''}{{{inner}}}+{value.start}")
        else:
            parts.append(f"{offset}: {value!r}")
    return ", ".join(parts)
