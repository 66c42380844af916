"""Finds things in the fixtures' debug info by their source names."""

from functools import cache

from irlens.debuginfo.info import DebugInfo
from irlens.ir.module import Module
from support import module_of

C, CXX, FORTRAN, RUST = (f"{name}_types.O0" for name in ("c", "cxx", "fortran", "rust"))
FLANG_19 = f"{FORTRAN}-flang19"


@cache
def info_of(fixture):
    return DebugInfo(module_of(f"types/{fixture}.ll"))


def info_from(text):
    return DebugInfo(Module(text.encode()))


def variable(fixture, name):
    info = info_of(fixture)
    return info.variable(next(info.module.metadata.search(f'Variable(name: "{name}"'.encode())))


def type_of(fixture, name):
    return variable(fixture, name).type


def placed(record):
    """Each member's name, byte offset and byte size."""
    return [(member.name, member.bit_offset / 8, member.bits and member.bits / 8) for member in record.members]
