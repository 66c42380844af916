"""A loop: what kind it is, what it reads and writes, and what the optimiser said of it."""

import textwrap
from collections.abc import Iterator, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import WIDTH, Code, Section, Text, table
from irlens.features.common.phrases import loop_text
from irlens.features.common.remarks import FunctionRemarks, Remark, loop_of
from irlens.features.common.sources import Sources, place
from irlens.features.costs.verdicts import verdict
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
    lines = [*_wrapped(loop_text(loop)), *(table(rows, "<<<") if rows else [])]
    if len(loop.accesses) > _MOST_ACCESSES:
        lines.append(f"  and {len(loop.accesses) - _MOST_ACCESSES} more")
    yield Code("\n".join(lines))
    if loop.location:
        yield link(loop.location, sources)
    said = FunctionRemarks(analyzer, function, remarks)
    yield from _versions(analyzer, function, header)
    for remark in said.on_loop(header):
        yield Text(f"remark at {place(remark.location)}: {remark.message}")


def _versions(analyzer: Analyzer, function: Function, header: Block) -> Iterator[Section]:
    """If the source's loop has several."""
    whole = next((each for each in analyzer.facts(function).source_loops() if header.label in each.versions), None)
    if whole is None or len(whole.versions) == 1:
        return
    found = verdict(whole, whole.versions[whole.working], None)
    yield Text(" ".join(filter(None, [f"The source's loop: {found.text}.", found.why, found.cure])))
    lines = (
        f"{label}: {loop_text(each)}" + " (does the work)" * (label == whole.working)
        for label, each in whole.versions.items()
    )
    yield Code("\n".join(part for line in lines for part in _wrapped(line)))


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(line, WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False)
