"""Finds the record that a named IR type stands for. LLVM keeps no link between them: only names and layouts."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from irlens.debuginfo.demangle import demangle, plain_symbol
from irlens.debuginfo.flang_names import type_name
from irlens.debuginfo.name_index import NameIndex
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.type_names import abbreviates, stem_of
from irlens.debuginfo.types import Alias, Basic, Enumeration, Member, Pointer, Record, SourceType, innermost
from irlens.ir.module import Module
from irlens.ir.types import ArrayType, FloatType, IntType, NamedType, PointerType, StructType, Type, VectorType

_CLANG_NAME = re.compile(r"(struct|class|union)\.(.*?)((?:\.\d+|\.base)*)")
_TYPE_STRING = "typeinfo name for "


class RecordFinder:
    def __init__(self, module: Module, index: NameIndex, type_of: Callable[[int], SourceType | None]) -> None:
        self._module = module
        self._index = index
        self._type_of = type_of
        self._by_name: dict[str, tuple[Record, ...]] = {}
        self._by_ir_type: dict[Type, tuple[Record, ...]] = {}

    def named(self, name: str) -> tuple[Record, ...]:
        """The different records of this name or identifier."""
        if name not in self._by_name:
            self._by_name[name] = _distinct(self._named(name)) if name else ()
        return self._by_name[name]

    def fitting(self, ir_type: Type) -> tuple[Record, ...]:
        if ir_type not in self._by_ir_type:
            self._by_ir_type[ir_type] = ()  # for a type that holds itself
            if isinstance(ir_type, NamedType):
                self._by_ir_type[ir_type] = self._fitting(ir_type)
        return self._by_ir_type[ir_type]

    def starting_with(self, first: Record) -> tuple[Record, ...]:
        outer = self._records(self._by_first_member.get(first, ()))
        return _distinct(each for each in outer if any(member.type.bare is first for member in each.members[:1]))

    @cached_property
    def _by_first_member(self) -> dict[SourceType, list[int]]:
        found: dict[SourceType, list[int]] = {}
        for member, record in self._index.first_members():
            if type := self._type_of(member):
                found.setdefault(type.bare, []).append(record)
        return found

    def _named(self, name: str) -> list[Record]:
        if (number := self._index.identified(name)) is not None:
            return self._records([number])
        if name.startswith("_ZTS"):
            name = demangle(name).removeprefix(_TYPE_STRING)
        elif stem := type_name(name):
            return [found for found in self._records(self._index.definitions(stem)) if found.identifier in (name, None)]
        stem = stem_of(name)
        tagged = [found for found in self._records(self._index.definitions(stem)) if abbreviates(name, found.name)]
        return [found for found in tagged if found.name == name] or tagged or self._typedef_targets(name, stem)

    def _typedef_targets(self, name: str, stem: str) -> list[Record]:
        aliases = (self._type_of(number) for number in self._index.typedefs(stem))
        targets = (alias.bare for alias in aliases if isinstance(alias, Alias) and abbreviates(name, alias.name))
        return [target for target in targets if isinstance(target, Record) and not target.name]

    def _records(self, numbers: Iterable[int]) -> list[Record]:
        return [found for found in map(self._type_of, numbers) if isinstance(found, Record)]

    def _fitting(self, ir_type: NamedType) -> tuple[Record, ...]:
        name = plain_symbol(ir_type.text)
        clang = _CLANG_NAME.fullmatch(name)
        is_base = clang is not None and ".base" in clang[3]
        if clang is None:  # flang's, or rustc's: `%"core::fmt::Arguments<'_>"`, `%Pair`
            candidates = self.named(name) or self._unqualified(name)
        elif clang[2].rpartition("::")[2] == "anon":
            untagged = (found for found in self._records(self._index.definitions("")) if not found.typedef_name)
            candidates = _distinct(found for found in untagged if self._fits(found, ir_type, is_base))
        else:
            candidates = self.named(clang[2])
        return tuple(
            record
            for record in candidates
            if (clang is None or (clang[1] == "union") == (record.keyword == "union"))
            and self._fits(record, ir_type, is_base)
        )

    def _unqualified(self, name: str) -> tuple[Record, ...]:
        records = self._records(self._index.definitions(stem_of(name)))
        return _distinct(
            record for record in records if record.language == "rust" and record.name.endswith(f"::{name}")
        )

    def _fits(self, record: Record, ir_type: NamedType, is_base: bool) -> bool:
        """A `.base` type is its class without tail padding and virtual bases."""
        layout = self._module.layout
        body, size = layout.resolve(ir_type), layout.size(ir_type)
        if not isinstance(body, StructType) or size is None:
            return True  # opaque: the name is all there is
        if record.size is None or not (size <= record.size if is_base else size == record.size):
            return False
        if record.keyword == "union" or record.language == "rust":
            return True
        offsets = layout.offsets(body) or ()
        fields = {at: field for at, field in zip(offsets, body.fields, strict=False) if layout.size(field) != 0}
        return all(
            self._holds(fields.get(member.bit_offset // 8), member)
            for member in record.members
            if member.bits and not member.is_bit_field and not member.is_virtual
        )

    def _holds(self, field: Type | None, member: Member) -> bool:
        """False only where the field cannot be this member."""
        if field is None:
            return False
        declared = innermost(member.type)
        while isinstance(field, (ArrayType, VectorType)):
            field = field.element
        if declared.language == "fortran":
            return True
        if isinstance(declared, Record) and isinstance(field, NamedType):
            known = self.fitting(field)
            return not known or any(record.name == declared.name for record in known)
        if isinstance(declared, Pointer):
            return isinstance(field, PointerType)
        if isinstance(declared, Basic) and declared.encoding == "float":
            return isinstance(field, FloatType) or declared.size == 2
        if isinstance(declared, Enumeration) or (
            isinstance(declared, Basic) and declared.encoding in ("signed", "unsigned", "char", "boolean")
        ):
            return isinstance(field, IntType) and (self._module.layout.size(field) == declared.size or field.bits == 8)
        return True


def _distinct(records: Iterable[Record]) -> tuple[Record, ...]:
    """A module that was linked from several units has a copy of each shared type."""
    found = list(records)
    if len(found) < 2:
        return tuple(found)
    first: dict[object, Record] = {}
    for record in found:
        members = tuple((member.name, member.bit_offset, member.bits, spell(member.type)) for member in record.members)
        first.setdefault((record.name, record.size, members), record)
    return tuple(first.values())
