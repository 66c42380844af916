"""The compiler's optimisation remarks, and the loop or the load that each is about."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, TypeAlias

from irlens.debuginfo.locations import Location
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.model import Loop, SourceLoop
from irlens.features.common.sources import file_name
from irlens.ir.blocks import Block
from irlens.ir.module import Function
from irlens.ir.types import FloatType
from irlens.ir.values import Instruction
from irlens.syntax.names import name_text

Topic: TypeAlias = Literal[
    "vectorised", "not vectorised", "reduction", "unrolled", "loop", "kept", "conditional", "clobbered"
]
_Key: TypeAlias = tuple[str, int, int] | None

_ON_LOADS = ("kept", "conditional", "clobbered")


@dataclass(frozen=True, slots=True)
class Remark:
    function: str  # the symbol, without its `@`
    location: Location
    message: str
    is_reason: bool  # an analysis remark, which says why, and may sit on any statement of the loop
    topic: Topic = "loop"
    culprit: Location | None = None  # of the store or call that may change what a load reads


class RemarksByFunction(Sequence[Remark]):
    """A large file has tens of thousands, so a function's are read only when it is asked about."""

    def __init__(self, symbols: Sequence[str], read: Callable[[str], list[Remark]]) -> None:
        self._symbols = symbols
        self.of = cache(read)

    def __bool__(self) -> bool:
        return bool(self._symbols)

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    @cached_property
    def _all(self) -> list[Remark]:
        return [remark for symbol in self._symbols for remark in self.of(symbol)]


@dataclass(frozen=True, slots=True)
class Reload:
    """A load that the optimiser could not move out of its loop."""

    load: Instruction
    name: str
    cause: str
    may_change: bool  # else it only may not run

    @property
    def text(self) -> str:
        return f"{self.name} is loaded {'on each trip' if self.may_change else 'in the loop'}, since {self.cause}"


def loop_of(analyzer: Analyzer, function: Function, header: Block, brief: bool = False) -> Loop | None:
    """The engine describes a loop at the first instruction of its header."""
    instruction = next((instruction for instruction in header.instructions if not instruction.debug), None)
    fact = instruction and analyzer.facts(function).of(instruction, brief)
    return fact.loop if fact else None


class FunctionRemarks:
    """A remark has only a source position, which several loops may share, and it may be about code that is gone."""

    def __init__(self, analyzer: Analyzer, function: Function, remarks: Sequence[Remark]) -> None:
        self._info, self._function, self._facts = analyzer.info, function, analyzer.facts(function)
        self._flow = function.body.flow
        self._at: dict[_Key, list[Remark]] = {}
        symbol = name_text(function.name)
        for remark in remarks.of(symbol) if isinstance(remarks, RemarksByFunction) else remarks:
            if remark.function == symbol:
                self._at.setdefault(_key(remark.location), []).append(remark)

    @cached_property
    def _loops(self) -> dict[str, SourceLoop]:
        return {label: loop for loop in self._facts.source_loops() for label in loop.versions}

    def on_loop(self, header: Block) -> list[Remark]:
        whole = self._loops.get(header.label) if self._at else None
        if whole is None:
            return []
        start = _key(whole.versions[header.label].location)
        # Code that sets up an inner loop has that loop's location.
        inner = {
            _key(self._loops[child.header.label].versions[child.header.label].location)
            for child in self._flow.loops[header].children
        }
        inside = dict.fromkeys(self._position(each) for each in self._own_instructions(header))
        reasons = (
            remark
            for key in inside
            if key != start and key not in inner
            for remark in self._at.get(key, ())
            if remark.is_reason
        )
        return [remark for remark in dict.fromkeys([*reasons, *self._at.get(start, ())]) if self._fits(remark, whole)]

    def reason(self, header: Block) -> str | None:
        """Why the loop is not vectorised, without the advice that follows."""
        remarks = self.on_loop(header)
        found = next((each for each in remarks if each.is_reason), None)
        found = found or next(
            (each for each in remarks if each.topic == "not vectorised" and "cost-model" in each.message), None
        )
        return found.message.removeprefix("loop ").split(". ")[0].split("; ")[0] if found else None

    def _fits(self, remark: Remark, whole: SourceLoop) -> bool:
        versions = whole.versions.values()
        is_vectorised = any(each.role == "vector" for each in versions)
        if remark.topic == "vectorised":
            return is_vectorised or any(each.interleave for each in versions)
        if remark.topic in ("not vectorised", "reduction"):
            is_about_it = remark.topic != "reduction" or self._has_reduction(whole)
            return whole.is_innermost and not is_vectorised and is_about_it
        return remark.topic == "loop" or (remark.topic == "unrolled" and any(each.unroll for each in versions))

    def _has_reduction(self, whole: SourceLoop) -> bool:
        header = self._function.body.by_label[whole.working]
        return any(each.opcode == "phi" and isinstance(each.type, FloatType) for each in header.instructions)

    def reloads(self, header: Block) -> Iterator[Reload]:
        """In the loop's own blocks."""
        for instruction in self._own_instructions(header) if self._at else ():
            if found := self.on_load(instruction):
                yield found

    def on_load(self, load: Instruction) -> Reload | None:
        if load.opcode != "load" or not self._at:
            return None
        remarks = [each for each in self._at.get(self._position(load), ()) if each.topic in _ON_LOADS]
        rivals = self._facts.rivals_of(load) if remarks else None
        fact = self._facts.of(load, brief=True) if rivals is not None else None
        if rivals is None or fact is None or not (name := fact.descriptor_field or fact.hint_name):
            return None
        if not rivals or all(each.topic == "conditional" for each in remarks):
            is_conditional = any(each.topic == "conditional" for each in remarks)
            return Reload(load, name, "not every trip reaches it", may_change=False) if is_conditional else None
        culprits = {_key(each.culprit) for each in remarks if each.culprit}
        writer = next((each for each in rivals if self._position(each) in culprits), rivals[0])
        return Reload(load, name, f"{self._writer(writer)} may change it", may_change=True)

    def _writer(self, instruction: Instruction) -> str:
        fact = self._facts.of(instruction, brief=True)
        if instruction.call:
            return f"the call of {fact.callee}" if fact and fact.callee else "a call"
        return (fact and fact.hint_name) or "a store"

    def _own_instructions(self, header: Block) -> list[Instruction]:
        blocks = sorted(self._flow.loops[header].own_blocks, key=lambda block: block.index)
        return [instruction for block in blocks for instruction in block.instructions]

    def _position(self, instruction: Instruction) -> _Key:
        position = self._info.position(instruction.dbg)
        return (file_name(position.scope.file), position.line, position.column) if position else None


def _key(location: Location | None) -> _Key:
    return (file_name(location.file), location.line, location.column) if location else None
