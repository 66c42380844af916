"""Which slot an address is, what the source calls it, and where an object's descriptors lie."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from irlens.debuginfo import types as source
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Array, Member, Record, SourceType
from irlens.engine.facts.faults.paths import Paths
from irlens.engine.facts.faults.terms import ANYWHERE, Name, Slot
from irlens.engine.interpretation.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.declared import has_descriptor
from irlens.fortran.descriptor import layout_of

_LONGEST_PATH = 5
_MOST_CELLS = 256
_DEEPEST = 8


class Cell(NamedTuple):
    """A descriptor inside an object."""

    selector: str  # `%grid%rho`; empty if the object is the descriptor
    type: SourceType

    @property
    def attribute(self) -> str | None:
        """The debug info does not say whether a scalar is allocatable, a pointer, or only polymorphic."""
        bare = self.type.bare
        return bare.attribute if isinstance(bare, (Array, source.Pointer)) else None

    @property
    def rank(self) -> int | None:
        bare = self.type.bare
        return len(bare.subranges) or None if isinstance(bare, Array) else 0


class Object(NamedTuple):
    owner: Slot
    name: str | None
    type: SourceType | None
    is_described: bool = False  # the data of an array's descriptor, of which `type` is one element

    def at(self, offset: object) -> Slot:
        path = (*self.owner.path, offset if isinstance(offset, int) and offset >= 0 else ANYWHERE)
        return Slot(self.owner.root, path, self.owner.is_whole)


class Storage:
    def __init__(self, unit: Unit, trace: Trace, paths: Paths) -> None:
        self._unit, self._trace, self._paths = unit, trace, paths
        self._objects: dict[Symbol, Object | None] = {}

    def object(self, base: Symbol) -> Object | None:
        """What a base, as it is spelled, points to. None for the compiler's temporaries."""
        if base not in self._objects:
            self._objects[base] = self._behind(base) if base.kind is Kind.LOAD else self._root(base)
        return self._objects[base]

    def _root(self, base: Symbol) -> Object | None:
        if base.kind is Kind.GLOBAL:
            storage = self._unit.module.global_variable(base.name or "")
            if storage is None or storage.is_constant:
                return None
            root = storage.name
        elif base.kind is Kind.STACK and base.name and not base.is_temporary:
            root = base.name
        elif (position := self._paths.parameter(base)) is not None:
            root = f"p{position}"
        else:
            return None
        if base.kind is Kind.PARAMETER and not self._unit.is_fortran:
            return Object(Slot(root), self._c_name(base), None)
        variable = self.variable(base)
        type = variable.type if variable else None
        is_whole = (
            layout_of(base.type, self._unit.module) is not None if base.type else bool(type and has_descriptor(type))
        )
        return Object(Slot(root, (), is_whole), variable.name if variable else None, type)

    def variable(self, base: Symbol) -> Variable | None:
        """The function's own comes before that of an inlined callee."""
        if storage := self._unit.module.global_variable(base.name or "") if base.kind is Kind.GLOBAL else None:
            variables = self._unit.info.global_variables(storage)
            return variables[0][0] if len(variables) == 1 else None
        homes = [each for each in self._trace.variables.homes.get(base, ()) if each.value == Pointer(base)]
        own = (home for home in sorted(homes, key=lambda home: home.frame is not None) if not home.is_indirect)
        return next((home.variable for home in own if not home.offset), None)

    def _c_name(self, parameter: Symbol) -> str | None:
        """C's variable holds the address, in a register or in the slot that it is first stored to."""
        slots = (flow.target.base for flow in self._trace.flows.get(parameter, ()) if flow.target)
        holders = (binding.variable for binding in self._trace.variables.holders.get(parameter, ()))
        return next((each.name for each in (*holders, *map(self.variable, slots)) if each and each.argument), None)

    def _behind(self, load: Symbol) -> Object | None:
        address = load.address
        holder = self.object(address.base) if address and load.is_pointer and load.depth <= _DEEPEST else None
        if address is None or holder is None or len(holder.owner.path) >= _LONGEST_PATH - 1:
            return None
        slot = holder.at(address.offset)
        if slot.path[-1] == ANYWHERE:
            return None
        if cell := self.cell(holder, slot.path[-1]):
            name, type = holder.name and holder.name + cell.selector, cell.type.bare
            target = type.target if isinstance(type, (Array, source.Pointer)) else type
            return Object(slot, name, target, isinstance(type, Array))
        variable = self.variable(load)  # of the host, in an internal procedure
        return Object(slot, variable.name if variable else None, variable.type if variable else None)

    def cells(self, type: SourceType | None) -> dict[int, Cell]:
        cache = self._unit.cache("descriptors of a type")
        if type not in cache:
            cache[type] = dict(islice(self._cells(type, None, 0), _MOST_CELLS)) if type else {}
        found: dict[int, Cell] = cache[type]
        return found

    def cell(self, holder: Object, offset: int) -> Cell | None:
        size = holder.type.bare.size if holder.type and holder.is_described else None
        found = self.cells(holder.type).get(offset % size if size else offset)
        return found._replace(selector=f"(…){found.selector}") if found and holder.is_described else found

    def _cells(self, type: SourceType, member: Member | None, depth: int) -> Iterator[tuple[int, Cell]]:
        bare = type.bare
        if has_descriptor(type, member):
            yield 0, Cell("", type)
        elif isinstance(bare, Record) and depth < _DEEPEST:
            for each in bare.members:
                selector = "" if each.is_base else f"%{each.name}"
                for offset, cell in self._cells(each.type, each, depth + 1):
                    yield each.bit_offset // 8 + offset, cell._replace(selector=selector + cell.selector)
        elif isinstance(bare, Array) and (inner := self.cells(bare.target)) and (size := bare.target.bare.size):
            lower = bare.subranges[0].lower if len(bare.subranges) == 1 else None
            for index in range((bare.size or size) // size):
                subscript = f"({lower + index})" if isinstance(lower, int) else "(…)"
                for offset, cell in inner.items():
                    yield index * size + offset, cell._replace(selector=subscript + cell.selector)

    def allocatables(self, record: Record, depth: int = 0) -> Iterator[int]:
        """The offsets of the descriptors that default initialisation leaves unallocated. The tables tell which."""
        for member in self._unit.tables.components(record) or record.members:
            bare = member.type.bare
            if isinstance(bare, Record) and depth < _DEEPEST:
                yield from (member.bit_offset // 8 + offset for offset in self.allocatables(bare, depth + 1))
            elif has_descriptor(member.type, member) and getattr(bare, "attribute", "allocatable") == "allocatable":
                yield member.bit_offset // 8

    def cell_at(self, address: Pointer) -> Cell | None:
        holder = self.object(address.base)
        return self.cell(holder, address.offset) if holder and isinstance(address.offset, int) else None

    def name(self, holder: Object, offset: int) -> Name | None:
        cell = self.cell(holder, offset)
        return Name(holder.name + cell.selector, cell.attribute == "pointer") if cell and holder.name else None
