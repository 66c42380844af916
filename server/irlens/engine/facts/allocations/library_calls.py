"""What the C++ standard library allocates for a line of the user's: a container that grows or is copied, a string."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from irlens.debuginfo.demangle import plain_symbol, source_name
from irlens.debuginfo.scopes import Subprogram
from irlens.engine.facts.allocations.allocation_sites import called_by
from irlens.engine.facts.allocations.statements import Statements
from irlens.engine.facts.model import Allocation, Fact, Reason, Temporary
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places import fit
from irlens.engine.places.evidence import Access, Evidence
from irlens.engine.places.resolver import pointee_of
from irlens.engine.unit import direct_callee
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number
from irlens.engine.values.symbols import Kind, Pointer

if TYPE_CHECKING:
    from irlens.engine.facts.questions import Questions

_STRING = "basic_string"
_IN_ONE_BLOCK = ("vector", _STRING, "valarray")  # and so they allocate only when they are full
_KEYED = ("map", "set", "unordered_map", "unordered_set")
_IN_CHUNKS = ("deque", "stack", "queue", "priority_queue")
_LINKED = ("list", "forward_list", "multimap", "multiset", "unordered_multimap", "unordered_multiset")
_CONTAINERS = (*_IN_ONE_BLOCK, *_KEYED, *_IN_CHUNKS, *_LINKED)
_GROWS = re.compile(
    r"(push|emplace|try_emplace|insert|append|assign|replace|resize|reserve|rehash)(_\w+)?|operator(\+=|\[\]|=)"
)
_MAKES_STRING = ("operator+", "to_string", "substr", "str")
# The library has `std::string` compiled already, so no body tells which of its members allocate.
_STRING_INTERNALS = re.compile(
    r"_M_(create|mutate|append|assign|construct|replace|replace_aux)|__(grow_by|init|assign_)\w*"
)
_ALLOCATOR = re.compile(r"@(_Zn[wa]|malloc$|calloc$|realloc$)")
_LIBRARY = re.compile(r"@_ZN?K?(St|9__gnu_cxx)")
_COPIES = re.compile(
    r"(C[1-4]|aS)(B\w+?)?ERKS\w{0,2}_$"
)  # in a mangled name: it takes a const reference to its own class
_TAKES_NOTHING = re.compile(r"(C[1-4]|aS)(B\w+?)?E(v|OS\w{0,2}_)$")
_NOT_A_RECEIVER = re.compile(rf"^{_LIBRARY.pattern}|D[0-2]Ev$")  # the library's own calls, and destructors
_STRING_MARK = re.compile(r"basic_(o?string)|to_string")
_SHORTEST_BUFFER = 16  # libstdc++ keeps a string of fewer bytes in the object itself
_MOST_FUNCTIONS = 400
_MOST_FRAMES = 128


class Entry(NamedTuple):
    """The library's function that the user's own code calls."""

    symbol: str
    frame: int | None  # where it was inlined, if it was
    owner: str
    name: str


class LibraryCalls:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._unit, self._trace = questions.unit, questions.trace
        self._statements = Statements(questions.resolver)
        self._allocates: dict[str, bool] = {}

    def reason(self, point: Point) -> tuple[Entry, Reason] | None:
        callee = direct_callee(point.instruction) or ""
        if not (_LIBRARY.match(callee) or _ALLOCATOR.match(callee) or _COPIES.search(callee)):
            return None
        entry = self._entry(point, callee)
        reason = entry and _reason(entry)
        return (
            (entry, reason)
            if entry and reason and self._may_allocate(callee) and not self._is_short_literal(entry, point)
            else None
        )

    def _entry(self, point: Point, callee: str) -> Entry | None:
        info, dbg, frame = self._unit.info, point.instruction.dbg, None
        function = self._unit.callee(point.instruction)
        subprogram, symbol = info.subprogram(function) if function else None, plain_symbol(callee)
        is_library = bool(_LIBRARY.match(callee)) or (subprogram is not None and self._is_implicit(subprogram))
        for _ in range(_MOST_FRAMES):
            position = info.position(dbg)
            if position is None or (around := position.scope.subprogram) is None:
                return None
            if not position.scope.is_system and not self._is_implicit(around):
                break
            is_library, symbol, dbg = True, around.linkage_name, position.inlined_at
            frame = dbg
        return Entry(symbol, frame, *_owner_and_name(symbol)) if is_library else None

    def _is_implicit(self, subprogram: Subprogram) -> bool:
        """A copy constructor or an assignment that the compiler wrote, and that copies the members."""
        return subprogram.is_implicit and bool(_COPIES.search(subprogram.linkage_name))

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
                elif found := bool(_ALLOCATOR.match(name)) or _is_string_allocator(name):
                    break
            self._allocates[callee] = found
        return self._allocates[callee]

    def _is_short_literal(self, entry: Entry, point: Point) -> bool:
        text = self._argument(entry, point, 1)[0] if entry.owner == entry.name == _STRING else None
        literal = text.base.type if isinstance(text, Pointer) and text.base.kind is Kind.GLOBAL else None
        is_whole = "EPKcRK" in entry.symbol or entry.symbol.endswith("EPKc")
        return literal is not None and is_whole and (self._unit.layout.size(literal) or 0) <= _SHORTEST_BUFFER

    def describe(self, fact: Fact, point: Point) -> None:
        if not (found := self.reason(point)):
            return
        entry, reason = found
        is_direct = bool(_ALLOCATOR.match(direct_callee(point.instruction) or ""))
        name = self._name(entry, point, 0) or (self._users_name(fact, point) if is_direct else None)
        if fact.allocation is None or not is_direct:
            fact.role, fact.allocation = "call", Allocation("heap", source_name(direct_callee(point.instruction) or ""))
            fact.expr = fact.type = fact.basis = fact.evidence = fact.unknown = None
        elif (site := self._questions.site(point.instruction)) and not self._has_named_size(point, site.bytes):
            fact.allocation.count = fact.allocation.bytes = fact.allocation.shape = None
        fact.expr = name if fact.is_brief else fact.expr
        why = fact.allocation.temporary = Temporary(reason, target=name)
        why.statement = point.instruction.dbg if entry.frame is None else entry.frame
        if reason in ("copy", "assignment"):
            why.holds = self._name(entry, point, 1)
        if reason == "copy" and name is None and (routine := self._receiver(entry, point)):
            why.reason, why.target = "by-value", routine
        why.condition = _condition(entry, reason)

    def _users_name(self, fact: Fact, point: Point) -> str | None:
        for_user = fact if fact.is_brief else self._questions.fact(point, brief=True)
        return for_user.expr if for_user else None

    def _has_named_size(self, point: Point, size: Number | None) -> bool:
        namer = self._questions.namer(point, user_only=True)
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
            binding = None if entry.name in _MAKES_STRING else self._parameters.get((entry.frame, position))
            if binding and binding.variable and not binding.is_home:
                wanted = pointee_of(binding.variable.type)
                return binding.value, Evidence(used_as=wanted.bare if wanted else None)
            if (
                position
                or not _is_string_allocator(direct_callee(instruction) or "")
                or entry.owner not in (_STRING, "std", "__cxx11")
            ):
                return None, Evidence()
        assert instruction.call is not None
        if position >= len(instruction.operands):
            return None, Evidence()
        signature = self._questions.resolver.callees.signature(point)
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
        namer = self._questions.namer(point, user_only=True)
        place = namer.resolver.best(namer.near(address.base), Pointer(address.base, address.offset), evidence, point)
        name = namer.as_shown(namer.place(place)) if place and place.misfit < fit.WRONG and not place.ties else None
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
        users = (call for call in later if not _NOT_A_RECEIVER.search(direct_callee(call.instruction) or ""))
        return next(filter(None, map(self._statements.routine_called, users)), None)


def _owner_and_name(symbol: str) -> tuple[str, str]:
    """`vector` and `push_back` for the symbol of `std::vector<int>::push_back`."""
    path, operator, sign = source_name(symbol).partition("operator")
    while (bare := re.sub(r"<[^<>]*>", "", path)) != path:
        path = bare
    *_, owner, name = "", *path.split("::")
    return owner, name + operator + sign.partition("<")[0].strip()


def _reason(entry: Entry) -> Reason | None:
    is_constructor = entry.name == entry.owner
    is_library = bool(_LIBRARY.match(f"@{entry.symbol}"))
    if _COPIES.search(entry.symbol) and (entry.owner in _CONTAINERS or not is_library):
        return "copy" if is_constructor else "assignment"
    if is_library and _STRING_MARK.search(entry.symbol) and entry.name in _MAKES_STRING:
        return "string"
    if entry.owner not in _CONTAINERS or not is_library:
        return None
    if is_constructor:
        return "string" if entry.owner == _STRING else "container"
    if entry.name in ("reserve", "rehash"):
        return "container"
    return ("growth" if entry.owner in _IN_ONE_BLOCK else "node") if _GROWS.fullmatch(entry.name) else None


def _condition(entry: Entry, reason: Reason) -> str | None:
    if reason == "string" or (reason == "copy" and entry.owner == _STRING):
        return "it is too long for a string's own buffer"
    if reason in ("assignment", "growth"):
        return "it has too little room"
    if reason == "node" and entry.owner in _IN_CHUNKS:
        return "it is full"
    return "the key is new" if reason == "node" and entry.owner in _KEYED else None


def _is_string_allocator(symbol: str) -> bool:
    if not _LIBRARY.match(symbol) or not _STRING_MARK.search(symbol) or _TAKES_NOTHING.search(symbol):
        return False
    owner, name = _owner_and_name(symbol)
    is_public = name in (_STRING, *_MAKES_STRING) or (name != "operator[]" and _GROWS.fullmatch(name))
    return (owner == _STRING or name in _MAKES_STRING) and bool(is_public or _STRING_INTERNALS.fullmatch(name))
