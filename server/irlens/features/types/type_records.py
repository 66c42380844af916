"""Types as the JSON objects that `irlens types` prints. docs/types.md describes the keys."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, TypeAlias

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.spelling import canonical, spell
from irlens.debuginfo.types import Alias, Derived, Enumeration, Record, Signature, SourceType
from irlens.features.types import target_types
from irlens.features.types.layouts import Layout, Row, layout_of_ir, layout_of_source, record_for
from irlens.features.types.type_list import IrTypeEntry, kind_of
from irlens.features.types.type_uses import parts_of
from irlens.ir.types import NamedType, StructType, TargetType, Type

Json: TypeAlias = dict[str, Any]


def ir_entry_json(entry: IrTypeEntry) -> Json:
    return _known(
        ir=str(entry.type),
        size=entry.size,
        alignment=entry.alignment,
        uses=entry.uses,
        type=spell(entry.source) if entry.source else None,
        candidates=[spell(candidate) for candidate in entry.candidates] or None,
        summary=entry.summary,
    )


def source_type_json(type_: SourceType) -> Json:
    place = type_.declaration
    return _known(
        type=spell(type_),
        kind=kind_of(type_),
        canonical=canonical(type_) if isinstance(type_, Alias) else None,
        size=type_.size,
        source={"file": place.file, "line": place.line} if place else None,
    )


def layouts_json(roots: Iterable[SourceType | Type], info: DebugInfo) -> Iterator[Json]:
    """The given types, then every struct and enum that they refer to, each once and with an `id`."""
    return _Closure(info).objects(roots)


class _Closure:
    def __init__(self, info: DebugInfo) -> None:
        self._info = info
        self._ids: dict[SourceType | Type, int] = {}
        self._pending: deque[SourceType | Type] = deque()
        self._counter = count()

    def objects(self, roots: Iterable[SourceType | Type]) -> Iterator[Json]:
        for root in roots:
            self._id(root)
        while self._pending:
            type_ = self._pending.popleft()
            body = self._source(type_) if isinstance(type_, SourceType) else self._ir(type_)
            yield {"id": self._ids[type_], **body}

    def _id(self, type_: SourceType | Type) -> int:
        """A record shares the object of the typedef or IR type by which it was first met."""
        if type_ not in self._ids:
            self._ids[type_] = next(self._counter)
            self._pending.append(type_)
            same = type_.bare if isinstance(type_, SourceType) else record_for(type_, self._info)
            self._ids.setdefault(same or type_, self._ids[type_])
        return self._ids[type_]

    def _source(self, type_: SourceType) -> Json:
        bare, layout = type_.bare, layout_of_source(type_)
        return source_type_json(type_) | _known(
            members=self._members(layout),
            enumerators={name: value for value, name in bare.enumerators.items()}
            if isinstance(bare, Enumeration)
            else None,
            refers_to=None if isinstance(bare, (Record, Enumeration)) else self._references(bare),
        )

    def _ir(self, type_: Type) -> Json:
        data, record = self._info.module.layout, record_for(type_, self._info)
        body, layout = data.resolve(type_), layout_of_ir(type_, self._info)
        parameters = target_types.parameters(body) if isinstance(body, TargetType) else []
        return (source_type_json(record) if record else {}) | _known(
            ir=str(type_),
            size=data.size(type_),
            alignment=data.alignment(type_),
            members=self._members(layout),
            parameters=[_known(name=name, value=value, meaning=meaning or None) for name, value, meaning in parameters]
            or None,
            refers_to=None if layout else self._references(*parts_of(body)),
        )

    def _members(self, layout: Layout | None) -> list[Json] | None:
        return [self._row(row) for row in layout.rows] if layout else None

    def _row(self, row: Row) -> Json:
        in_bytes = not row.is_in_bits
        return _known(
            kind=row.kind,
            name=row.name or None,
            type=row.type or None,
            canonical=canonical(row.subject) if isinstance(row.subject, SourceType) else None,
            offset=None if row.bit_offset is None else row.bit_offset // 8,
            size=row.bits // 8 if row.bits is not None and in_bytes else None,
            bit_offset=None if in_bytes else row.bit_offset,
            bits=None if in_bytes else row.bits,
            depth=row.depth or None,
            field=row.ir_index,
            refers_to=self._references(row.subject) if row.subject else None,
        )

    def _references(self, *types: SourceType | Type) -> list[int] | None:
        """The structs and enums that these are, or reach through pointers, arrays, typedefs and signatures."""
        found, seen, pending = [], set(), deque(types)
        while pending:
            if (type_ := pending.popleft()) in seen:
                continue
            seen.add(type_)
            if isinstance(type_, (Record, Enumeration, NamedType, StructType, TargetType)):
                found.append(self._id(type_))
            elif isinstance(type_, Type):
                pending += parts_of(type_)
            elif isinstance(type_, (Derived, Signature)):
                pending += type_.types if isinstance(type_, Signature) else (type_.target,)
        return found or None


def _known(**values: object) -> Json:
    return {key: value for key, value in values.items() if value is not None}
