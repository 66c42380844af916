"""Debug info that reads a bound from the wrong field, or for another rank than its descriptor's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Array, DescriptorBound, SourceType
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.study import Study
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE
from irlens.engine.places.descriptor_fields import label
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.declared import declared_rank
from irlens.fortran.descriptor import (
    DescriptorLayout,
    layout_for,
    layout_of,
)
from irlens.ir.module import GlobalVariable
from irlens.ir.values import Instruction, Node


class WrongOffset(NamedTuple):
    node: Node
    array: Array
    dimension: int
    part: int
    stated: int
    right: int
    wanted: str  # the field's name
    read: str | None


class WrongRank(NamedTuple):
    variable: Variable
    declared: int | None
    rank: int | None
    record: Instruction | None = None
    storage: Instruction | GlobalVariable | None = None


def wrong_offsets(analyzer: Analyzer) -> Iterator[WrongOffset]:
    for node in analyzer.module.metadata.search(b"dataLocation:"):
        if isinstance(array := analyzer.info.type(node), Array):
            yield from _in_subranges(node, array, layout_for(len(array.subranges), False, analyzer.module))


def _in_subranges(node: Node, array: Array, layout: DescriptorLayout) -> Iterator[WrongOffset]:
    for dimension, subrange in enumerate(array.subranges):
        for part, bound in ((LOWER, subrange.lower), (EXTENT, subrange.count), (STRIDE, subrange.stride)):
            right = layout.dim(dimension, part)
            if isinstance(bound, DescriptorBound) and bound.offset != right:
                wanted, read = layout.field_at(right), layout.field_at(bound.offset)
                names = (
                    label(wanted) if wanted else "bound",
                    label(read) if read and read.offset == bound.offset else None,
                )
                yield WrongOffset(node, array, dimension, part, bound.offset, right, *names)


def wrong_ranks(study: Study) -> Iterator[WrongRank]:
    """A slot with several variables is right if one of them fits, as in `select rank`."""
    for base, homes in study.trace.variables.homes.items():
        layout = layout_of(base.type, study.unit.module) if base.kind is Kind.STACK and base.type else None
        own = (home for home in homes if home.value == Pointer(base) and not home.is_indirect and not home.offset)
        named = [(home, variable) for home in own if (variable := home.variable)] if layout else []
        if layout and named and all(_wrong_rank(variable.type, layout) for _, variable in named):
            home, variable = named[0]
            yield _found(variable, layout)._replace(record=home.record, storage=study.definition(Pointer(base)))


def wrong_ranks_in(analyzer: Analyzer, storage: GlobalVariable) -> Iterator[WrongRank]:
    layout = layout_of(storage.type, analyzer.module)
    for variable, _ in analyzer.info.global_variables(storage) if layout else ():
        if layout and _wrong_rank(variable.type, layout):
            yield _found(variable, layout)


def _found(variable: Variable, layout: DescriptorLayout) -> WrongRank:
    return WrongRank(variable, declared_rank(variable.type) if variable.type else None, layout.rank)


def _wrong_rank(type: SourceType | None, layout: DescriptorLayout) -> bool:
    array = type.bare if type else None
    if not isinstance(array, Array) or array.attribute in (None, "assumed-rank") or layout.rank is None:
        return False
    return len(array.subranges) != layout.rank
