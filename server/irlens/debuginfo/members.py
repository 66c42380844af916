"""The members and methods of a record."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from irlens.debuginfo.nodes import children, has_flag, integer, text
from irlens.debuginfo.types import (
    DISCRIMINANT,
    Enumeration,
    Member,
    Method,
    Record,
    Signature,
    SourceType,
    innermost,
    is_empty,
)
from irlens.ir.metadata import Metadata
from irlens.ir.values import Metadatum, Node

_LARGEST_SLOT = 2**31  # LLVM writes -1, unsigned, for "no slot"


def read_members(metadata: Metadata, node: Node, type_of: Callable[[Metadatum], SourceType]) -> Iterator[Member]:
    is_class = text(node, "tag") == "DW_TAG_class_type"
    for element in children(metadata, node, "elements"):
        tag = text(element, "tag")
        if tag == "DW_TAG_variant_part":
            yield from _read_variants(metadata, element, type_of)
        elif tag == "DW_TAG_inheritance":
            yield _read_base(element, type_of(element.fields.get("baseType")))
        elif tag == "DW_TAG_member" and not has_flag(element, "DIFlagStaticMember"):
            is_private = has_flag(element, "DIFlagPrivate") or has_flag(element, "DIFlagProtected")
            is_private = is_private or (is_class and not has_flag(element, "DIFlagPublic"))
            yield _read_field(element, type_of(element.fields.get("baseType")), is_private)


def read_methods(metadata: Metadata, node: Node, type_of: Callable[[Metadatum], SourceType]) -> tuple[Method, ...]:
    methods = []
    for element in children(metadata, node, "elements"):
        if element.kind == "DISubprogram":
            signature = type_of(element.fields.get("type"))
            slot = integer(element, "virtualIndex")
            methods.append(
                Method(
                    text(element, "name"),
                    text(element, "linkageName"),
                    signature if isinstance(signature, Signature) else None,
                    slot if slot is not None and slot < _LARGEST_SLOT else None,
                )
            )
    return tuple(methods)


def arrange_members(record: Record, stated: Callable[[Record], tuple[Member, ...]]) -> tuple[Member, ...]:
    """Sorts the members that the metadata states, gives bases their room, and drops any that holds its own record."""
    members = [member for member in stated(record) if not _encloses(member.type, record, stated)]
    members = [replace(m, bits=0) if m.is_base and not m.is_virtual and is_empty(m.type) else m for m in members]
    members.sort(key=lambda member: (member.is_virtual, member.bit_offset, member.bits != 0))
    return tuple(
        _clip_base(member, members[index + 1 :], record) if member.is_base and not member.is_virtual else member
        for index, member in enumerate(members)
    )


def _read_variants(metadata: Metadata, part: Node, type_of: Callable[[Metadatum], SourceType]) -> Iterator[Member]:
    """A Rust enum: each variant is a struct that spans the whole value."""
    variants = children(metadata, part, "elements")
    if tag := metadata.node(part.fields.get("discriminator")):
        size = type_of(tag.fields.get("baseType")).size
        names = {value: text(each, "name") for each in variants if (value := integer(each, "extraData")) is not None}
        yield replace(_read_field(tag, Enumeration("rust", "discriminant", size, names, True)), name=DISCRIMINANT)
    for variant in variants:
        yield _read_field(variant, type_of(variant.fields.get("baseType")))


def _read_field(node: Node, type_: SourceType, is_private: bool = False) -> Member:
    name, bits = text(node, "name"), integer(node, "size")
    if type_.language == "fortran":
        name = name.rpartition(".")[2]  # a private component is `_QMgeoTcell.mass`
    if bits is None and type_.size is not None:
        bits = 0 if isinstance(type_.bare, Record) and type_.size <= 1 else 8 * type_.size
    offset = integer(node, "offset") or 0
    return Member(
        name,
        type_,
        offset,
        bits,
        has_flag(node, "DIFlagBitField"),
        is_artificial=has_flag(node, "DIFlagArtificial"),
        is_private=is_private,
    )


def _read_base(node: Node, type_: SourceType) -> Member:
    name, offset = type_.bare.name or type_.name, integer(node, "offset") or 0
    bits = None if type_.size is None else 8 * type_.size
    if has_flag(node, "DIFlagVirtual"):  # the offset is then in bytes, back from the vtable's address point
        return Member(name, type_, 0, bits, is_base=True, is_virtual=True, vtable_offset=-offset)
    return Member(name, type_, offset, bits, is_base=True)


def _clip_base(base: Member, later: list[Member], record: Record) -> Member:
    """A derived class may keep its own members in a base's tail padding."""
    starts = (member.bit_offset for member in later if not member.is_virtual and member.bits != 0)
    room = max(next(starts, 8 * (record.size or 0)) - base.bit_offset, 0)
    return base if base.bits is not None and base.bits <= room else replace(base, bits=room)


def _encloses(type_: SourceType, record: Record, stated: Callable[[Record], tuple[Member, ...]]) -> bool:
    first = innermost(type_)
    # Sizes cannot shrink all the way round a cycle, so only members as large as their record need the search.
    if not isinstance(first, Record) or (first.size or 0) < (record.size or 0):
        return False
    seen, pending = {first}, [first]
    while pending and record not in seen:
        inner = {innermost(member.type) for member in stated(pending.pop())}
        fresh = [found for found in inner if isinstance(found, Record) and found not in seen]
        seen.update(fresh)
        pending += fresh
    return record in seen
