"""What there is to say about a type: in a hover, or from `irlens types FILE NAME`."""

from dataclasses import dataclass, replace

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.debuginfo.spelling import canonical, declare, spell
from irlens.debuginfo.types import Alias, Enumeration, Record, SourceType, innermost
from irlens.features.common.markup import WIDTH, shorten, table
from irlens.features.common.phrases import counted
from irlens.features.types import target_types
from irlens.features.types.layouts import Layout, element_of, layout_of_ir, layout_of_source, record_for, render
from irlens.fortran.descriptor import DescriptorLayout, layout_of
from irlens.ir.types import NamedType, TargetType, Type

_MOST_CANDIDATES = 4
_LONGEST_DECLARATION = 4 * WIDTH


@dataclass(frozen=True, slots=True)
class TypeDescription:
    """All plain text."""

    declaration: str
    language: str  # of the declaration: a `debuginfo.types.Language`, or "llvm"
    notes: tuple[str, ...]
    table: str | None
    location: Location | None


def describe_source_type(type_: SourceType) -> TypeDescription:
    declaration, bare = spell(type_), type_.bare
    notes = []
    if isinstance(type_, Alias) and not type_.qualifier:
        declaration = _typedef(type_)
        if isinstance(type_.target, Alias) and canonical(type_) != spell(type_.target):
            notes.append(f"That is {canonical(type_)}.")
    elif isinstance(type_, (Record, Enumeration)) and type_.language == "c++" and type_.name:
        declaration = f"{type_.keyword if isinstance(type_, Record) else 'enum'} {declaration}"
    if isinstance(bare, Record) and bare.is_declaration:
        advice = "; compile with -fstandalone-debug" if bare.language == "c++" else ""
        notes.append(f"{spell(bare)} is only declared here{advice}.")
    elif not isinstance(bare, Record) and type_.size is not None and type_.language != "fortran":
        notes.append(f"{counted(type_.size, 'byte')}.")
    return TypeDescription(declaration, type_.language, tuple(notes), _source_table(type_), type_.declaration)


def describe_ir_type(ir_type: Type, info: DebugInfo) -> TypeDescription:
    data = info.module.layout
    body = data.resolve(ir_type)
    if isinstance(body, TargetType):
        return _target_type(body)
    element = element_of(ir_type)
    record, layout = record_for(element, info), layout_of_ir(element, info)
    notes = []
    if (size := data.size(ir_type)) is not None and (layout is None or element is not ir_type):
        notes.append(f"{counted(size, 'byte')}, aligned to {data.alignment(ir_type)}.")
    if descriptor := layout_of(element, info.module):
        notes.append(f"A Fortran {descriptor_summary(descriptor)}.")
    elif record is None and (candidates := info.records_for_ir_type(element)):
        more = len(candidates) - _MOST_CANDIDATES
        names = [spell(candidate) for candidate in candidates[:_MOST_CANDIDATES]] + [f"{more} more"] * (more > 0)
        notes.append(f"Its name and layout fit {', '.join(names[:-1])} and {names[-1]}.")
    elif record is None and info.present and info.language == "c++" and isinstance(element, NamedType):
        notes.append("The debug info has no members for it; compile with -fstandalone-debug.")
    text = _table(layout, is_named=element is not ir_type)
    if record and element is ir_type:
        return TypeDescription(
            describe_source_type(record).declaration, record.language, tuple(notes), text, record.declaration
        )
    if isinstance(ir_type, NamedType):
        declaration = f"{ir_type} = type {'opaque' if body is ir_type else body}"
    else:
        declaration = str(ir_type)
    return TypeDescription(shorten(declaration, _LONGEST_DECLARATION), "llvm", tuple(notes), text, None)


def descriptor_summary(descriptor: DescriptorLayout) -> str:
    rank = "any rank" if descriptor.rank is None else f"rank {descriptor.rank}"
    return f"descriptor of {rank}" + (", with an addendum" if descriptor.has_addendum else "")


def _typedef(alias: Alias) -> str:
    target = alias.target
    if isinstance(target, (Record, Enumeration)) and not target.name:  # its spelling is this typedef's name
        return f"typedef {target.keyword if isinstance(target, Record) else 'enum'} {{...}} {alias.name}"
    return (
        f"using {alias.name} = {spell(target)}" if alias.language == "c++" else f"typedef {declare(target, alias.name)}"
    )


def _source_table(type_: SourceType) -> str | None:
    element = innermost(type_)
    if isinstance(element, Enumeration) and element.enumerators:
        return "\n".join(table([[str(value), name] for value, name in element.enumerators.items()], "><"))
    return _table(layout_of_source(element), is_named=element is not type_)


def _table(layout: Layout | None, is_named: bool) -> str | None:
    return None if layout is None else render(layout if is_named else replace(layout, name=""))


def _target_type(target: TargetType) -> TypeDescription:
    summary = target_types.summary(target)
    rows = [[name, str(value), meaning] for name, value, meaning in target_types.parameters(target)]
    notes = (f"SPIR-V {summary}." if summary else "A type that the target defines.",)
    return TypeDescription(str(target), "llvm", notes, "\n".join(table(rows, "<<<")) if rows else None, None)
