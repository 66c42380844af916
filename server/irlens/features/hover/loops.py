"""A loop: what kind it is, what it reads and writes, and what the optimiser said of it."""

from collections.abc import Iterator, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import Code, Section, Text, table
from irlens.features.common.phrases import loop_text
from irlens.features.common.remarks import Remark, loop_of, remarks_on
from irlens.features.common.sources import Sources, place
from irlens.features.hover.places import link
from irlens.ir.blocks import Block
from irlens.ir.module import Function

_MOST_ACCESSES = 24


def loop_sections(
    analyzer: Analyzer, function: Function, header: Block, sources: Sources, remarks: Sequence[Remark]
) -> Iterator[Section]:
    loop = loop_of(analyzer, function, header)
    if not loop:
        return
    rows = [[access.mode, access.pattern or "", access.expr] for access in loop.accesses[:_MOST_ACCESSES]]
    lines = [loop_text(loop), *(table(rows, "<<<") if rows else [])]
    if len(loop.accesses) > _MOST_ACCESSES:
        lines.append(f"  and {len(loop.accesses) - _MOST_ACCESSES} more")
    yield Code("\n".join(lines))
    if loop.location:
        yield link(loop.location, sources)
    for remark in remarks_on(analyzer, function, header, remarks):
        yield Text(f"remark at {place(remark.location)}: {remark.message}")
