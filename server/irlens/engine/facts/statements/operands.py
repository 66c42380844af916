"""Any operand, address or result as a tree. What the source has no words for is written as the IR's operation."""

from __future__ import annotations

import re

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions import loads
from irlens.engine.expressions.choices import either
from irlens.engine.expressions.designators import sole_name
from irlens.engine.expressions.literals import as_type
from irlens.engine.expressions.tree import (
    UNKNOWN,
    UNKNOWN_PART,
    Cast,
    Constant,
    Dereference,
    Expr,
    Field,
    Index,
    IrName,
    Name,
    Operation,
    Origin,
    added,
    address_of,
    dereferenced,
)
from irlens.engine.expressions.vectors import LANES
from irlens.engine.facts.instructions import addresses
from irlens.engine.facts.instructions.statements import describe_store
from irlens.engine.facts.model import Fact
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.places.accesses import covered, is_bit_field, place_of_access, place_of_address
from irlens.engine.places.evidence import Access
from irlens.engine.places.places import Place
from irlens.engine.places.resolver import pointee_of
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import PointerType, Type, VectorType
from irlens.ir.values import Aggregate, Instruction, Special, Value

_MOST_FIELDS = 8
_TYPE_SUFFIXES = re.compile(r"(?:\.(?:nx)?(?:v\d+)?(?:bf|[ifp])\d+\w*)+$")


def operand(speaker: Speaker, value: Value, type: Type, wanted: SourceType | None = None) -> Expr:
    if isinstance(value, Special) and value in (Special.UNDEF, Special.POISON):
        return Name("undefined", Origin.DEBUG_INFO)
    if isinstance(value, Aggregate) and not isinstance(type, VectorType):
        return Operation(LANES, *(operand(speaker, *each) for each in zip(value.elements, value.types, strict=True)))
    computation = speaker.computation()
    if isinstance(type, PointerType):
        tree = computation.pointer(value, type, wanted)
    else:
        tree = as_type(speaker, computation.scalar(value, type).expr, wanted)
    if tree is UNKNOWN and isinstance(value, str):
        return speaker.name_of(value)
    is_pure = isinstance(tree, IrName) and tree.text == value
    made = computation.made_by(value, "insertvalue") if is_pure else None
    return (_aggregate(speaker, made) if made else None) or tree


def _aggregate(speaker: Speaker, last: Instruction) -> Expr | None:
    """A struct that is put together field by field, as for returning it in registers."""
    fields: dict[tuple[int, ...], Instruction] = {}
    made: Instruction | None = last
    while made and made.opcode == "insertvalue" and len(fields) < _MOST_FIELDS and made.indices not in fields:
        fields[made.indices], start = made, made.operands[0]
        made = speaker.terms.trace.body.definitions.get(start) if isinstance(start, str) else None
        if isinstance(start, Special):
            return Operation(
                LANES, *(operand(speaker, fields[at].operands[1], fields[at].types[1]) for at in sorted(fields))
            )
    return None


def operands(speaker: Speaker, instruction: Instruction) -> list[Expr]:
    return [operand(speaker, *typed) for typed in zip(instruction.operands, instruction.types, strict=False)]


def computed(speaker: Speaker, instruction: Instruction) -> Expr:
    """What an instruction gives, in terms of its operands."""
    own = IrName(instruction.result or "")
    if instruction.opcode == "load":
        return accessed(speaker, instruction)[0]
    if instruction.opcode == "getelementptr":
        return _address(speaker, instruction)
    found = speaker.computation().result(instruction)
    if found and found is not UNKNOWN and own not in found.walk():
        return found
    if instruction.opcode == "extractelement" and speaker.conventions.has_addresses:
        vector, lane = operands(speaker, instruction)
        return Index(vector, (lane,), None, Origin.DEBUG_INFO)
    name = intrinsic_name(direct_callee(instruction) or "") or instruction.opcode
    return Operation(name.lstrip("@_"), *operands(speaker, instruction), *map(Constant, instruction.indices))


def intrinsic_name(symbol: str) -> str:
    return _TYPE_SUFFIXES.sub("", symbol.removeprefix("@llvm."))


def _address(speaker: Speaker, step: Instruction) -> Expr:
    trace = speaker.terms.trace
    place, _ = place_of_address(speaker.resolver, trace.points[step])
    named = sole_name(speaker, place) if place and not place.ties and place.path.rest == 0 else None
    if named and not named.marks & UNKNOWN_PART and IrName(step.result or "") not in named.walk():
        while isinstance(named, Field) and named.member.bit_offset == 0 and _is_used_as_whole(speaker, step, named):
            named = named.owner
        is_step = isinstance(named, Index) and len(named.subscripts) == 1 and speaker.language.name in ("c", "c++")
        if is_step and isinstance(named, Index) and isinstance(named.subscripts[0], Constant):
            return added((1, named.array), (1, named.subscripts[0]))
        return address_of(named)
    if isinstance(end := trace.operands.result(step)[1], Pointer) and end.base.name != step.result:
        return speaker.afresh().bytes_on(Pointer(end.base), end.offset)
    return Operation(step.opcode, *operands(speaker, step))


