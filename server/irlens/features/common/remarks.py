"""The compiler's optimisation remarks, and the loop that each is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Loop
from irlens.features.common.sources import file_name
from irlens.ir.blocks import Block
from irlens.ir.module import Function
from irlens.syntax.names import name_text


@dataclass(frozen=True, slots=True)
class Remark:
    function: str  # the symbol, without its `@`
    location: Location
    message: str
    is_reason: bool  # an analysis remark, which says why, and may sit on any statement of the loop


def loop_of(analyzer: Analyzer, function: Function, header: Block, brief: bool = False) -> Loop | None:
    """The engine describes a loop at the first instruction of its header."""
    instruction = next((instruction for instruction in header.instructions if not instruction.debug), None)
    fact = instruction and analyzer.facts(function).of(instruction, brief)
    return fact.loop if fact else None


def remarks_on(analyzer: Analyzer, function: Function, header: Block, remarks: Sequence[Remark]) -> list[Remark]:
    symbol = name_text(function.name)
    own = [remark for remark in remarks if remark.function == symbol]
    flow = function.body.flow
    if not own or header not in flow.loops:
        return []
    starts = {block: _start(analyzer, function, block) for block in flow.loops}
    loop = flow.loops[header]
    blocks = [block for block in loop.blocks if flow.loop_of(block) is loop]
    inside = {_key(analyzer.info.location(instruction.dbg)) for block in blocks for instruction in block.instructions}
    inside -= set(starts.values())  # code that sets up an inner loop has that loop's location
    found = [r for r in own if _key(r.location) == starts[header] or (r.is_reason and _key(r.location) in inside)]
    return list(dict.fromkeys(found))


def _start(analyzer: Analyzer, function: Function, header: Block) -> tuple[str, int, int] | None:
    loop = loop_of(analyzer, function, header, brief=True)
    return _key(loop.location) if loop else None


def _key(location: Location | None) -> tuple[str, int, int] | None:
    return (file_name(location.file), location.line, location.column) if location else None
