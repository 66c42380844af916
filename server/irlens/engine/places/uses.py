"""What the uses of an address, or of a loaded or stored value, say about the object."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from irlens.debuginfo.types import SourceType
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Trace
from irlens.engine.places.evidence import Access
from irlens.engine.places.resolver import Resolver, pointee_of
from irlens.engine.places.signatures import parameter_types
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import IntType, NamedType
from irlens.ir.values import Instruction, Value

_MOST_USERS = 12
_WIDEST_WORD = 128
_MOST_FIELDS = 8  # that one store sets


def access_by(resolver: Resolver, instruction: Instruction) -> Access | None:
    """Of a load or store, with the bits that matter if it picks some out."""
    type = instruction.type if instruction.opcode == "load" else instruction.types[0]
    return resolver.access(instruction, type)


def with_bits(resolver: Resolver, instruction: Instruction, access: Access) -> Access:
    type = instruction.type if instruction.opcode == "load" else instruction.types[0]
    if not isinstance(type, IntType):
        return access
    found = _bits_read(resolver, instruction, type.bits) if instruction.result else None
    found = found or bits_written(resolver, instruction, type.bits)
    if found and resolver.unit.layout.big_endian:
        found = (type.bits - found[0] - found[1], found[1])
    return access._replace(bits=found)


def _constant(instruction: Instruction) -> int | None:
    value = instruction.operands[1] if len(instruction.operands) == 2 else None
    return value if isinstance(value, int) else None


def _run_of_ones(mask: int, bits: int) -> tuple[int, int] | None:
    mask %= 1 << bits
    first = (mask & -mask).bit_length() - 1
    return (first, mask.bit_length() - first) if mask and (mask >> first) & ((mask >> first) + 1) == 0 else None


def _only_user(resolver: Resolver, instruction: Instruction) -> Instruction | None:
    users = resolver.trace.users.get(instruction.result or "", ())
    return users[0] if len(users) == 1 else None


def _bits_read(resolver: Resolver, load: Instruction, bits: int) -> tuple[int, int] | None:
    user = _only_user(resolver, load)
    amount = _constant(user) if user else None
    if user is None or amount is None:
        return None
    then = _only_user(resolver, user)
    second = _constant(then) if then else None
    if user.opcode == "and":
        is_update = then is not None and then.opcode in ("or", "store") and _stores_back(resolver, then, load)
        return _run_of_ones(~amount if is_update else amount, bits)
    taken = (bits_taken(then, user) if then and second is not None else None) or bits_taken(user, None)
    return taken[:2] if taken else None


def bits_taken(last: Instruction, first: Instruction | None) -> tuple[int, int, int] | None:
    """The lowest bit and the count of bits that one or two shifts and masks keep, and where they end up."""
    bits, amount = last.type.bits if isinstance(last.type, IntType) else 0, _constant(last)
    before = _constant(first) if first else 0
    if amount is None or before is None or not 0 <= before < bits:
        return None
    if last.opcode == "and" and (first is None or first.opcode in ("lshr", "ashr")):
        kept = _run_of_ones(amount, bits)
        return (before + kept[0], kept[1], kept[0]) if kept else None
    is_shifted_down = last.opcode in ("lshr", "ashr") and (first is None or first.opcode == "shl")
    return (amount - before, bits - amount, 0) if is_shifted_down and before <= amount < bits else None


def _stores_back(resolver: Resolver, user: Instruction | None, load: Instruction) -> bool:
    for _ in range(_MOST_FIELDS):
        if user is None or user.opcode != "or":
            break
        user = _only_user(resolver, user)
    return user is not None and user.opcode == "store" and user.operands[1] == load.operands[0]


def bits_written(resolver: Resolver, store: Instruction, bits: int) -> tuple[int, int] | None:
    """Bit-fields are written by clearing their bits in what was there, and then setting some. The highest may just be
    added to."""
    definitions = resolver.trace.body.definitions
    pending = list(store.operands[:1]) if store.opcode == "store" else []
    changed, is_update = 0, False
    for name in islice(pending, 2 * _MOST_FIELDS):
        part = definitions.get(name) if isinstance(name, str) else None
        if isinstance(name, int):
            changed |= name
        elif part and part.opcode == "or":
            pending += part.operands
        elif part and _is_load_of(part, store):
            is_update = True
        elif part and part.opcode == "and" and _is_load_of(definitions.get(str(part.operands[0])), store):
            changed, is_update = changed | ~(_constant(part) or 0), True
        elif part and part.opcode in ("add", "sub") and _is_load_of(definitions.get(str(part.operands[0])), store):
            changed, is_update = changed | -1 << zeros_below(resolver.trace, part.operands[1]), True
    return _run_of_ones(changed, bits) if is_update else None


def zeros_below(trace: Trace, value: Value) -> int:
    """How many of its lowest bits are plainly zero."""
    made = trace.body.definitions.get(value) if isinstance(value, str) else None
    amount = _constant(made) if made else value
    if not isinstance(amount, int) or (made and made.opcode not in ("shl", "and")):
        return 0
    return (
        min(max(amount, 0), _WIDEST_WORD)
        if made and made.opcode == "shl"
        else ((amount & -amount) or 1).bit_length() - 1
    )


def _is_load_of(load: Instruction | None, store: Instruction) -> bool:
    return load is not None and load.opcode == "load" and load.operands[0] == store.operands[1]


def accesses_through(resolver: Resolver, name: str) -> Iterator[tuple[Instruction, Access]]:
    """The loads, stores, copies and fills that use exactly this address."""
    for user in resolver.trace.users.get(name, ())[:_MOST_USERS]:
        if user.opcode in ("load", "store") and user.operands[-1] == name:
            if access := access_by(resolver, user):
                yield user, access
        elif user.call and len(user.operands) >= 3 and isinstance(size := user.operands[2], int) and size > 0:
            effects = effects_of(resolver.unit, user)
            if effects.is_copy or effects.is_fill:
                yield user, Access(size, "block")


def used_as(resolver: Resolver, name: str) -> SourceType | None:
    """What the variable, parameter or typed step that takes this address says is there."""
    trace = resolver.trace
    for _, variable in resolver.scopes.named(trace.variables.by_operand.get(name, ())[:_MOST_USERS]):
        if pointee := pointee_of(variable.type):
            return pointee.bare
    for user in trace.users.get(name, ())[:_MOST_USERS]:
        is_typed_step = user.opcode == "getelementptr" and isinstance(user.source_type, NamedType)
        if is_typed_step and user.source_type and (record := resolver.unit.info.for_ir_type(user.source_type)):
            return record
        if user.opcode == "phi" and (pointee := _walked_by(resolver, user, name)):
            return pointee
        if user.call and name in user.operands and (signature := resolver.callees.signature(trace.points[user])):
            types = parameter_types(signature, user.call.argument_attributes)
            type = types[user.operands.index(name)] if types else None
            if type and (pointee := type if type.language == "fortran" else pointee_of(type)):
                return pointee.bare
    return None


def _walked_by(resolver: Resolver, phi: Instruction, name: str) -> SourceType | None:
    """The record that a loop's pointer steps over, where `name` is its next value."""
    trace = resolver.trace
    now, following = trace.operands.result(phi)[0], trace.operands.values.get(name)
    if not (isinstance(now, Pointer) and isinstance(following, Pointer) and now.base is following.base):
        return None
    roots = resolver.roots.near(now.base, trace.points.get(trace.body.definitions[name]))
    types = (root.type.bare for root in roots if root.origin == now)
    return next(
        (type for type in types if type.size and following.offset - now.offset in (type.size, -type.size)), None
    )
