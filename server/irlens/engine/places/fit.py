"""How badly an object fits the evidence. The lowest misfit wins, and a tie leaves candidates."""

from __future__ import annotations

import re
from functools import lru_cache

from irlens.debuginfo import types as source
from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import Array, Basic, Character, Enumeration, Record, SourceType
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Access, Anchor, Evidence
from irlens.engine.places.paths import Path, Subscripts, Substring
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, Poly, constant_part
from irlens.fortran.declared import has_descriptor
from irlens.ir.types import ArrayType, NamedType, StructType, Type, VectorType

_IR_NAME = re.compile(r'%"?(?:struct|class|union)\.(.*?)(?:\.\d+|\.base)*"?')
_LIBRARY_TAGS = ("_ZTSSt", "_ZTSNSt")
_LIBRARY_TYPES = ('%"class.std::', '%"struct.std::', '%"union.std::')
_POINTER_TAG = re.compile(r"p(\d+) (.*)")


def misfit(unit: Unit, path: Path, evidence: Evidence) -> float:
    against = _against_evidence(unit, path, evidence)
    if path.cost >= preferences.PAST_THE_POINTEE and not _is_borne_out(path, evidence, against):
        return path.cost + against + preferences.WRONG
    is_tagged = against < preferences.PAST_THE_POINTEE_BY_TAG and evidence.access and evidence.access.struct
    if path.cost >= preferences.PAST_THE_POINTEE and is_tagged and not _has_unknown_subscript(path):
        return path.cost + against - preferences.PAST_THE_POINTEE + preferences.PAST_THE_POINTEE_BY_TAG
    return path.cost + against


def _has_unknown_subscript(path: Path) -> bool:
    return any(None in step.steps for step in path.steps if isinstance(step, Subscripts))


def _is_borne_out(path: Path, evidence: Evidence, against: float) -> bool:
    """A far-fetched path needs the evidence on its side. Any byte fits a `char`, so that is none."""
    first = path.steps[0] if path.steps else None
    if not isinstance(first, Subscripts) or not first.is_pointer or not isinstance(index := first.steps[-1], int):
        return against < preferences.BORNE_OUT
    is_told = bool(evidence.access and (evidence.access.size > 1 or evidence.access.struct))
    is_told = is_told or any(
        isinstance(each, Poly) for step in path.steps if isinstance(step, Subscripts) for each in step.steps
    )
    return against < preferences.GOOD and (is_told or index <= 0 or len(path.steps) == 1 or bool(evidence.target))


def _against_evidence(unit: Unit, path: Path, evidence: Evidence) -> float:
    total = 0.0
    for anchor in evidence.anchors:
        if not passes_anchor(unit, path, anchor):
            total += preferences.OUT if anchor.is_certain else _missed(anchor, evidence)
    access, type = evidence.access, path.type.bare
    if access and access.struct and not unit.is_fortran and not _passes_tag(unit, path, *access.struct):
        total += preferences.AGAINST_THE_TAG
    if has_descriptor(type, path.member):
        inside = isinstance(path.rest, int) and 0 <= path.rest < 400
        total += preferences.OTHER_TYPE if inside and _is_past_dimensions(unit, path) else 0.0
        is_record = isinstance(evidence.used_as, Record) or (path.member and isinstance(evidence.target, NamedType))
        total += preferences.OTHER_TYPE if is_record and not access else 0.0
        return (
            total
            if inside
            else total + (preferences.CHOSEN_DIMENSION if _is_dimension(path, evidence) else preferences.MISALIGNED)
        )
    if path.rest != 0:
        total += preferences.MISALIGNED
    if evidence.target is not None and (not access or evidence.anchors):
        total += _against_target(unit, path, evidence.target) * (preferences.TARGET_BESIDE_ACCESS if access else 1)
    if access:
        return total + _against_access(unit, path, access)
    if evidence.used_as is not None and not same_type(type, evidence.used_as):
        total += preferences.OTHER_TYPE
    return total + preferences.EACH_STEP * len(path.steps)


def _missed(anchor: Anchor, evidence: Evidence) -> float:
    return preferences.LAST_STRUCT_MISSED if anchor is evidence.anchors[0] else preferences.EARLIER_STRUCT_MISSED


