"""The data of an editor's layout view: the bytes of a struct or a descriptor, and the bounds of an array."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, replace

from irlens.debuginfo.spelling import declare, spell
from irlens.debuginfo.types import Array, Pointer, Record, SourceType, Subrange, innermost
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Descriptor, Dimension, Fact
from irlens.features.common.phrases import contents_text, descriptor_bounds, descriptor_text, extents
from irlens.features.common.pointing import Referent, line_referent, token_referent, token_under
from irlens.features.common.subjects import Subject
from irlens.features.hover.descriptors import descriptor_fields, field_value
from irlens.features.hover.values import laid_out, own_descriptor
from irlens.features.listings.records import Json, known
from irlens.features.types.layouts import Layout, Row, layout_of_ir, layout_of_source
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import Type
from irlens.ir.values import Instruction, Node

_MOST_ROWS = 2000  # once so many are listed, no further member is opened
_DEEPEST = 8
_MOST_STEPS = 12  # back from an address to its array
_LEADS_BACK = ("getelementptr", "bitcast", "addrspacecast", "phi")


def layout_view(analyzer: Analyzer, line: int, column: int | None) -> Json | None:
    """Of what the position points at, or else of its line."""
    token = token_under(analyzer.module, line, column)
    pointed = token and token_referent(analyzer, line, token)
    return (pointed and _view(analyzer, pointed.referent)) or _view(analyzer, line_referent(analyzer, line))


def _view(analyzer: Analyzer, referent: Referent | None) -> Json | None:
    info = analyzer.info
    if isinstance(referent, Subject):
        return (
            (_element_view(analyzer, referent, referent.fact) or _fact_view(referent.fact)) if referent.fact else None
        )
    if isinstance(referent, Node):
        variable = info.variable(referent) if referent.kind.endswith("Variable") else None
        source_type = variable.type if variable else info.type(referent) if referent.kind.endswith("Type") else None
        return _fact_view(Fact("variable", source_type.language, type=source_type)) if source_type else None
    if isinstance(referent, Type) and (layout := layout_of_ir(referent, info)):
        kind = "descriptor" if layout_of(referent, info.module) else "record"
        return _whole(layout.name, kind, layout.size, _Rows(None).of(layout), info.language)
    return None


def _whole(title: str, kind: str, size: int | None, rows: list[Json], language: str) -> Json:
    view = {"title": title, "kind": kind, "size": size, "rows": rows}
    return view | {"separator": "%"} if language == "fortran" else view


def _element_view(analyzer: Analyzer, subject: Subject, fact: Fact) -> Json | None:
    """For an element that has no members to draw, the array that it is in."""
    if fact.role not in ("address", "read", "write") or fact.descriptors or fact.container or not fact.type:
        return None
    element = innermost(fact.type)
    if isinstance(element, Record) or (isinstance(element, Pointer) and _fact_view(fact)):
        return None
    # A pointer that is only followed, as in `*p`, need not lead to an array.
    array, is_stepped = None, bool(subject.instruction and subject.instruction.opcode == "getelementptr")
    for base in _bases(analyzer, subject):
        whole = base.type and base.type.bare
        holds_it = isinstance(whole, (Array, Pointer)) and innermost(whole.target) is element
        if holds_it and base.declaration == fact.declaration and (is_stepped or isinstance(whole, Array)):
            array = base
        is_stepped |= base.role == "address"
    if not array or not array.type:
        return None
    whole_descriptors = [replace(each, addressed=range(0)) for each in array.descriptors]
    view = _fact_view(replace(array, container=None, descriptors=whole_descriptors))
    if not view and isinstance(pointer := array.type.bare, Pointer):
        row = pointer.target.bare
        found = [Dimension(0, None, None, None), *map(_declared, row.subranges if isinstance(row, Array) else ())]
        _set_strides(found[::-1], element.size)
        view = _whole("", "array", element.size, [], fact.language) | {"dimensions": _dimensions(found)}
    if view and view["kind"] == "array" and array.expr:
        view["title"] = declare(array.type, array.expr)
    return view and view | known(element=fact.hint_name)


def _bases(analyzer: Analyzer, subject: Subject) -> Iterator[Fact]:
    """What is known of each pointer that an address was worked out from, the nearest first."""
    function, instruction = subject.function, subject.instruction
    if not (function and instruction and instruction.operands):
        return
    facts, pointer = analyzer.facts(function), instruction.operands[-1 if instruction.opcode == "store" else 0]
    for _ in range(_MOST_STEPS):
        if isinstance(pointer, Instruction):  # a constant expression
            definition: Instruction | None = pointer
        elif not isinstance(pointer, str):
            return
        elif definition := function.body.definitions.get(pointer):
            yield from filter(None, [facts.of(definition)])
        elif variable := analyzer.module.global_variable(pointer):
            yield from filter(None, [analyzer.global_fact(variable)])
        elif any(parameter.name == pointer for parameter in function.parameters):
            yield from filter(None, [facts.of_parameter(pointer)])
        if not (definition and definition.opcode in _LEADS_BACK and definition.operands):
            return
        pointer = definition.operands[0]


def _fact_view(fact: Fact) -> Json | None:
    is_record = fact.type and isinstance(fact.type.bare, Record) and not own_descriptor(fact)
    if fact.descriptors and not is_record:
        return _descriptor_view(own_descriptor(fact) or fact.descriptors[0])
    source_type, mark = laid_out(fact)
    if not source_type:
        return None
    element = innermost(source_type)
    layout = layout_of_source(element)
    rows = _Rows(mark).of(layout) if layout else []
    if mark is None and (array := _array(fact)):
        title, dimensions = array
        return _whole(title, "array", element.size, rows, fact.language) | {"dimensions": _dimensions(dimensions)}
    return _whole(layout.name, "record", layout.size, rows, fact.language) if layout else None


def _without_echoes(descriptor: Descriptor) -> Descriptor:
    """That the extent of `a` is `size(a, 1)` only says that it is not known."""

    def dimension(number: int, each: Dimension) -> Dimension:
        echoes = [f"{inquiry}({descriptor.expr}, {number})" for inquiry in ("lbound", "size", "stride", "ubound")]
        return Dimension(*(None if value == echo else value for value, echo in zip(astuple(each), echoes, strict=True)))

    return replace(descriptor, dims=[dimension(*each) for each in enumerate(descriptor.dims, 1)])


def _descriptor_view(descriptor: Descriptor) -> Json:
    descriptor = _without_echoes(descriptor)
    rows = [
        known(
            offset=field.offset,
            size=field.size,
            name=field.name if field.dim is None else f"{field.name} {field.dim + 1}",
            type="ptr" if field.name in ("base_addr", "derived_type") else f"i{8 * field.size}",
            value=field_value(descriptor, field) or "?",
            selected=field.offset in descriptor.addressed or None,
        )
        for field in descriptor_fields(descriptor)
    ]
    if descriptor.declared and descriptor.expr and not descriptor.expr.endswith(")"):
        title = declare(descriptor.declared, descriptor.expr, descriptor_bounds(descriptor))
    else:
        title = descriptor_text(descriptor)
    view = _whole(title, "descriptor", rows[-1]["offset"] + rows[-1]["size"], rows, "fortran")
    return view | {"dimensions": _dimensions(descriptor.dims)}


def _dimensions(dimensions: list[Dimension]) -> list[Json]:
    return [known(**asdict(dimension)) for dimension in dimensions]


def _array(fact: Fact) -> tuple[str, list[Dimension]] | None:
    """The title and the dimensions of an array that has no descriptor."""
    allocation = fact.allocation
    if allocation and allocation.element and (allocation.shape or allocation.count not in (None, 1)):
        stated = zip(allocation.shape or [], extents(allocation), strict=True)
        found = [Dimension(lower, extent, None, upper) for (lower, upper), extent in stated]
        found = found or [Dimension(None, allocation.count, None, None)]
        title, element = contents_text(allocation, fact.language), allocation.element
    elif fact.type and isinstance(array := fact.type.bare, Array) and not array.attribute:
        found = [_declared(subrange) for subrange in array.subranges]
        title, element = spell(fact.type), array.target
    else:
        return None
    _set_strides(found if fact.language == "fortran" else found[::-1], element.bare.size)
    return title, found


def _declared(subrange: Subrange) -> Dimension:
    lower, count = (bound if isinstance(bound, int) else None for bound in (subrange.lower, subrange.count))
    return Dimension(lower, count, None, None if lower is None or count is None else lower + count - 1)


def _set_strides(fastest_first: list[Dimension], size: int | None) -> None:
    factors: list[str] = []
    for dimension in fastest_first:
        if not size:
            return
        dimension.stride = "*".join([str(size), *factors]) if factors else size
        if isinstance(dimension.extent, int):
            size *= dimension.extent
        elif dimension.extent is None or "?" in dimension.extent:
            return
        else:
            factors.append(dimension.extent if dimension.extent.isidentifier() else f"({dimension.extent})")


class _Rows:
    """Opens each member that is a struct, and selects those that hold the byte `mark`."""

    def __init__(self, mark: int | None) -> None:
        self._mark = mark
        self._listed = 0

    def of(self, layout: Layout, start: int = 0, depth: int = 0) -> list[Json]:
        rows = [row for row in layout.rows if row.depth == 0 and row.bit_offset is not None]
        self._listed += len(rows)
        return [self._row(row, start, depth) for row in rows]

    def _row(self, row: Row, start: int, depth: int) -> Json:
        offset, bit = divmod(row.bit_offset or 0, 8)
        size = None if row.bits is None else (bit + row.bits + 7) // 8
        name = row.name or (f"field {row.ir_index}" if isinstance(row.subject, Type) else "")
        found: Json = {"offset": start + offset, "size": size, "name": name, "type": row.type}
        if row.is_in_bits:
            found |= known(bitOffset=bit, bits=row.bits)
        if row.kind in ("hole", "padding"):
            found["padding"] = True
        elif self._mark is not None and row.holds(self._mark - start):
            found["selected"] = True
        can_open = depth < _DEEPEST and self._listed < _MOST_ROWS
        if can_open and isinstance(row.subject, SourceType) and row.bits and (inner := layout_of_source(row.subject)):
            found["children"] = self.of(inner, start + offset, depth + 1)
        return found
