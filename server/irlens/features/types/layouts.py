"""Where the members of a struct lie, and the holes between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Member, Record, SourceType
from irlens.features.common.markup import WIDTH, shorten, table
from irlens.features.common.phrases import counted
from irlens.fortran.descriptor import DescriptorLayout, layout_of
from irlens.fortran.type_info import TypeTables
from irlens.ir.types import ArrayType, StructType, Type

_DEEPEST = 6  # of bases and anonymous members that are opened
_MOST_OPENED = 200
_LONGEST_NAME = 32
_GAPS = ("hole", "padding")


@dataclass(frozen=True, slots=True)
class Row:
    kind: Literal["member", "base", "virtual base", "hole", "padding"]
    name: str
    subject: SourceType | Type | None  # its type; None for a gap
    bit_offset: int | None  # from the start of the whole; None for a virtual base
    bits: int | None  # None if flexible or not known
    is_bit_field: bool = False
    depth: int = 0  # 1 for a member of a base or of an anonymous member, and so on
    ir_index: int | None = None  # of the IR field that starts here

    @property
    def type(self) -> str:
        return spell(self.subject) if isinstance(self.subject, SourceType) else str(self.subject or "")

    @property
    def is_in_bits(self) -> bool:
        return self.is_bit_field or bool((self.bit_offset or 0) % 8 or (self.bits or 0) % 8)

    def holds(self, offset: int) -> bool:
        if self.bit_offset is None or self.bit_offset >= 8 * offset + 8:
            return False
        return self.bits is None or 8 * offset < self.bit_offset + self.bits


@dataclass(frozen=True, slots=True)
class Layout:
    name: str  # or "" where the text around the table names the type
    size: int | None
    alignment: int | None  # only an IR type states it
    rows: tuple[Row, ...]


def layout_of_source(type_: SourceType) -> Layout | None:
    record = type_.bare
    if not isinstance(record, Record) or record.is_declaration:
        return None
    return Layout(spell(record), record.size, None, tuple(_source_rows(record, record.size or 0)))


def layout_of_ir(ir_type: Type, info: DebugInfo) -> Layout | None:
    """With the source's members where one record fits the type, else with the IR's fields."""
    data = info.module.layout
    body, size, offsets = data.resolve(ir_type), data.size(ir_type), data.offsets(ir_type)
    if not isinstance(body, StructType) or size is None or offsets is None:
        return None
    fields = [
        Row("member", "", field, 8 * offset, 8 * (data.size(field) or 0), ir_index=index)
        for index, (field, offset) in enumerate(zip(body.fields, offsets, strict=True))
    ]
    name, record = str(ir_type), record_for(ir_type, info)
    if record and not record.is_declaration:
        name, rows = spell(record), _numbered(_source_rows(record, size), fields)
    elif descriptor := layout_of(ir_type, info.module):
        name, rows = "descriptor", _numbered(list(_descriptor_rows(descriptor)), fields)
    else:
        rows = list(_with_gaps([[field] for field in fields], 0, 8 * size, 0))
    return Layout(name, size, data.alignment(ir_type), tuple(rows))


def element_of(ir_type: Type) -> Type:
    """What an array holds, through all its dimensions. Any other type is given back."""
    while isinstance(ir_type, ArrayType):
        ir_type = ir_type.element
    return ir_type


def record_for(ir_type: Type, info: DebugInfo) -> Record | None:
    """From the debug info, or from flang's type-info tables."""
    found = info.for_ir_type(ir_type)
    return found if isinstance(found, Record) else TypeTables(info.module, info).for_ir_type(ir_type)


def render(layout: Layout, mark: int | None = None) -> str:
    """A heading and a table. The innermost rows that hold the byte `mark` get an arrow."""
    columns = [
        ("offset", ">", [_offset(row) for row in layout.rows]),
        ("size", ">", [_size(row) for row in layout.rows]),
        ("field", ">", ["" if row.ir_index is None else str(row.ir_index) for row in layout.rows]),
        ("member", "<", [shorten("  " * row.depth + _label(row), _LONGEST_NAME) for row in layout.rows]),
        ("type", "<", [row.type for row in layout.rows]),
    ]
    columns = [column for column in columns if any(column[2])]
    if not columns:
        return _heading(layout)
    cells = [list(line) for line in zip(*([title, *texts] for title, _, texts in columns), strict=True)]
    header, *lines = table(cells, "".join(alignment for _, alignment, _ in columns))
    for index in _marked(layout.rows, mark):
        lines[index] = ">" + lines[index][1:]
    return "\n".join([_heading(layout), *(shorten(line, WIDTH) for line in (header, *lines))])