def _is_past_dimensions(unit: Unit, path: Path) -> bool:
    """That is an addendum, or else the next descriptor of a tuple."""
    type = path.type.bare
    if path.steps or not isinstance(type, Array) or type.attribute != "assumed-shape":
        return False
    return constant_part(path.rest) >= unit.header.dim(len(type.subranges), 0)


def _is_dimension(path: Path, evidence: Evidence) -> bool:
    """A dimension that is chosen at run time."""
    return not isinstance(path.rest, int) and all(factor % 24 == 0 for factor in path.rest.terms.values())


def same_type(left: SourceType, right: SourceType) -> bool:
    for _ in range(8):
        left, right = left.bare, right.bare
        if left is right or type(left) is not type(right):
            return left is right
        if not isinstance(left, source.Derived) or not isinstance(right, source.Derived):
            return (
                left.name == right.name and left.size == right.size and (bool(left.name) or _same_members(left, right))
            )
        left, right = left.target, right.target
    return False


def _same_members(left: SourceType, right: SourceType) -> bool:
    if isinstance(left, Record) and isinstance(right, Record):
        return [member.name for member in left.members] == [member.name for member in right.members]
    return True


def passes_anchor(unit: Unit, path: Path, anchor: Anchor) -> bool:
    if anchor.type.text.startswith(_LIBRARY_TYPES) and _is_in_outline(path):
        return True
    for distance, record, member in path.enclosing:
        if _is_at(anchor, distance) and is_ir_type(unit, record, anchor.type):
            start = member.bit_offset // 8
            if anchor.field in (None, start) or (member.is_bit_field and 0 <= start - anchor.field < 16):
                return True
    type = path.type.bare
    is_here = anchor.field is None and path.rest == anchor.distance
    return is_here and isinstance(type, Record) and is_ir_type(unit, type, anchor.type)


def _is_at(anchor: Anchor, distance: Number) -> bool:
    """A step that only indexes tells a stride, and not a start: the optimiser adds the parts of `p[i-1].x[k]` in any
    order. No record lies inside another of its type, so this is the one that it indexes."""
    return distance == anchor.distance or anchor.field is None


def is_ir_type(unit: Unit, record: Record, type: NamedType) -> bool:
    """Judged by name and size alone, which needs no search of the module."""
    size = unit.layout.size(type)
    is_without_padding = type.text.rstrip('"').endswith(".base")
    if size is not None and record.size not in (None, size) and not (is_without_padding and size < (record.size or 0)):
        return False
    stem = _ir_stem(type.text)
    if stem == "anon" and not record.name and (known := unit.info.records_for_ir_type(type)):
        return record in known or any(_same_members(record, each) for each in known)
    if stem == "anon" or record.language in ("rust", "other"):
        return True
    name = record.name or record.typedef_name
    return not name or stem == _stem(name) or (not record.name and record in unit.info.records_for_ir_type(type))


@lru_cache(maxsize=4096)
def _ir_stem(text: str) -> str:
    if found := _IR_NAME.fullmatch(text):
        return _stem(found[1])
    return re.split("[K.]", text.rpartition("T")[2])[0] if text.startswith("%_Q") else text


def _stem(name: str) -> str:
    """Also without a Fortran type's kind parameters."""
    return stem_of(name).partition("(")[0]


def _is_tagged(unit: Unit, record: Record, name: str) -> bool:
    if name.startswith("_ZTSZ") and "$_" in name and not record.name:  # a closure, which has no name to go by
        return record.keyword == "class"
    if name.startswith("_ZTS"):
        return record.identifier == name or (not record.identifier and record in unit.info.records_named(name))
    return record.name == name


def _is_in_outline(path: Path) -> bool:
    """In a library class that is only declared, of whose bases and parts little is known."""
    return any(record.is_declaration for _, record, _ in path.enclosing)


def _passes_tag(unit: Unit, path: Path, name: str, offset: int) -> bool:
    if name.startswith(_LIBRARY_TAGS) and _is_in_outline(path):
        return True
    return any(distance == offset and _is_tagged(unit, record, name) for distance, record, _ in path.enclosing)


