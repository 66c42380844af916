"""What a user can configure, as frozen data."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Allocator:
    """A function that allocates. Arguments count from 0."""

    name: str
    size: tuple[int, ...]  # the arguments whose product is the byte count
    result: int | None = None  # the argument that receives the pointer, if it is not returned


@dataclass(frozen=True, slots=True)
class Hints:
    """One switch for each kind of inlay hint."""

    variables: bool = True
    allocations: bool = True
    addresses: bool = True
    accesses: bool = True
    statements: bool = True
    arithmetic: bool = False
    calls: bool = True
    descriptors: bool = True
    constants: bool = True
    loops: bool = True
    source_lines: bool = False
    max_length: int = 80
    position: str = "start"  # or "end", of the line in an editor


@dataclass(frozen=True, slots=True)
class Settings:
    hints: Hints = Hints()
    rules: Mapping[str, str] = field(default_factory=dict)  # diagnostic code to a severity or "off"
    allocators: tuple[Allocator, ...] = ()
    source_map: Mapping[str, str] = field(default_factory=dict)  # path prefix in debug info to a local one
    llvm_as: str | None = None
    build_directory: str | None = None
    compile_flags: tuple[str, ...] = ()  # after a file's own, when an editor has it compiled