def _source_rows(record: Record, size: int) -> list[Row]:
    return list(_record_rows(record, 0, 8 * size, 0, count()))


def _record_rows(record: Record, start: int, end: int, depth: int, opened: Iterator[int]) -> Iterator[Row]:
    """Virtual bases lie after the other members, at an offset that depends on the complete object."""
    placed = [
        list(_member_rows(record, member, start, depth, opened)) for member in record.members if not member.is_virtual
    ]
    virtual = [member for member in record.members if member.is_virtual]
    if record.language == "rust" and depth:
        yield from (row for rows in placed for row in rows)  # a variant's gaps hold the discriminant
    else:
        yield from _with_gaps(placed, start, None if _has_virtual_bases(record) else end, depth)
    yield from (Row("virtual base", member.name, member.type, None, member.bits, depth=depth) for member in virtual)


def _member_rows(record: Record, member: Member, start: int, depth: int, opened: Iterator[int]) -> Iterator[Row]:
    offset = start + member.bit_offset
    yield Row(
        "base" if member.is_base else "member",
        member.name,
        member.type,
        offset,
        member.bits,
        member.is_bit_field,
        depth,
    )
    inner = member.type.bare
    is_variant = record.language == "rust" and record.keyword == "union"
    is_opened = member.is_base or not member.name or is_variant
    if not (is_opened and member.bits and isinstance(inner, Record)) or inner.is_declaration:
        return
    if depth < _DEEPEST and next(opened) < _MOST_OPENED:
        yield from _record_rows(inner, offset, offset + member.bits, depth + 1, opened)


def _has_virtual_bases(record: Record) -> bool:
    seen, pending = {record}, [record]
    while pending:
        for member in pending.pop().members:
            if member.is_virtual:
                return True
            if member.is_base and isinstance(base := member.type.bare, Record) and base not in seen:
                seen.add(base)
                pending.append(base)
    return False


def _with_gaps(members: list[list[Row]], start: int, end: int | None, depth: int) -> Iterator[Row]:
    """Each member is its own row and those inside it. With no end, there is no padding."""
    filled = start
    for rows in members:
        offset = rows[0].bit_offset or 0
        if offset > filled:
            yield Row("hole", "", None, filled, offset - filled, depth=depth)
        yield from rows
        filled = max(filled, offset + (rows[0].bits or 0))
        end = None if rows[0].bits is None else end  # a flexible array takes the rest
    if end is not None and end > filled:
        yield Row("padding", "", None, filled, end - filled, depth=depth)


def _descriptor_rows(descriptor: DescriptorLayout) -> Iterator[Row]:
    for field in descriptor.fields():
        name = field.name if field.dim is None else f"{field.name} {field.dim + 1}"
        yield Row("member", name, None, 8 * field.offset, 8 * field.size)


def _numbered(rows: list[Row], fields: list[Row]) -> list[Row]:
    """Gives each member the index of the IR field that starts where it does."""
    indices = {field.bit_offset: field.ir_index for field in fields}
    return [
        replace(row, ir_index=indices.get(row.bit_offset))
        if row.kind not in _GAPS and row.depth == 0 and row.bits != 0
        else row
        for row in rows
    ]


def _heading(layout: Layout) -> str:
    facts = [counted(layout.size, "byte")] if layout.size is not None else []
    facts += [f"aligned to {layout.alignment}"] if layout.alignment else []
    if unused := sum(row.bits or 0 for row in layout.rows if row.kind in _GAPS and row.depth == 0):
        facts.append(f"{counted(unused, 'bit') if unused % 8 else counted(unused // 8, 'byte')} unused")
    summary = ", ".join(facts)
    return f"{shorten(layout.name, WIDTH - len(summary) - 2)}, {summary}" if layout.name else summary


def _offset(row: Row) -> str:
    if row.bit_offset is None:
        return "?"
    byte, bit = divmod(row.bit_offset, 8)
    return f"{byte}:{bit}" if row.is_in_bits else str(byte)


def _size(row: Row) -> str:
    if row.bits is None:
        return "?"
    return counted(row.bits, "bit") if row.is_in_bits else str(row.bits // 8)


def _label(row: Row) -> str:
    if row.kind != "member":
        return f"({row.kind})"
    return row.name or ("(anonymous)" if isinstance(row.subject, SourceType) else "")


def _marked(rows: tuple[Row, ...], mark: int | None) -> list[int]:
    holding = [index for index, row in enumerate(rows) if mark is not None and row.holds(mark)]
    return [index for index in holding if index + 1 == len(rows) or rows[index + 1].depth <= rows[index].depth]
