"""What all of a module's functions share. It holds until the module's `generation` changes."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeAlias

from irlens.debuginfo.alias_tags import AliasTag, AliasTags
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.debuginfo.types import Language, Record
from irlens.engine.values.contents import ByteOrder
from irlens.fortran.descriptor import VERSION_OF_FLANG_19, VERSIONS, DescriptorLayout, has_c_descriptors, layout_for
from irlens.fortran.type_info import TypeTables
from irlens.ir.module import Function, Module
from irlens.ir.values import Instruction, Value
from irlens.settings import Settings

_MOST_CACHED = 200_000


SourceLine: TypeAlias = Callable[[Location], str | None]  # None also if the file has changed since the build


def no_source(location: Location) -> None:
    return None


class Unit:
    def __init__(self, module: Module, settings: Settings, source_line: SourceLine = no_source) -> None:
        self.source_line = source_line
        self.module = module
        self.settings = settings
        self.generation = module.generation
        self.layout = module.layout
        self.order: ByteOrder = "big" if self.layout.big_endian else "little"
        self.info = DebugInfo(module)
        self.tables = TypeTables(module, self.info)
        self._tags = AliasTags(module)
        self._caches: dict[str, dict[Hashable, Any]] = {}

    @cached_property
    def is_fortran(self) -> bool:
        return self.info.language == "fortran"

    @cached_property
    def has_c_descriptors(self) -> bool:
        return has_c_descriptors(self.module)

    @cached_property
    def header(self) -> DescriptorLayout:
        """The offsets that descriptors of every rank have in common."""
        return layout_for(None, True, self.module)

    @property
    def descriptor_version(self) -> int:
        return VERSION_OF_FLANG_19 if self.info.is_old_flang else VERSIONS[0]

    def cache(self, name: str) -> dict[Hashable, Any]:
        """For results that depend on nothing inside a function's body."""
        cache = self._caches.get(name)
        if cache is None or len(cache) > _MOST_CACHED:
            cache = self._caches[name] = {}
        return cache

    def named_class(self, name: str) -> Record:
        """A class of which only the name is known."""
        language: Language = "c" if self.info.language == "c" else "c++"
        only_named = Record(language, name, None, "struct", tuple, is_declaration=True)
        found: Record = self.cache("classes").setdefault(name, only_named)
        return found

    def tag(self, instruction: Instruction) -> AliasTag | None:
        attachments = instruction.attachments
        return self._tags.tag(attachments["tbaa"]) if attachments and "tbaa" in attachments else None

    def callee(self, instruction: Instruction) -> Function | None:
        name = direct_callee(instruction)
        if name is None:
            return None
        return self.module.function(name) or self.module.function(self.module.alias_target(name) or name)


def direct_callee(instruction: Instruction) -> str | None:
    callee: Value | None = instruction.call.callee if instruction.call else None
    if type(callee) is str:
        return callee if callee[0] == "@" else None
    while isinstance(callee, Instruction) and callee.opcode in ("bitcast", "addrspacecast"):
        callee = callee.operands[0]
    return callee if isinstance(callee, str) and callee[0] == "@" else None