def _is_used_as_whole(speaker: Speaker, step: Instruction, first: Field) -> bool:
    """A first member's address is also its struct's, and is that if the other members are reached from it."""
    trace, name, size = speaker.terms.trace, step.result or "", first.record.size if first.record else None
    held = (pointee_of(each.variable.type) for each in trace.variables.by_operand.get(name, ()) if each.variable)
    further = (each.operands[-1] for each in trace.users.get(name, ()) if each.opcode == "getelementptr")
    is_stepped = step.source_type is not None and speaker.terms.unit.layout.size(step.source_type) == size
    return (
        is_stepped
        or any(each and each.bare is first.record for each in held)
        or any(isinstance(each, int) and 0 < each < (size or 0) for each in further)
    )


def accessed(speaker: Speaker, instruction: Instruction) -> tuple[Expr, Expr | None, str | None]:
    """What a load or a store is about, what a store puts there, and a comment where it is one of several objects."""
    point, fact = speaker.terms.trace.points[instruction], Fact("write", speaker.language.name, is_brief=True)
    place, access = place_of_access(speaker.resolver, point)
    target = named_object(speaker, place, access, fact)
    target = target or _unnamed_object(speaker, instruction)
    doubt = None if target else " or ".join(each.expr for each in fact.candidates) or fact.descriptor_field
    target = target or _pointed_to(speaker, instruction)
    if instruction.opcode == "store":
        describe_store(fact, speaker, point, place, access)
    stored = speaker.tree_of(fact.stored) if fact.stored else UNKNOWN
    if stored is UNKNOWN and place and access and is_bit_field(place):  # A word is not one of its fields.
        target, doubt = _word(speaker, instruction, access), f"the word that holds {speaker.text(target)}"
    if instruction.opcode == "load":
        return target, None, doubt
    return target, operands(speaker, instruction)[0] if stored is UNKNOWN else stored, doubt


def _word(speaker: Speaker, instruction: Instruction, access: Access) -> Expr:
    info, address = speaker.terms.unit.info, speaker.terms.trace.spelled(instruction, -1)
    assert isinstance(address, Pointer)
    start, word = Pointer(address.base), loads.word_type(info, access.size)
    pointer = speaker.afresh().bytes_on(start, address.offset) if address.offset else speaker.afresh().pointer(start)
    return dereferenced(Cast(pointer, info.pointer_to(word), Origin.USE), word)


def _unnamed_object(speaker: Speaker, access: Instruction) -> Expr | None:
    """One of two objects, or the stride in a descriptor."""
    trace = speaker.terms.trace
    if arms := loads.chosen(speaker.computation(), trace.points[access]):
        is_value = access.opcode == "load" or not speaker.conventions.has_addresses
        return either(*arms) if is_value else Dereference(either(arms[0], *map(address_of, arms[1:])))
    loaded = sole_symbol(trace.operands.result(access)[1]) if access.result else None
    return loads.stride(speaker, loaded) if loaded else None


def _pointed_to(speaker: Speaker, access: Instruction) -> Expr:
    value, type = access.operands[-1], access.types[-1]
    address, spelled = operand(speaker, value, type), speaker.terms.trace.spelled(access, -1)
    is_part = isinstance(spelled, Pointer) and spelled.offset != 0
    if isinstance(value, str) and is_part and not isinstance(address, IrName | Name):
        address = speaker.name_of(value)  # It would name an object of another size.
    read = speaker.terms.unit.info.for_ir_type(access.type if access.opcode == "load" else access.types[0])
    if read and is_part and not isinstance(address, Name) and speaker.conventions.has_addresses:
        address = Cast(address, speaker.terms.unit.info.pointer_to(read), Origin.USE)
    if (
        is_part
        and isinstance(spelled, Pointer)
        and not (speaker.conventions.has_addresses or spelled.base.is_temporary)
    ):
        return Operation("at", address)  # Fortran writes nothing for following a pointer.
    return dereferenced(address)


def named_object(speaker: Speaker, place: Place | None, access: Access | None, fact: Fact | None = None) -> Expr | None:
    if place is None:
        return None
    if not place.is_named:
        return speaker.place(place) if place.path.rest == 0 else None
    fact = fact or Fact("write", speaker.language.name, is_brief=True)
    addresses.describe(fact, speaker, place, access)
    if fact.expr:
        tree = sole_name(speaker, place) if place.alternatives else speaker.tree_of(fact.expr)
        return None if tree and tree.marks & UNKNOWN_PART and speaker.conventions.has_addresses else tree
    texts = {each.expr for each in fact.covers or ()}
    if access and len(texts) < len(fact.covers or ()):  # A library's members may all read `in v`.
        return Operation(LANES, *map(speaker.place, covered(speaker.resolver, place, access, speaker.point)))
    return Operation(LANES, *(speaker.tree_of(each.expr) for each in fact.covers)) if fact.covers else None
