"""What the C++ standard library allocates for a line of the user's: a container that grows or is copied, a string."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from irlens.debuginfo.demangle import plain_symbol, source_name
from irlens.debuginfo.scopes import Subprogram
from irlens.engine.facts.allocations.allocation_sites import called_by
from irlens.engine.facts.allocations.hidden.library_symbols import (
    ALLOCATOR,
    COPIES,
    LIBRARY,
    MAKES_STRING,
    NOT_A_RECEIVER,
    STRING,
    Entry,
    condition_of,
    is_string_allocator,
    owner_and_name,
    reason_of,
)
from irlens.engine.facts.allocations.hidden.statements import Statements
from irlens.engine.facts.allocations.sizes import Sizes
from irlens.engine.facts.model import Allocation, Fact, Reason, Temporary
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places import preferences
from irlens.engine.places.evidence import Access, Evidence
from irlens.engine.places.resolver import pointee_of
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer

_SHORTEST_BUFFER = 16  # libstdc++ keeps a string of fewer bytes in the object itself
_MOST_FUNCTIONS = 400
_MOST_FRAMES = 128


class LibraryCalls:
    def __init__(self, subject: Subject, sizes: Sizes, brief_fact: Callable[[Point], Fact | None]) -> None:
        self._subject, self._sizes, self._brief_fact = subject, sizes, brief_fact
        self._unit, self._trace = subject.unit, subject.trace
        self._statements = Statements(subject.resolver)
        self._allocates: dict[str, bool] = {}

    def reason(self, point: Point) -> tuple[Entry, Reason] | None:
        callee = direct_callee(point.instruction) or ""
        if not (LIBRARY.match(callee) or ALLOCATOR.match(callee) or COPIES.search(callee)):
            return None
        entry = self._entry(point, callee)
        reason = entry and reason_of(entry)
        return (
            (entry, reason)
            if entry and reason and self._may_allocate(callee) and not self._is_short_literal(entry, point)
            else None
        )

    def _entry(self, point: Point, callee: str) -> Entry | None:
        info, dbg, frame = self._unit.info, point.instruction.dbg, None
        function = self._unit.callee(point.instruction)
        subprogram, symbol = info.subprogram(function) if function else None, plain_symbol(callee)
        is_library = bool(LIBRARY.match(callee)) or (subprogram is not None and self._is_implicit(subprogram))
        is_in_copy = False
        for _ in range(_MOST_FRAMES):
            position = info.position(dbg)
            if position is None or (around := position.scope.subprogram) is None:
                return None
            if not position.scope.is_system and not self._is_implicit(around):
                break
            is_in_copy |= bool(COPIES.search(symbol))
            is_library, symbol, dbg = True, around.linkage_name, position.inlined_at
            frame = dbg
        return Entry(symbol, frame, *owner_and_name(symbol), is_in_copy) if is_library else None

    def _is_implicit(self, subprogram: Subprogram) -> bool:
        """A copy constructor or an assignment that the compiler wrote, and that copies the members."""
        return subprogram.is_implicit and bool(COPIES.search(subprogram.linkage_name))

    def _may_allocate(self, callee: str) -> bool:
        """By the text of all that it calls."""
        if callee not in self._allocates:
            pending, found = dict.fromkeys([callee]), False
            queue = [callee]
            for name in queue:
                function = self._unit.module.function(self._unit.module.alias_target(name) or name)
                if function and function.is_definition:
                    inner = [each for each in called_by(function) if each not in pending]
                    pending.update(dict.fromkeys(inner))
                    queue += inner if len(queue) < _MOST_FUNCTIONS else ()
                elif found := bool(ALLOCATOR.match(name)) or is_string_allocator(name):
                    break
            self._allocates[callee] = found
        return self._allocates[callee]

    def _is_short_literal(self, entry: Entry, point: Point) -> bool:
        text = self._argument(entry, point, 1)[0] if entry.owner == entry.name == STRING else None
        literal = text.base.type if isinstance(text, Pointer) and text.base.kind is Kind.GLOBAL else None
        is_whole = "EPKcRK" in entry.symbol or entry.symbol.endswith("EPKc")
        return literal is not None and is_whole and (self._unit.layout.size(literal) or 0) <= _SHORTEST_BUFFER

    def describe(self, fact: Fact, point: Point) -> None:
        if not (found := self.reason(point)):
            return
        entry, reason = found
        is_direct = bool(ALLOCATOR.match(direct_callee(point.instruction) or ""))
        name = self._name(entry, point, 0) or (self._users_name(fact, point) if is_direct else None)
        if reason == "copy" and isinstance(own := self._argument(entry, point, 0)[0], Pointer):
            name = None if own.base.is_temporary else name  # it goes by the function that it is for
        if fact.allocation is None or not is_direct:
            fact.role, fact.allocation = "call", Allocation("heap", source_name(direct_callee(point.instruction) or ""))
            fact.expr = fact.type = fact.basis = fact.evidence = fact.unknown = None
        elif (site := self._sizes.site(point.instruction)) and not self._has_named_size(point, site.bytes):
            fact.allocation.count = fact.allocation.bytes = fact.allocation.shape = None
        fact.expr = name if fact.is_brief else fact.expr
        why = fact.allocation.temporary = Temporary(reason, target=name)
        why.statement = point.instruction.dbg if entry.frame is None else entry.frame
        if reason in ("copy", "assignment"):
            why.holds = self._name(entry, point, 1) if COPIES.search(entry.symbol) or "push" in entry.name else None
        if reason == "copy" and name is None and (routine := self._receiver(entry, point)):
            why.reason, why.target = "by-value", routine
        why.condition = condition_of(entry, reason)

    def _namer(self, point: Point) -> Namer:
        """In the frame of the line that calls the library."""
        namer = self._subject.namer(point, user_only=True)
        frames = (each for each in namer.resolver.scopes.frames(point) if not each.is_system and each.subprogram)
        frame = next((each for each in frames if each.subprogram and not self._is_implicit(each.subprogram)), None)
        return Namer(namer.resolver, point, namer.language, True, frame) if frame else namer

    def _users_name(self, fact: Fact, point: Point) -> str | None:
        for_user = fact if fact.is_brief else self._brief_fact(point)
        return for_user.expr if for_user else None

    def _has_named_size(self, point: Point, size: Number | None) -> bool:
        namer = self._namer(point)
        return size is not None and namer.as_shown(namer.number(size)).is_users_own

    @cached_property
    def _parameters(self) -> dict[tuple[int | None, int], Binding]:
        """Of each inlined call, by their position from 0."""
        found: dict[tuple[int | None, int], Binding] = {}
        for bindings in self._trace.variables.by_number.values():
            for each in bindings:
                if each.frame is not None and each.variable and each.variable.argument and each.size is None:
                    found.setdefault((each.frame, each.variable.argument - 1), each)
        return found

    def _argument(self, entry: Entry, point: Point, position: int) -> tuple[Abstract, Evidence]:
        """The object comes first: `this`, or the result that a function builds."""
        instruction = point.instruction
        if entry.frame is not None:
            binding = None if entry.name in MAKES_STRING else self._parameters.get((entry.frame, position))
            if binding and binding.variable and not binding.is_home:
                wanted = pointee_of(binding.variable.type)
                return binding.value, Evidence(used_as=wanted.bare if wanted else None)
            if (
                position
                or not is_string_allocator(direct_callee(instruction) or "")
                or entry.owner not in (STRING, "std", "__cxx11")
            ):
                return None, Evidence()
        assert instruction.call is not None
        if position >= len(instruction.operands):
            return None, Evidence()
        signature = self._subject.resolver.callees.signature(point)
        types = signature.types[1:] if signature and len(signature.types) == len(instruction.operands) + 1 else ()
        if types and (wanted := pointee_of(types[position])):
            return self._trace.spelled(instruction, position), Evidence(used_as=wanted.bare)
        size = instruction.call.argument_attributes[position].get("dereferenceable", "")
        return self._trace.spelled(instruction, position), Evidence(
            access=Access(int(size), "block") if size.isdigit() else None
        )

    def _name(self, entry: Entry, point: Point, position: int) -> str | None:
        """In the user's own variables."""
        address, evidence = self._argument(entry, point, position)
        if not isinstance(address, Pointer):
            return None
        namer = self._namer(point)
        place = namer.resolver.best(namer.near(address.base), Pointer(address.base, address.offset), evidence, point)
        name = (
            namer.as_shown(namer.place(place))
            if place and place.misfit < preferences.WRONG and not place.ties
            else None
        )
        return namer.text(name) if name and name.is_users_own else None

    def _receiver(self, entry: Entry, point: Point) -> str | None:
        """The function that is given the copy."""
        address = self._argument(entry, point, 0)[0]
        flows = (
            self._trace.flows.get(address.base, ())
            if isinstance(address, Pointer) and address.base.is_temporary
            else ()
        )
        later = (flow.point for flow in flows if flow.point.index > point.index and flow.point.instruction.call)
        users = (call for call in later if not NOT_A_RECEIVER.search(direct_callee(call.instruction) or ""))
        return next(filter(None, map(self._statements.routine_called, users)), None)
