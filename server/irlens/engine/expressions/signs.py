"""Whether a value is known not to be negative, so that it reads the same with and without a sign."""

from __future__ import annotations

from irlens.engine.interpretation.trace import Point, Trace
from irlens.ir.values import Instruction, Value
from irlens.syntax.keywords import BINARY, CASTS

_SPREADING_POISON = frozenset((*BINARY, *CASTS, "getelementptr", "icmp"))
_DEEPEST = 4
_LARGEST_STEP = 256
_MOST_USERS = 16
_LOWEST_LIMITS = {"sgt": -1, "slt": 0}  # of the tests that show a number not negative, by passing and by failing


def is_never_negative(
    trace: Trace, point: Point | None, value: Value, depth: int = 0, assumed: str | None = None
) -> bool:
    """By the tests on the way to `point`, the operations that make it, and the flags that the optimiser gave them."""
    if isinstance(value, int) or value == assumed:
        return value == assumed or (isinstance(value, int) and value >= 0)
    if isinstance(value, str) and point and _is_tested(trace, point, value):
        return True
    made = trace.body.definitions.get(value) if isinstance(value, str) and depth < _DEEPEST else None
    if made is None:
        return False
    opcode, flags = made.opcode, made.flags
    is_square = opcode == "mul" and "nsw" in flags and made.operands[0] == made.operands[1]
    # A negative number stays within both flags if it is multiplied by 1, or if little is added to it.
    constant = made.operands[-1] if made.operands and type(made.operands[-1]) is int else None
    may_stay_negative = constant is None if opcode == "mul" else isinstance(constant, int) and constant < 0
    has_both_flags = "nuw" in flags and "nsw" in flags and not may_stay_negative
    if is_square or has_both_flags or opcode == "zext" or (opcode == "lshr" and made.operands[1] != 0):
        return True
    parts = (
        is_never_negative(trace, point, each, depth + 1, made.result if opcode == "phi" else assumed)
        for each in made.operands
    )
    if opcode == "and":
        return any(parts)
    if opcode == "select":
        return all(is_never_negative(trace, point, each, depth + 1, assumed) for each in made.operands[1:])
    if opcode in ("add", "mul"):  # a counter that climbs from 0 may have only `nuw`
        is_step = opcode == "add" and isinstance(step := made.operands[1], int) and step <= _LARGEST_STEP
        return ("nsw" in flags or ("nuw" in flags and is_step)) and all(parts)
    return opcode in ("phi", "or", "sext", "sdiv", "udiv", "urem", "srem", "ashr", "freeze") and all(parts)


def _is_relied_on(trace: Trace, point: Point, made: Instruction, depth: int = 0) -> bool:
    """A broken flag only makes poison, which does no harm until it is an address or decides a branch."""
    for user in trace.users.get(made.result or "", ())[:_MOST_USERS]:
        if user.opcode == "br" or (user.opcode in ("load", "store") and user.operands[-1] == made.result):
            if trace.body.flow.dominates(trace.points[user].block, point.block):
                return True
        elif user.opcode in _SPREADING_POISON and depth < _DEEPEST and _is_relied_on(trace, point, user, depth + 1):
            return True
    return False


def _is_tested(trace: Trace, point: Point, value: str) -> bool:
    flow = trace.body.flow
    for user in trace.users.get(value, ())[:_MOST_USERS]:
        if "nneg" in user.flags and _is_relied_on(trace, point, user):
            return True
        limit = user.operands[1] if user.opcode == "icmp" and user.flags else None
        if isinstance(limit, int) and limit >= _LOWEST_LIMITS.get(user.flags[-1], limit + 1):
            for branch in trace.users.get(user.result or "", ())[:_MOST_USERS]:
                label = branch.labels[user.flags[-1] == "slt"] if branch.opcode == "br" and branch.labels[1:] else ""
                block = trace.body.by_label.get(label)
                entries = [each for each in block.predecessors if not flow.dominates(block, each)] if block else []
                if block and len(entries) == 1 and flow.dominates(block, point.block):
                    return True
    return False
