"""Where a value first appeared: the state at one instruction."""

from __future__ import annotations

from dataclasses import dataclass

from irlens.debuginfo.scopes import Variable
from irlens.engine.values.contents import Abstract
from irlens.engine.values.memory import Memory
from irlens.engine.values.persistent import PersistentMap
from irlens.engine.values.symbols import Symbol
from irlens.ir.blocks import Block
from irlens.ir.values import Instruction


@dataclass(slots=True, eq=False)
class Binding:
    """A variable, or a fragment of it, holds `value`; or, for a home, lives at that address."""

    key: int
    record: Instruction
    variable: Variable | None
    frame: int | None  # the call that it was inlined at
    value: Abstract
    offset: int  # of the fragment, in bytes
    size: int | None
    index: int  # of the next instruction in the trace
    is_home: bool = False
    is_indirect: bool = False  # the home holds the variable's address


@dataclass(slots=True, eq=False)
class Point:
    """The state at one instruction."""

    instruction: Instruction
    block: Block
    index: int  # in `Trace.sequence`
    memory: Memory  # before it
    after: Memory
    bindings: PersistentMap[Binding]
    nulls: dict[Symbol, bool]  # the pointers that a branch on the way here found null, or not null
    is_live: bool  # false behind a branch that is never taken
    equalities: dict[Symbol, int]  # in Fortran, the numbers that a branch on the way here found equal to a constant

    def with_memory(self, memory: Memory) -> Point:
        return Point(
            *(self.instruction, self.block, self.index, memory, self.after),
            *(self.bindings, self.nulls, self.is_live, self.equalities),
        )