def _against_target(unit: Unit, path: Path, target: Type) -> float:
    type, body = path.type.bare, unit.layout.resolve(target)
    member = path.member
    if member and member.is_bit_field:
        return 0.0
    size = unit.layout.size(target)
    if isinstance(body, (ArrayType, VectorType)):
        fits = isinstance(type, (Array, Character)) and type.size in (size, None)
    elif isinstance(target, NamedType):
        fits = isinstance(type, Record) and is_ir_type(unit, type, target)
        if not fits and any(at != 0 and is_ir_type(unit, record, target) for at, record, _ in path.enclosing):
            return preferences.INSIDE_ITS_TYPE  # as in `_is_at`
    else:
        fits = type.size == size and (isinstance(body, StructType) or not isinstance(type, (Record, Array)))
    return 0.0 if fits else preferences.OTHER_TYPE


def is_leaf(type: SourceType) -> bool:
    return not isinstance(type.bare, (Record, Array))


def _against_access(unit: Unit, path: Path, access: Access) -> float:
    type, member = path.type.bare, path.member
    if member and member.is_bit_field:
        return _against_bits(path, access)
    if isinstance(type, Character) or (path.steps and isinstance(path.steps[-1], Substring)):
        return 0.0 if access.kind in ("block", "integer") else preferences.PART_OF_IT
    size = type.size
    if not is_leaf(type):
        is_opaque = isinstance(type, Record) and type.is_declaration
        is_whole = (size == access.size and not is_opaque) or (size in (None, access.size) and access.kind == "block")
        if is_whole and not (member and member.is_base and type.language != "fortran"):
            return (0.0 if access.kind == "block" else preferences.WHOLE_AS_A_SCALAR) + preferences.EACH_STEP * len(
                path.steps
            )
        return (
            preferences.UNKNOWN_SIZE + preferences.EACH_STEP * len(path.steps)
            if access.kind == "block"
            else preferences.WRONG
        )
    if size is None:
        return preferences.UNKNOWN_SIZE
    lane = access.size // access.lanes
    if access.kind == "block":
        return (
            preferences.SCALAR_IN_A_COPY
            if size == access.size
            else preferences.FIRST_OF_A_COPY
            if size < access.size
            else preferences.PART_OF_IT
        )
    if size != lane and not (size == 16 and lane in (10, 8) and access.kind == "float"):
        is_merged = access.kind == "integer" or access.lanes > 1  # only integers are widened and narrowed
        return (
            preferences.WRONG
            if not is_merged
            else preferences.FIRST_OF_SEVERAL
            if size < lane
            else preferences.PART_OF_IT
        )
    return _against_kind(unit, type, access) + (preferences.WIDER_REAL if size > lane > 0 and lane != 10 else 0.0)


def _against_bits(path: Path, access: Access) -> float:
    distance, _, member = path.enclosing[-1]
    first = member.bit_offset - 8 * distance if isinstance(distance, int) else 0
    if access.bits:
        start, count = access.bits
        return 0.0 if first < start + count and start < first + (member.bits or 0) else preferences.PART_OF_IT
    return preferences.SOME_BIT_FIELD if first < 8 * access.size else preferences.PART_OF_IT


def _against_kind(unit: Unit, type: SourceType, access: Access) -> float:
    if isinstance(type, source.Pointer):
        kind = "pointer"
    elif isinstance(type, Basic) and type.encoding in ("float", "complex"):
        kind = "float"
    else:
        kind = "integer" if isinstance(type, (Basic, Enumeration)) and type.name != "decltype(nullptr)" else access.kind
    if kind != access.kind:
        return preferences.MOVED_AS_AN_INTEGER if access.kind == "integer" else preferences.OTHER_KIND
    cost = preferences.OTHER_POINTEE if access.receiver is not None and not same_type(type, access.receiver) else 0.0
    if isinstance(type, source.Pointer) and (tagged := _POINTER_TAG.fullmatch(access.tag)) and tagged[1] == "1":
        pointee = type.target.bare
        if tagged[2].startswith("_ZTS") != isinstance(pointee, (Record, Enumeration)) and pointee.name:
            cost += preferences.OTHER_POINTEE
        elif isinstance(pointee, Record) and _stem(pointee.name) not in tagged[2] and "_ZTSS" not in tagged[2]:
            cost += (
                preferences.OTHER_STRUCT_POINTED_TO
            )  # `_ZTSS` starts the names that the standard library abbreviates
    return cost


def is_element(path: Path) -> bool:
    return bool(path.steps) and isinstance(path.steps[-1], Subscripts)
