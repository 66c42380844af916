"""Turns `goto`s into nothing, `break` or `continue`, and gives conditions and loops their plainest form."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from irlens.engine.facts.statements.model import Counting, Node, Statement
from irlens.features.lift.shapes import (
    Goto,
    If,
    Label,
    Leave,
    Loop,
    Shape,
    Switch,
    bodies,
    joined,
    negated,
    own_instructions,
    walk,
)

_LONGEST_ENDING = 2  # statements that end the function, and are repeated in place of a `goto` to them
_MOST_COUNTED = 40


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a language's statements can say."""

    names_loops: bool = False
    breaks_switch: bool = False  # `break` in a switch leaves that, and not the loop around it
    has_for: bool = False  # with any start, test and step
    tests_last: bool = False


@dataclass(frozen=True, slots=True)
class _Around:
    owner: Loop | Switch
    after: frozenset[Node]


def tidy(shapes: list[Shape], abilities: Abilities) -> list[Shape]:
    shapes = _without_jumps(shapes, frozenset(), (), abilities)
    shapes = _plain(shapes, targets(shapes), abilities)
    match shapes[-2:]:
        case [Statement() | If() | Loop() | Switch(), Statement(kind="return") as last] if not list(last.code.trees):
            shapes.pop()
    return shapes


def targets(shapes: list[Shape]) -> set[Node]:
    found = (
        shape.target if isinstance(shape, Goto) else shape.handler if isinstance(shape, Statement) else None
        for shape in walk(shapes)
    )
    return {node for node in found if node}


def _without_jumps(
    shapes: list[Shape], after: frozenset[Node], around: tuple[_Around, ...], abilities: Abilities
) -> list[Shape]:
    """Goes backwards, with `after` as the nodes that control reaches by merely going on."""
    kept: list[Shape] = []
    for shape in reversed(shapes):
        if isinstance(shape, Label):
            after |= {shape.node}
        elif isinstance(shape, Goto):
            if shape.target not in after:
                kept += reversed(_jump(shape, around, abilities))
                after = frozenset({shape.target})
            continue
        else:
            is_breakable = isinstance(shape, Loop) or (isinstance(shape, Switch) and abilities.breaks_switch)
            inner = (*around, _Around(shape, after)) if isinstance(shape, Loop | Switch) and is_breakable else around
            for body in bodies(shape):
                body[:] = _without_jumps(
                    body, frozenset({shape.head}) if isinstance(shape, Loop) else after, inner, abilities
                )
            after = frozenset()
        kept.append(shape)
    return kept[::-1]


def _jump(goto: Goto, around: tuple[_Around, ...], abilities: Abilities) -> list[Shape]:
    target, loops_left = goto.target, 0
    ends = target.exit is None and 0 < len(target.statements) <= _LONGEST_ENDING
    for left, each in enumerate(reversed(around)):
        owner = each.owner
        is_head = isinstance(owner, Loop) and owner.head is target
        is_outer = bool(loops_left if is_head else left)
        if (is_head or target in each.after) and (not is_outer or (abilities.names_loops and not ends)):
            return [Leave("continue" if is_head else "break", owner, goto.instruction, is_outer)]
        if isinstance(owner, Loop) and is_head and owner.counting:  # a `goto` to its head would start it anew
            return [Leave("continue", owner, goto.instruction, is_outer=True)]
        loops_left += isinstance(owner, Loop)
    return list(target.statements) if ends else [goto]


def _plain(shapes: list[Shape], used: set[Node], abilities: Abilities) -> list[Shape]:
    kept: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Label) and shape.node not in used:
            continue
        if isinstance(shape, Statement) and kept and not goes_on(kept):
            continue  # an ending that was copied to all who reach it
        if isinstance(shape, Loop) and abilities.has_for:
            _take_advance(shape, used)
        for body in bodies(shape):
            body[:] = _plain(body, used, abilities)
        if isinstance(shape, Loop) and abilities.tests_last and (last := _last_test(shape)):
            shape.body.pop()
            shape.test, shape.tests_last = last, True
        for each in _plain_if(shape) if isinstance(shape, If) else [shape]:
            if isinstance(each, Loop):
                _take_start(each, kept)
            kept.append(each)
    return kept


def goes_on(shapes: list[Shape]) -> bool:
    """Whether control may run off their end."""
    match shapes[-1] if shapes else None:
        case Goto() | Leave():
            return False
        case Statement() as last:
            return not last.is_last
        case If(_, then, otherwise):
            return goes_on(then) or goes_on(otherwise)
    return True


