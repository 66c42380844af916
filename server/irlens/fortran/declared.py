"""What a source type says of the descriptor that holds it."""

from irlens.debuginfo import types as source
from irlens.debuginfo.types import Array, Character, Member, SourceType


def has_descriptor(type: SourceType, member: Member | None = None) -> bool:
    """Whether the storage of a Fortran object of this type is a descriptor."""
    if type.language != "fortran":
        return False
    type = type.bare
    if isinstance(type, Array):
        return type.attribute is not None
    if isinstance(type, Character):
        return isinstance(type.length, source.DescriptorBound)
    if isinstance(type, source.Pointer):
        return not isinstance(type.target.bare, source.Signature) and not (
            member and member.bits == 8 * (type.size or 0)
        )
    return False


def declared_rank(type: SourceType) -> int | None:
    type = type.bare
    if isinstance(type, Array):
        return None if type.attribute == "assumed-rank" else len(type.subranges)
    return 0
