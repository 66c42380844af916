"""What the uses of an address, or of a loaded or stored value, say about the object."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_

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
    return (_bits_taken(then, user) if then and second is not None else None) or _bits_taken(user, None)


def _bits_taken(last: Instruction, first: Instruction | None) -> tuple[int, int] | None:
    """The lowest bit and the count of bits that one or two shifts and masks keep."""
    bits, amount = last.type.bits if isinstance(last.type, IntType) else 0, _constant(last)
    before = _constant(first) if first else 0
    if amount is None or before is None or not 0 <= before < bits:
        return None
    if last.opcode == "and" and (first is None or first.opcode in ("lshr", "ashr")):
        kept = _run_of_ones(amount, bits)
        return (before + kept[0], kept[1]) if kept else None
    is_shifted_down = last.opcode in ("lshr", "ashr") and (first is None or first.opcode == "shl")
    return (amount - before, bits - amount) if is_shifted_down and before <= amount < bits else None


def _stores_back(resolver: Resolver, user: Instruction | None, load: Instruction) -> bool:
    for _ in range(_MOST_FIELDS):
        if user is None or user.opcode != "or":
            break
        user = _only_user(resolver, user)
    return user is not None and user.opcode == "store" and user.operands[1] == load.operands[0]


def bits_written(resolver: Resolver, store: Instruction, bits: int) -> tuple[int, int] | None:
    """From the lowest to the highest that it may change. Bit-fields are written by clearing their bits in what was
    there, and then setting some. The highest may just be added to."""
    trace = resolver.trace
    pending = [(value, True) for value in store.operands[:1]] if store.opcode == "store" else []
    changed, is_update, placed = 0, False, list[int]()
    for value, is_disjoint in islice(pending, 2 * _MOST_FIELDS):
        part = trace.body.definitions.get(value) if isinstance(value, str) else None
        first = trace.body.definitions.get(str(part.operands[0])) if part and part.operands else None
        if part and part.opcode == "or":
            pending += ((each, is_disjoint and "disjoint" in part.flags) for each in part.operands)
        elif _is_load_of(part, store):
            is_update = True
        elif part and part.opcode == "and" and _is_load_of(first, store):
            changed, is_update = changed | ~(_constant(part) or 0), True
        elif part and part.opcode in ("add", "sub", "xor") and _is_load_of(first, store):
            other = possible_bits(trace, part.operands[1])
            changed, is_update = changed | (other if part.opcode == "xor" else -(other & -other)), True
        elif is_disjoint and not isinstance(value, int):
            placed.append(possible_bits(trace, value))
        else:
            changed |= possible_bits(trace, value)
    for each in placed:  # It is disjoint from the bits that are kept, so it lies in those that were cleared, if it can.
        changed |= 0 if each & changed else each
    changed %= 1 << bits
    lowest = (changed & -changed).bit_length() - 1
    is_known = is_update and changed and len(pending) <= 2 * _MOST_FIELDS
    return (lowest, changed.bit_length() - lowest) if is_known else None


def possible_bits(trace: Trace, value: Value, depth: int = 3) -> int:
    """A mask of those that are not plainly zero."""
    made = trace.body.definitions.get(value) if isinstance(value, str) and depth else None
    if made is None or not isinstance(made.type, IntType):
        return value if isinstance(value, int) else -1
    amount, parts = _constant(made), (possible_bits(trace, each, depth - 1) for each in made.operands)
    if made.opcode == "and":
        return next(parts) & next(parts)
    if made.opcode == "select":
        return reduce(or_, islice(parts, 1, None), 0)
    if made.opcode == "zext" and isinstance(source := made.types[0], IntType):
        return next(parts) % (1 << source.bits)
    if made.opcode in ("shl", "lshr") and amount is not None and 0 <= amount < made.type.bits:
        own = next(parts) % (1 << made.type.bits)
        return own << amount if made.opcode == "shl" else own >> amount
    return -1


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
