"""Names values for a lifted function, where each name must mean what the statements before it made it mean.

A hint may call a value `f(x)` or `old(p)`. Here it goes by its name in the IR, and gets a statement of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from irlens.debuginfo import types as source
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.builder import Builder
from irlens.engine.expressions.computations import Computation
from irlens.engine.expressions.numbers import whole_or_fragment
from irlens.engine.expressions.pointers import Typed
from irlens.engine.expressions.tree import (
    UNKNOWN,
    Address,
    Cast,
    Constant,
    Expr,
    IrName,
    Name,
    Old,
    Operation,
    Origin,
    Sum,
    added,
    address_of,
)
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.statements.computing import LONGEST_REPEATED, LiftedComputation
from irlens.engine.facts.statements.counters import Counted, guards, has_guard
from irlens.engine.facts.statements.markers import has_effect
from irlens.engine.interpretation.changes import Change
from irlens.engine.interpretation.inductions import latch_positions, numeric, quotient
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.do_variables import Counting
from irlens.engine.places.places import Root
from irlens.engine.places.resolver import pointee_of
from irlens.engine.values.arithmetic import CLAMP
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Number, Poly, divide_exactly, linear, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.blocks import Block
from irlens.ir.flow import Loop

if TYPE_CHECKING:
    from irlens.engine.facts.statements.terms import Terms

S = TypeVar("S")
T = TypeVar("T")

LAST = ".last"  # ends the name of a phi's value in the trip that left its loop
_CHAR = source.Basic("c", "char", 1, "signed")
_LONGEST_CONTENTS = 24
_WIDEST_ROUNDING = 64
_NARROWEST_COUNT = 1 << 24


class Speaker(Namer):
    __slots__ = ("_left", "_spoken", "terms")

    def __init__(self, terms: Terms, point: Point | None, left: Counted | None = None) -> None:
        super().__init__(terms.questions.resolver, point, terms.language, terms.is_for_user, terms.frame(point))
        self.terms = terms
        self._left = left
        self._spoken: dict[str, Expr] = {}

    def in_frame_of(self, binding: Binding) -> Speaker:
        return self

    def at(self, point: Point | None) -> Speaker:
        speaker = Speaker(
            self.terms,
            point,
            self._left if point and self.point and point.instruction is self.point.instruction else None,
        )
        speaker._spoken = self._spoken
        return speaker

    def text(self, expr: Expr, wide: bool = False) -> str:
        text = super().text(expr, wide)
        self._spoken[text] = expr
        return text

    def tree_of(self, text: str | int) -> Expr:
        """The tree behind a text in a fact that this namer was used for."""
        return self._spoken.get(str(text)) or Name(str(text), Origin.DEBUG_INFO)

    def can_use(self, variable: Variable) -> bool:
        return super().can_use(variable) and not self.terms.is_alias(variable)

    def as_root(self, name: Expr, root: Root) -> Expr:
        """The statement that allocates a temporary says what it holds, which the others need not repeat."""
        if root.is_named_by_contents and name.length > _LONGEST_CONTENTS and root.origin.base.kind is Kind.CALL:
            return IrName(root.origin.base.name or "?", name.type)
        return super().as_root(name, root)

    def computation(self, target: Expr | None = None, keeps_guards: bool = False) -> Computation:
        return LiftedComputation(self, target, keeps_guards)

    def earlier(self, place: Expr, pointer: Pointer) -> Expr:
        """After `p++`, the earlier `p` is `p-1`."""
        load = pointer.base
        (now,) = self.resolver.changes.replacement(load, self.point) or (None,)
        size = pointee.bare.size if (pointee := pointee_of(place.type)) else None
        is_moved = isinstance(now, Pointer) and isinstance(load.value, Pointer) and now.base is load.value.base
        count = divide_exactly(now.offset - load.value.offset, size) if is_moved and size else None  # type: ignore[union-attr]
        is_kept = self.point is not None and load.location is not None and self._holds(load.location, now)
        return added((1, place), (-1, Constant(count))) if isinstance(count, int) and is_kept else self.ir_name(pointer)

    def _holds(self, location: Pointer, value: Abstract) -> bool:
        assert self.point is not None
        contents, offset = self.point.memory.contents(location)
        return (cell := contents.cells.get(offset)) is not None and cell.value == value

    def nested(self, build: Callable[[Builder, S], T | None], subject: S) -> T | None:
        return None if isinstance(subject, Symbol) and self.is_cut(subject) else super().nested(build, subject)

    def is_cut(self, symbol: Symbol) -> bool:
        """Whether writing out how it was computed would say something else here."""
        point = self.point
        if point is None or symbol.point is None:
            return False
        is_result = symbol.kind is not Kind.OPERATION and has_effect(self.terms.unit, symbol.point.instruction)
        if is_result or self.left_behind(symbol.point.block):
            return True
        return symbol.kind is Kind.LOAD and self.resolver.changes.since(symbol, point) is not Change.NONE

    def left_behind(self, block: Block) -> Counted | None:
        """The outermost loop around a block that may have been stepped past its last trip by now."""
        found = None
        for each in self.terms.around(block) if self.point else ():
            assert self.point is not None
            if each is self._left or (
                self.point.block not in each.loop.blocks and self.terms.way_out(each, self.point.block) is not False
            ):
                found = each if each.tests_last or each.store else found
        return found

    def number(self, value: Number | None, is_bare: bool = False) -> Expr:
        if isinstance(value, Poly) and not any(
            entry[1].value == value for entry in self.holders((linear(value) or (value,))[0])
        ):
            value = substitute(substitute(substitute(value, self._counter), self.plainer), self._unassigned)
        tree = super().number(value, is_bare)
        return added((1, tree)) if isinstance(tree, Sum) else tree

    def inferred(self, phi: Symbol) -> Expr:
        """What a hint calls a phi, though no statement may have given that variable its value."""
        return super().number(phi.number)

    def _unassigned(self, phi: Symbol) -> Number | None:
        """A phi keeps its name in the IR where the variable that a hint would name it by has no record that says so."""
        point = self.point
        if phi.kind not in (Kind.LOOP, Kind.MERGE) or not point or not phi.point or phi.is_pointer or self.holders(phi):
            return None
        if phi.point.instruction.opcode != "phi":
            return None
        guesses: list[Counting] = []
        self.resolver.loop_counters.rewritten(phi.number, point, guesses.append)
        keys = self.terms.registers.keys.get(guesses[0].variable, ()) if guesses else ()
        values = (numeric(binding.value) or 0 for key in keys if (binding := point.bindings.get(key)))
        blocks = (each.point.block for value in values for each in symbols_in(value) if each.point)
        if not guesses or not (keys or guesses[0].is_inferred) or phi.point.block in blocks:
            return None
        if guesses[0].start == 0 and guesses[0].step == 1 and isinstance(name := self.inferred(phi), Name):
            self.terms.likely_names[IrName(phi.name or "?")] = name
        return self.named(self.ir_name(phi))

    def _counter(self, symbol: Symbol) -> Number | None:
        if symbol.kind is not Kind.LOOP or symbol.point is None or self.point is None:
            return None
        loop = self.terms.flow.loops.get(symbol.point.block)
        own = self.terms.counted.get(loop) if loop else None
        if own is None:
            return None
        if own is not self._left and (
            self.point.block in own.loop.blocks or self.terms.way_out(own, self.point.block) is False
        ):
            name, value = self.terms.counter_names.get(own.phi), own.siblings.get(symbol)
            if name is None or value is None or (own.binding and self.point.block not in own.loop.blocks):
                return value
            return value - own.phi.number + self._as_number(name)
        if own is not self._left and not self.terms.way_out(own, self.point.block):
            return None
        if symbol in own.finals:
            return own.finals[symbol]
        following = self._following(symbol, own.loop) if own.tests_last else None
        if (
            isinstance(following, Poly)
            and following.terms.get((symbol,)) == 1
            and symbol not in symbols_in(following - symbol.number)
        ):
            return self.named(IrName(symbol.name or "?")) - substitute(following - symbol.number, own.finals.get)
        return None

    def _as_number(self, tree: Expr) -> Number:
        terms, constant = (tree.terms, tree.constant) if isinstance(tree, Sum) else (((1, tree),), 0)
        return sum((self.named(term) * factor for factor, term in terms), start=constant)

    def _following(self, phi: Symbol, loop: Loop) -> Number | None:
        """The next trip's value of a phi that no variable holds."""
        assert phi.point is not None
        if phi.point.instruction in self.terms.held_phis:
            return None
        return numeric(self.terms.trace.spelled(phi.point.instruction, latch_positions(phi, loop)[0]))

    def plainer(self, symbol: Symbol) -> Number | None:
        """What the optimiser wrote in place of a count, as the count."""
        return self._first_trip(symbol) if symbol.operator == "min" else self._rounded(symbol)

    def _first_trip(self, symbol: Symbol) -> Number | None:
        """A trip count has `min(n, 1)` in it, which is 1 behind the test that there is a trip."""
        count = numeric(symbol.operands[0]) if symbol.operands[1] == 1 else None
        return (
            1
            if count is not None and self.point and next(guards(self.terms.trace, self.point.block, count), None)
            else None
        )

    def _rounded(self, symbol: Symbol) -> Number | None:
        """The optimiser rounds a count down with a mask such as `0x7ffffffc`."""
        count, mask = symbol.operands if symbol.operator == "&" else (None, None)
        if (
            not isinstance(count, Poly)
            or not isinstance(mask, int)
            or not 1 < (size := mask & -mask) <= _WIDEST_ROUNDING
        ):
            return None
        filled = mask + size
        is_count = filled >= _NARROWEST_COUNT or (
            filled == 0 and self.terms.trace.body.flow.loops and self.conventions.guards_extents
        )
        if not is_count or filled & (filled - 1) or self.holders(symbol) or self.is_cut(symbol):
            return None
        if not self.conventions.guards_extents and (has_guard(count) or not self._ends_a_loop(symbol)):
            return None
        return (
            quotient(
                self.terms.trace.reader.scratch(None), substitute(substitute(count, self._counter), self.plainer), size
            )
            * size
        )

    def _ends_a_loop(self, symbol: Symbol) -> bool:
        """Otherwise a mask is the program's own, and may drop high bits too."""
        trace = self.terms.trace
        users = trace.users.get(symbol.name or "", ())
        further = (each for user in users for each in (user, *trace.users.get(user.result or "", ())))
        return any(
            each.opcode in ("icmp", "phi") and self.terms.flow.loop_of(trace.points[each].block) for each in further
        )

    def symbol(self, symbol: Symbol) -> Expr:
        name = super().symbol(symbol)
        name = self.ir_name(symbol) if isinstance(name, Old) else name
        if isinstance(name, IrName) and symbol.kind is Kind.OPERATION and not self.is_cut(symbol):
            spelled = self.nested(Builder.computed, symbol)
            name = spelled if spelled and spelled.length <= LONGEST_REPEATED else name
        if name is UNKNOWN and symbol.kind is Kind.OPERATION:  # only a debug record computes it
            parts = [self.value(operand) for operand in symbol.operands]
            return (
                Operation("max", Constant(0), *parts)
                if symbol.operator == CLAMP
                else Operation(symbol.operator, *parts)
            )
        return name

    def pointer(self, pointer: Pointer, pointee: SourceType | None = None) -> Expr:
        return self._current(super().pointer(pointer, pointee), pointer)

    def typed_pointer(self, pointer: Pointer, wanted: SourceType | None = None) -> Typed:
        name, pointee = super().typed_pointer(pointer, wanted)
        return Typed(self._current(name, pointer), pointee)

    def as_value(self, pointer: Pointer, wanted: SourceType | None = None) -> Expr:
        name = self._current(super().as_value(pointer, wanted), pointer)
        is_in_bytes = isinstance(name, Sum) and any(
            isinstance(term, Cast) and pointee_of(term.to) for term in name.parts()
        )
        return self.bytes_on(Pointer(pointer.base), pointer.offset) if is_in_bytes else name

    def _current(self, name: Expr, pointer: Pointer) -> Expr:
        is_old = isinstance(name, Old) or any(isinstance(part, Old) for part in name.parts())
        return self.ir_name(pointer) if is_old and pointer.offset == 0 else name

    def ir_name(self, subject: Symbol | Pointer) -> Expr:
        """Any variable that holds the value is better, also one that is out of scope."""
        symbol = subject if isinstance(subject, Symbol) else subject.base
        value = subject if isinstance(subject, Pointer) else Pointer(symbol) if symbol.is_pointer else symbol.number
        if held := self.holder_of(symbol, value):
            return held
        name = super().ir_name(subject)
        if isinstance(subject, Pointer) and subject.offset != 0 and not self._is_computed(name):
            return self.bytes_on(Pointer(symbol), subject.offset)  # so far, only a debug record has this address
        return self.after_loops(name) if isinstance(name, IrName) else name

    def _is_computed(self, name: Expr) -> bool:
        made = self.terms.trace.body.definitions.get(name.text) if isinstance(name, IrName) else None
        point = self.terms.trace.points.get(made) if made else None
        return point is not None and self.point is not None and self.resolver.changes.reaches(point, self.point)

    def bytes_on(self, start: Pointer, distance: Number) -> Expr:
        """In elements, if the distance is a whole number of them."""
        pointer, pointee = self.typed_pointer(start)
        if pointee is None and isinstance(pointer, Address):
            pointee = pointee_of(pointer.operand.type) or pointer.operand.type
        pointee = pointee or pointee_of(pointer.type)
        count = divide_exactly(distance, pointee.bare.size) if pointee and pointee.bare.size else None
        if self.language.name in ("rust", "fortran"):
            is_element = count is not None and self.language.name == "rust"
            return Operation(
                "offset" if is_element else "byte_offset", pointer, self.number(count if is_element else distance)
            )
        if count is None:
            pointer = Cast(pointer, self.terms.unit.info.pointer_to(_CHAR), Origin.SIZE)
        return added((1, pointer), (1, self.number(distance if count is None else count)))

    def holder_of(self, symbol: Symbol, value: Abstract) -> Expr | None:
        held = (self._held_by(each, value) for each in self.terms.trace.variables.holders.get(symbol, ())[:32])
        return next(filter(None, held), None)

    def _held_by(self, binding: Binding, value: Abstract) -> Expr | None:
        now, variable = self.point.bindings.get(binding.key) if self.point else None, binding.variable
        if not (now and now.value == value and variable and variable.is_users and self.terms.registers.block_of(now)):
            return None
        name = whole_or_fragment(self, now, variable)
        return name and self.as_held(name)

    def as_held(self, variable: Expr) -> Expr:
        """What the register of a C++ reference holds is an address."""
        type = variable.type.bare if variable.type else None
        is_reference = isinstance(type, source.Pointer) and type.sigil != "*" and self.language.name == "c++"
        return address_of(variable) if is_reference else variable

    def after_loops(self, name: IrName) -> Expr:
        """After a `for`, a phi has what its next trip would have had."""
        made = self.terms.trace.body.definitions.get(name.text)
        point = self.terms.trace.points.get(made) if made else None
        left = self.left_behind(point.block) if point else None
        if left is None or made is None or point is None or not left.tests_last:
            return name
        if made.opcode == "phi" and point.block in self.terms.flow.loops:
            return IrName(name.text + LAST, name.type)
        if left is not self._left and not (self.point and self.terms.way_out(left, self.point.block)):
            return name
        for phi in left.loop.header.instructions:
            is_next = phi.opcode == "phi" and (name.text, left.tester.label) in zip(
                phi.operands, phi.labels, strict=False
            )
            held = self.terms.held_phis.get(phi) if is_next else None
            if held and held.variable and left is self._left and (own := whole_or_fragment(self, held, held.variable)):
                distance = self.terms.registers.distance(held)
                return added((1, own), (-1, Constant(distance))) if distance else self.as_held(own)
            if is_next and phi.result and not held and phi is not left.instruction:
                return IrName(phi.result, name.type)
        return name

    def name_of(self, name: str) -> Expr:
        """An IR value that is not to be spelled out."""
        for binding in self.terms.trace.variables.by_operand.get(name, ())[:32]:
            if held := self._held_by(binding, binding.value):
                return held
        return self.after_loops(IrName(name))