def _plain_if(shape: If) -> list[Shape]:
    if not shape.then and not shape.otherwise:
        return [shape] if shape.test.code.has_effect else []
    if _reads_better_reversed(shape):
        shape = If(negated(shape.test), shape.otherwise, shape.then)
    if shape.otherwise and not goes_on(shape.then):
        return [*_plain_if(If(shape.test, shape.then)), *shape.otherwise]
    match shape:
        case If(test, [If(inner, then, [])], []):
            return [If(joined(test, inner, "&&"), then)] if test.is_one_test else [shape]
        case If(test, [Loop(counting=Counting() as way) as loop], []) if (
            test.instructions[0] is way.guard and test.is_one_test
        ):
            way.test.instructions += test.instructions
            return [loop]
        case If(test, [*before, Loop(test=Statement() as again, tests_last=True) as loop], []) if _is_first_test(
            test, before, again
        ):
            again.instructions = again.instructions + test.instructions
            loop.tests_last = False
            _take_advance(loop, targets(loop.body))
            return [*before, loop]
        case If(test, [*before, Loop() as loop], []) if (last := _last_test(loop)) and _is_first_test(
            test, before, last
        ):
            loop.body.pop()
            loop.test, last.instructions = last, last.instructions + test.instructions
            return [*before, loop]
    return [shape]


def _is_first_test(guard: Statement, before: list[Shape], again: Statement) -> bool:
    """The optimiser tests once before a loop and then at each trip's end, where the source tests at each start."""
    match before:
        case []:
            return again.code.parts == guard.code.parts
        case [Statement(is_register=True) as start] if not start.code.has_effect and start.target:
            return again.code.mentions(start.target) and again.code.after(start.code).parts == guard.code.parts
    return False


def _reads_better_reversed(shape: If) -> bool:
    if not shape.then or not shape.otherwise:
        return not shape.then
    leaves = not goes_on(shape.then), not goes_on(shape.otherwise)
    if all(leaves):
        return _size(shape.otherwise) < _size(shape.then)
    if any(leaves):
        return leaves[1]
    if shape.test.code.is_negation != shape.test.code.negated().is_negation:
        return shape.test.code.is_negation
    return _first_line(shape.otherwise) < _first_line(shape.then)


def _first_line(shapes: list[Shape]) -> int:
    """Compilers mostly keep blocks in the source's order."""
    return next((each.line for shape in islice(walk(shapes), _MOST_COUNTED) for each in own_instructions(shape)[:1]), 0)


def _size(shapes: list[Shape]) -> int:
    return sum(1 for _ in islice(walk(shapes), _MOST_COUNTED))


def _last_test(loop: Loop) -> Statement | None:
    """A last `if (done) break` is the loop's own test, unless a `continue` passes it by."""
    match loop.body[-1:] if loop.counting is None and loop.test is None else ():
        case [If(test, [Leave("break", owner)], [])] if owner is loop and not _is_continued(loop):
            return negated(test)
    return None


def _take_start(loop: Loop, before: list[Shape]) -> None:
    """`i = n; for (; …` is `for (i = n; …`."""
    way, start = loop.counting, before[-1] if before else None
    if not isinstance(start, Statement) or start.handler or len(start.code.parts) != 3:
        return
    if loop.advance and not loop.start and start.target == loop.advance.target:
        loop.start = start
        before.pop()
    elif way and start.is_register and start.target == way.first == way.test.code and not way.end.mentions(way.first):
        way.first = start.code.with_parts(start.code.parts[2])
        way.test.instructions += start.instructions
        way.test.needs += start.needs
        before.pop()


def _is_continued(loop: Loop) -> bool:
    return any(isinstance(each, Leave) and each.owner is loop and each.how == "continue" for each in walk(loop.body))


def _take_advance(loop: Loop, used: set[Node]) -> None:
    """`i = 0; while (i < n) { …; i = i+1; }` is a `for`, and a jump to its last statement is a `continue`."""
    advance = loop.body[-1] if loop.body else None
    if not (loop.test and isinstance(advance, Statement) and advance.target and advance.kind == "assignment"):
        return
    if advance.handler or not loop.test.code.mentions(advance.target) or loop.head in used or _is_continued(loop):
        return
    loop.advance = advance
    loop.body.pop()
    if loop.body and isinstance(end := loop.body[-1], Label) and _continue_at(end.node, loop.body, loop):
        loop.body.pop()


def _continue_at(end: Node, shapes: list[Shape], loop: Loop) -> bool:
    """Whether no jump to `end` is left, as one from an inner loop would be."""
    is_clear = True
    for at, shape in enumerate(shapes):
        if isinstance(shape, Goto) and shape.target is end:
            shapes[at] = Leave("continue", loop, shape.instruction)
        elif isinstance(shape, Loop | Statement):
            is_clear &= end not in targets([shape])
        else:
            is_clear &= all([_continue_at(end, body, loop) for body in bodies(shape)])
    return is_clear
