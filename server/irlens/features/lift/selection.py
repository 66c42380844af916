"""Cuts a lifted function down to what one source line does."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from irlens.engine.facts.statements.model import Statement
from irlens.features.lift.shapes import (
    Goto,
    If,
    Label,
    Leave,
    Loop,
    Shape,
    Switch,
    negated,
    own_instructions,
    own_statements,
    walk,
)
from irlens.features.lift.tidying import targets
from irlens.ir.values import Instruction


def select(shapes: list[Shape], instructions: Collection[Instruction]) -> list[Shape]:
    """With the loops around it, the tests in those or among its copies, and the values that it uses."""
    chosen = _own(shapes, instructions)
    pending = [statement for shape in walk(_kept(shapes, chosen)) for statement in own_statements(shape)]
    for statement in pending:
        new = [each for each in statement.needs if each.is_definition and each not in chosen]
        chosen.update(new)
        pending += new
    return _kept(shapes, chosen | _labels(shapes, _kept(shapes, chosen)))


def _own(shapes: list[Shape], instructions: Collection[Instruction]) -> set[Shape]:
    """A line that only computes has no statement of its own, and is shown by those that use its values."""
    candidates: list[Shape] = [shape for shape in walk(shapes) if not isinstance(shape, Goto | Leave | Label)]
    own = {shape for shape in candidates if any(each in instructions for each in own_instructions(shape)[:1])}
    return own or {shape for shape in candidates if any(each in instructions for each in own_instructions(shape))}


def _labels(shapes: list[Shape], kept: list[Shape]) -> set[Shape]:
    used = targets([shape for shape in walk(kept) if isinstance(shape, Goto)])
    return {shape for shape in walk(shapes) if isinstance(shape, Label) and shape.node in used}


def _kept(shapes: list[Shape], chosen: set[Shape], is_in_loop: bool = False, with_jumps: bool = False) -> list[Shape]:
    kept: list[Shape] = []
    for shape in shapes:
        is_chosen = shape in chosen
        match shape:
            case If():
                then, otherwise = (_kept(arm, chosen, is_in_loop, is_chosen) for arm in (shape.then, shape.otherwise))
                is_wanted = is_chosen or bool((then or otherwise) if is_in_loop else (then and otherwise))
                plain = If(shape.test, then, otherwise) if then or not otherwise else If(negated(shape.test), otherwise)
                kept += [plain] if is_wanted else then + otherwise
            case Loop():
                body = _kept(shape.body, chosen, is_in_loop=True)
                kept += [replace(shape, body=body)] if is_chosen or (body) else body
            case Switch():
                cases = [(values, body) for values, old in shape.cases if (body := _kept(old, chosen, is_in_loop))]
                is_wanted = is_chosen or (len(cases) > (not is_in_loop))
                kept += [Switch(shape.test, cases)] if is_wanted else [each for _, body in cases for each in body]
            case Statement() if is_chosen:
                kept.append(replace(shape, handler=None))
            case Goto() | Leave() if with_jumps:
                kept.append(shape)
            case Label() if is_chosen:
                kept.append(shape)
    return kept
