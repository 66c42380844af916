"""Says how a pointer in the IR passes its argument, from the type that the debug info gives."""

from dataclasses import replace

from irlens.checks.interfaces.data import constant_count, element_of, from_source
from irlens.checks.interfaces.model import Parameter, Passing
from irlens.debuginfo import types as source

ANY_ADDRESS = Parameter("address")
_DESCRIPTOR_MEMBERS = {"base_addr", "elem_len", "version", "rank", "type", "attribute"}


def bare_data(declared: source.SourceType, *, with_members: bool = True) -> Parameter:
    """The address of an object of this type."""
    data = from_source(declared, with_members=with_members)
    if data.category in ("void", "unknown"):
        return ANY_ADDRESS
    array = declared.bare
    if not isinstance(array, source.Array):
        length = array.length if isinstance(array, source.Character) else None
        return Parameter("reference", data, rank=0, length=length if isinstance(length, int) else None)
    # By an old convention, a last extent of 1 means that the size is not stated.
    outermost = array.subranges[-1 if array.language == "fortran" else 0].count if array.subranges else None
    count = None if outermost == 1 or data.category == "character" else constant_count(declared)
    return Parameter("reference", data, rank=len(array.subranges) or 1, count=count)


def c_pointee(target: source.SourceType) -> Parameter:
    passing = _descriptor_kind(target.bare)
    if passing:
        return Parameter(passing)
    parameter = bare_data(target)
    return replace(parameter, rank=parameter.rank or None)  # A pointer does not say whether more elements follow.


def fortran_dummy(declared: source.SourceType, *, with_members: bool) -> Parameter:
    bare = declared.bare
    if isinstance(bare, source.Pointer) and isinstance(bare.target.bare, source.Signature):
        return Parameter("reference", from_source(bare.target))
    if isinstance(bare, source.Pointer):  # a scalar allocatable, pointer or `class`: flang does not say which
        return _descriptor(bare.target, 0, with_members)
    if isinstance(bare, source.Character) and isinstance(bare.length, source.DescriptorBound):
        return _descriptor(bare, 0, with_members)
    if isinstance(bare, source.Array) and bare.attribute:
        parameter = _descriptor(bare.target, len(bare.subranges) or None, with_members)
        if bare.attribute == "allocatable" or bare.attribute == "pointer":
            return replace(parameter, attribute=bare.attribute)
        return replace(parameter, attribute="other") if bare.attribute == "assumed-shape" else parameter
    if isinstance(bare, source.Record) and not bare.name:  # a character dummy procedure
        return ANY_ADDRESS
    # `type(c_ptr), value` is a pointer in the IR, and `integer(8)` in the debug info.
    doubtful = _is_integer(element_of(bare), 4) or _is_integer(bare, 8)
    return replace(bare_data(declared, with_members=with_members), doubtful=doubtful)


def _descriptor(element: source.SourceType, rank: int | None, with_members: bool) -> Parameter:
    data = from_source(element, with_members=with_members)
    known = data.category not in ("void", "unknown")
    return Parameter("descriptor", data if known else None, rank=rank, doubtful=_is_integer(element, 4))


def _is_integer(declared: source.SourceType, size: int) -> bool:
    bare = declared.bare
    return isinstance(bare, source.Basic) and bare.encoding == "signed" and bare.size == size


def _descriptor_kind(record: source.SourceType) -> Passing | None:
    """Goes by the members that the standard names, since `CFI_CDESC_T(r)` is a struct without a name."""
    if not isinstance(record, source.Record):
        return None
    if record.is_declaration:
        return "descriptor" if record.name.endswith("CFI_cdesc_t") else None
    if record.members and record.members[0].is_base and record.members[0].type.name.endswith("CFI_cdesc_t"):
        record = record.members[0].type.bare
    members = {member.name: member for member in record.members} if isinstance(record, source.Record) else {}
    if not members.keys() >= _DESCRIPTOR_MEMBERS:
        return None
    kind, attribute = members["type"], members["attribute"]
    if kind.bits == 16 and attribute.bit_offset < kind.bit_offset:
        return "gfortran descriptor"
    return "descriptor" if kind.bits == 8 else "address"
