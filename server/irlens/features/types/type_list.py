"""The types of a module, as a list or by name."""

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Alias, Enumeration, Record, SourceType
from irlens.features.types import target_types
from irlens.features.types.layouts import element_of, record_for
from irlens.features.types.type_hover import descriptor_summary
from irlens.features.types.type_uses import type_uses
from irlens.fortran.descriptor import layout_of
from irlens.ir.parser import parse_type
from irlens.ir.types import NamedType, TargetType, Type, named_type


@dataclass(frozen=True, slots=True)
class IrTypeEntry:
    type: Type
    size: int | None
    alignment: int | None
    uses: int
    source: SourceType | None
    candidates: tuple[Record, ...]  # in place of one source type
    summary: str | None  # of a descriptor or a SPIR-V type


def ir_types(info: DebugInfo) -> list[IrTypeEntry]:
    """Named types first, and then by how much each is used."""
    layout = info.module.layout
    entries = []
    for type_, uses in type_uses(info.module).items():
        source = _source_of(type_, info)
        candidates = () if source else info.records_for_ir_type(type_)
        size, alignment = layout.size(type_), layout.alignment(type_)
        entries.append(IrTypeEntry(type_, size, alignment, uses, source, candidates, _summary(type_, info)))
    return sorted(entries, key=lambda entry: (not isinstance(entry.type, NamedType), -entry.uses, entry.type.text))


def source_types(info: DebugInfo) -> list[SourceType]:
    """Those with a name, each once. An untagged struct is there as its typedef."""
    basics = (info.type(node) for node in info.module.metadata.search(b"!DIBasicType("))
    found: dict[tuple[str, str, int | None], SourceType] = {}
    for type_ in (*filter(None, basics), *(type_ for _, type_ in info.named_types())):
        if type_.name:
            found.setdefault((spell(type_), kind_of(type_), type_.size), type_)
    return sorted(found.values(), key=lambda type_: (type_.name, kind_of(type_)))


def kind_of(type_: SourceType) -> str:
    if isinstance(type_, Record):
        return type_.keyword
    return "enum" if isinstance(type_, Enumeration) else "typedef" if isinstance(type_, Alias) else "basic"


def types_called(name: str, info: DebugInfo) -> list[SourceType | Type]:
    """What `%struct.cell`, `cell`, `struct cell`, `cell_t`, `type(cell)` or `{ i8, i32 }` names."""
    ir_names = info.module.type_names()
    for spelling in (name, f"%{name}", f'%"{name.removeprefix("%")}"'):
        parsed = parse_type(spelling)
        if isinstance(parsed, NamedType) and parsed.text in ir_names:
            return [parsed]
    found: list[SourceType | Type] = [type_ for type_ in source_types(info) if _is_called(type_, name)]
    if any(isinstance(type_, Record) for type_ in found):  # `typedef struct cell cell` is no second type
        found = [type_ for type_ in found if not isinstance(type_, Alias)]
    found = found or list(info.records_named(name))
    found = found or [type_ for type_ in map(named_type, ir_names) if _is_called(info.from_ir_type(type_), name)]
    literal = parse_type(name)
    return found or ([literal] if literal and not isinstance(literal, NamedType) else [])


def known_names(info: DebugInfo) -> Iterator[str]:
    yield from info.module.type_names()
    yield from (type_.name for type_ in source_types(info))


def _is_called(type_: SourceType, name: str) -> bool:
    if type_.language == "fortran":
        name = name.lower()
    unqualified = type_.name.rpartition("::")[2] if "<" not in type_.name else ""
    return bool(name) and name in (type_.name, unqualified, spell(type_), f"{kind_of(type_)} {type_.name}")


def _source_of(type_: Type, info: DebugInfo) -> SourceType | None:
    """Only for structs and their arrays: `i32` is as much `unsigned` as `int`."""
    element = element_of(type_)
    record = record_for(element, info) if isinstance(element, NamedType) else None
    return record if record is None or element is type_ else info.for_ir_type(type_)


def _summary(type_: Type, info: DebugInfo) -> str | None:
    if isinstance(type_, TargetType):
        return target_types.summary(type_)
    descriptor = layout_of(type_, info.module)
    return descriptor_summary(descriptor) if descriptor else None
