"""A summary is a function cut down to what it does to descriptors and arguments. It is plain data, with no IR in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.terms import ANYWHERE, Linear, Name, Slot

Verb: TypeAlias = Literal["read", "write", "size", "deallocate", "allocate"]
Action: TypeAlias = Literal["use", "allocate", "free", "nullify", "copy", "move", "forget", "call", "look"]


ELSEWHERE = Slot("?", (0, ANYWHERE))  # behind an address that could not be followed


class Bounds(NamedTuple):
    lower: Linear
    upper: Linear


class Limit(NamedTuple):
    """What a use asks of one dimension: to hold this subscript, this many elements or more, or exactly this many."""

    dimension: int
    kind: Literal["subscript", "position", "extent"]
    value: Linear


class Condition(NamedTuple):
    relation: str  # of the difference to 0
    difference: Linear


class Held(NamedTuple):
    """An address inside a temporary, such as a descriptor that is made for one call."""

    offset: int
    address: Slot | None
    is_constant: bool = False


class Argument(NamedTuple):
    address: Slot | None = None
    given: Literal["absent", "constant", "present", "unknown"] = "unknown"
    held: tuple[Held, ...] = ()
    extents: tuple[Linear | None, ...] = ()  # of a descriptor made for this call
    value: Linear | None = None  # of an integer
    afterwards: str | None = None  # the atom that is read there after the call


class Step(NamedTuple):
    action: Action
    line: int  # from the function's first
    source: Location | None = None
    slot: Slot | None = None
    other: Slot | None = None  # what is copied or moved
    verb: Verb | None = None  # of a use; also marks an allocation with `stat=`, and a `free` that sets no null
    limits: tuple[Limit, ...] = ()
    bounds: tuple[Bounds | None, ...] = ()
    size: int | None = None  # of what is forgotten; None for the whole object
    callee: str | None = None
    arguments: tuple[Argument, ...] = ()


class Edge(NamedTuple):
    target: int
    tests: tuple[tuple[Slot, bool], ...] = ()  # the slots that are null on this edge, and those that are not


class Node(NamedTuple):
    """A block. Positions, its own and its guards', count in reverse postorder."""

    position: int
    steps: tuple[Step, ...]
    edges: tuple[Edge, ...]
    returns: bool = False
    last_guard: int = -1
    opaque_guard: int = -1
    last_if: int = -1
    conditions: tuple[Condition, ...] | None = ()  # under which it runs, if the arguments alone decide that
    repeats: tuple[int, ...] = ()  # of the header of a loop that surely goes round twice, the loop's nodes
    test: tuple[int, Location | None] | None = None  # the line and source of a branch whose edges have tests


@dataclass(frozen=True, slots=True)
class Summary:
    """With no nodes, nothing is known but for `gives`."""

    name: str
    nodes: tuple[Node, ...] = ()
    names: tuple[tuple[Slot, Name], ...] = ()
    atoms: Mapping[str, str] = field(default_factory=dict)  # their names in the source
    shared: tuple[str, ...] = ()  # the roots that code elsewhere may reach
    unwritten: tuple[int, ...] = ()  # the parameters that are only read
    gives: tuple[tuple[str, int], ...] = ()  # the globals, with an offset, that it may allocate or associate
    is_optimised: bool = False
    is_fortran: bool = True

    @property
    def callees(self) -> list[str]:
        return list(dict.fromkeys(step.callee for node in self.nodes for step in node.steps if step.callee))


class Variable(NamedTuple):
    """A module's or saved variable that holds descriptors, in the file that defines it."""

    name: str | None
    nulls: tuple[int, ...]  # the offsets of those that start unallocated
    is_whole: bool
    source: Location | None
