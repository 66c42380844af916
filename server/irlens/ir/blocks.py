"""Basic blocks."""

from __future__ import annotations

from dataclasses import dataclass, field

from irlens.ir.values import Instruction


@dataclass(slots=True, eq=False, repr=False)
class Block:
    label: str  # with its `%`; an unlabelled block has its number
    index: int
    line: int  # of its label, or else of its first instruction
    is_labelled: bool
    instructions: list[Instruction] = field(default_factory=list)
    terminator: Instruction | None = None
    successors: list[Block] = field(default_factory=list)  # each once; labels that are not defined are left out
    predecessors: list[Block] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"Block({self.label})"
