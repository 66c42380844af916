"""Reads the loop that fills a temporary back as the array expression that was written."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from irlens.engine.expressions.tree import (
    UNKNOWN,
    Call,
    Cast,
    Constant,
    Expr,
    Index,
    Operation,
    Origin,
    Range,
    start_of,
)
from irlens.engine.facts.descriptors.descriptor_terms import canonical
from irlens.engine.facts.loops.versions import depth_of
from irlens.engine.facts.model import Reason
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.unit import direct_callee
from irlens.engine.values.arithmetic import COMPARISONS, SIGNS, unguarded
from irlens.engine.values.polynomial import Number, Poly, sole_symbol, substitute, symbols_in
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.ir.flow import Loop
from irlens.ir.types import I1, FloatType, IntType, VectorType
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.facts.allocations.temporaries import Temporaries
    from irlens.engine.facts.questions import Questions

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
_EXTREMA = {">": "max", "<": "min"}
_CONVERSIONS = ("sext", "zext", "trunc", "freeze", "fpext", "fptrunc", "sitofp")
_MOST_NODES = 48
_LONGEST = 72
_DEEPEST_MERGE = 4


class Elemental:
    """Of one temporary, which has `count` elements."""

    def __init__(self, questions: Questions, temporaries: Temporaries, base: Symbol, count: Number | None) -> None:
        assert base.point is not None
        self._questions = questions
        self._temporaries = temporaries
        self._trace, self._resolver = questions.trace, questions.resolver
        self._definitions, self._flow = self._trace.body.definitions, self._trace.body.flow
        self._base, self._made_at, self._count = base, base.point, count
        self._nodes = 0
        self._has_array = False
        self._uses_counter = False  # as a number, which only an implied do can

    def contents(self, stores: list[Point], loads: list[Point]) -> tuple[Reason | None, Expr | None]:
        """A reason, if it is a constructor or an inlined intrinsic; and the expression."""
        outside = self._flow.loop_of(self._made_at.block)
        looped = [store for store in stores if self._flow.loop_of(store.block) is not outside]
        if not looped:
            return self._listed(stores) if isinstance(self._count, int) and stores else None, None
        looped = [store for store in looped if not isinstance(store.instruction.types[0], VectorType)]
        updates = [store for store in looped if self._accumulates(store)]
        if updates:
            return "intrinsic", next(filter(None, map(self._matrix_product, updates)), None)
        if any(map(self._is_counted_in_memory, looped)):
            # A `forall` saves its right sides in the same way, and reads them back likewise.
            return None if any(map(self._is_counted_in_memory, loads)) else "constructor", None
        firsts = [store for store in looped if self._at_start(self._offset(store)) == 0]
        store = max(firsts, key=lambda each: len(self._loops_in(self._offset(each))), default=None)
        tree = self._value(store.instruction.operands[0], self._loops_in(self._offset(store))) if store else UNKNOWN
        last = self._made(store.instruction.operands[0]) if store else None
        if (
            last
            and last.opcode in ("fptrunc", "fpext", "sitofp")
            and (type := self._questions.unit.info.for_ir_type(last.type))
        ):
            tree = Cast(tree, type, Origin.USE)
        if self._uses_counter:
            return "constructor", None
        return None, tree if tree.is_complete and tree.length <= _LONGEST and self._has_array else None

    def _accumulates(self, store: Point) -> bool:
        """It adds to what the element held."""
        total = self._made(store.instruction.operands[0])
        parts = map(self._made, total.operands) if total and total.opcode in ("fadd", "add") else ()
        return any(each and each.opcode == "load" and self._reads(each) for each in parts)

    def _listed(self, stores: list[Point]) -> Reason | None:
        """Elements that are stored one by one. The optimiser also leaves a short array expression like that."""
        if self._temporaries.is_optimised:
            made = [self._definitions.get(str(store.instruction.operands[0])) for store in stores]
            is_uniform = all(each and each.opcode not in ("load", "insertelement") for each in made)
            if is_uniform and len({each.opcode for each in made if each}) == 1:
                return None
        return "constructor"

    def _offset(self, access: Point) -> Number | None:
        address = self._trace.spelled(access.instruction, len(access.instruction.operands) - 1)
        return address.offset if isinstance(address, Pointer) else None

    def _is_counted_in_memory(self, store: Point) -> bool:
        """A constructor keeps the position of its next element in a slot."""
        parts = symbols_in(self._offset(store) or 0)
        return any(each.location and each.location.base.is_temporary and each.kind is Kind.LOAD for each in parts)

    def _at_start(self, value: Number | None, depth: int = 0) -> Number | None:
        """On the first trip of each loop of the statement."""

        def start(symbol: Symbol) -> Number | None:
            if not self._is_counter(symbol) or depth > _DEEPEST_MERGE:
                return None
            choices = [self._at_start(numeric(each), depth + 1) for each in symbol.choices]
            return min(
                (each for each in choices if isinstance(each, int)), default=choices[0] if len(choices) == 1 else None
            )

        return None if value is None else substitute(value, start)

    def _is_counter(self, symbol: Symbol) -> bool:
        """Of a loop that the compiler wrote, or the merge with which such a loop's remainder starts."""
        if symbol.kind not in (Kind.LOOP, Kind.MERGE) or symbol.point is None or symbol.is_pointer:
            return False
        return symbol.point.index > self._made_at.index

    def _matrix_product(self, store: Point) -> Expr | None:
        """Inlined, `matmul` adds the product of two elements to the result's."""
        total = self._made(store.instruction.operands[0])
        parts = [self._made(each) for each in total.operands] if total else []
        product = next((each for each in parts if each and each.opcode in ("fmul", "mul")), None)
        factors = [self._made(each) for each in product.operands] if product else []
        if not factors or not all(each and each.opcode == "load" for each in factors):
            return None
        loads = [self._trace.points[each] for each in factors if each]
        self._count = None  # the operands have shapes of their own
        # The result's rows are those of the left operand. With a vector on the left, they are the right's columns.
        rows = self._loops_in(self._offset(store), self._flow.loop_of(store.block))
        ranked = [(self._loops_of(load), load) for load in loads]
        for (left, first), (right, second) in (ranked, ranked[::-1]):
            is_plain = len(left) == 2 and left[:1] == rows and left[1:] == right[:1]
            if is_plain or (len(left) == 1 and len(right) == 2 and left == right[:1]):
                return Call("matmul", (self._element(first), self._element(second)))
        return None

    def _loops_in(self, value: Number | None, only: Loop | None = None) -> list[Loop | None]:
        """Those of the statement that it moves in, the innermost first."""
        counters = (each.point for each in symbols_in(value or 0) if self._is_counter(each) and each.kind is Kind.LOOP)
        loops = {self._flow.loop_of(point.block) for point in counters if point}
        return sorted((loop for loop in loops if only in (None, loop)), key=depth_of, reverse=True)

    def _loops_of(self, load: Point) -> list[Loop | None]:
        """The loop that each of an access's varying subscripts moves in."""
        is_temporary = self._temporaries.is_temporary(self._trace.value(load.instruction, 0))
        place = None if is_temporary else place_of_access(self._resolver, load)[0]
        if place is None:
            return self._loops_in(self._offset(load))
        values = (value for step in place.path.steps if isinstance(step, Subscripts) for value in step.values)
        return [self._loop_of_subscript(value) for value in values if self._varies(value)]

    def _loop_of_subscript(self, value: Number | None) -> Loop | None:
        symbol = sole_symbol(value)
        index = self._vector_subscript(symbol) if symbol else None
        loops = self._loops_in(self._offset(index) if index else value)
        return loops[0] if len(loops) == 1 else None

    def _reads(self, load: Instruction) -> bool:
        address = self._trace.value(load, 0)
        return isinstance(address, Pointer) and address.base is self._base

    def _made(self, value: Value) -> Instruction | None:
        made = self._definitions.get(value) if isinstance(value, str) else None
        return made if made in self._trace.points else None

    def _value(self, value: Value, loops: list[Loop | None]) -> Expr:
        if isinstance(value, (int, float)):
            return Constant(
                int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e9 else value
            )
        made = self._made(value)
        self._nodes += 1
        if made is None or self._nodes > _MOST_NODES:
            return UNKNOWN
        point, opcode = self._trace.points[made], made.opcode
        number = (
            numeric(self._trace.operands.result(made)[1])
            if isinstance(made.type, IntType) and made.type is not I1
            else None
        )
        if opcode == "load":
            return self._operand(point, loops)
        if isinstance(number, Poly) and any(map(self._is_counter, symbols_in(number))):
            self._uses_counter = True
            return UNKNOWN
        if opcode in _CONVERSIONS:
            return self._value(made.operands[0], loops)
        operator = _operator(made)
        if operator is None:
            return self._questions.namer(point).number(number)
        operands = [self._value(each, loops) for each in made.operands]
        if operator == "?" and isinstance(test := operands[0], Operation) and test.operands == tuple(operands[1:]):
            return Operation(_EXTREMA[test.operator], *test.operands) if test.operator in _EXTREMA else UNKNOWN
        if operator == "*" and isinstance(operands[1], Constant):
            operands.reverse()  # LLVM puts a constant last
        return Operation(operator, *operands)

    def _operand(self, load: Point, loops: list[Loop | None]) -> Expr:
        """A scalar, or an array whose dimensions go with the temporary's. Others come from an inlined intrinsic."""
        own = self._loops_of(load)
        self._has_array |= bool(own)
        if not own or own == loops:
            return self._element(load)
        return Call("transpose", (self._element(load),)) if len(own) == 2 and own[::-1] == loops else UNKNOWN

    def _element(self, load: Point) -> Expr:
        address = self._trace.value(load.instruction, 0)
        if isinstance(address, Pointer) and self._temporaries.is_temporary(address):
            return self._temporaries.holds(address.base) or UNKNOWN
        place = place_of_access(self._resolver, load)[0]
        if place is None or place.ties:
            return UNKNOWN
        if place.is_descriptor:
            return self._questions.namer(load).value_at(place, UNKNOWN)
        return self.section(place, load) or UNKNOWN

    def section(self, place: Place, point: Point) -> Expr | None:
        """All the elements that an access goes over in the loops of its statement."""
        namer = self._questions.namer(point)
        tree = namer.place(place)
        for at, step in enumerate(place.path.steps):
            if isinstance(step, Subscripts) and any(self._varies(value) for value in step.values):
                element = namer.place(place.with_path(replace(place.path, steps=place.path.steps[: at + 1])))
                if not isinstance(element, Index):
                    return None
                is_single = sum(map(self._varies, step.values)) == 1
                parts = tuple(self._subscript(namer, step, axis, is_single) for axis in range(len(step.values)))
                whole = element.array if set(parts) == {Range()} else Index(element.array, parts, None, Origin.USE)
                tree = _replaced(tree, element, whole)
                break
        return tree if start_of(tree).is_complete else None

    def _varies(self, value: Number | None) -> bool:
        return value is None or any(
            self._is_counter(each) or self._vector_subscript(each) for each in symbols_in(value)
        )

    def _vector_subscript(self, symbol: Symbol) -> Point | None:
        is_element = (
            symbol.kind is Kind.LOAD
            and symbol.address
            and any(map(self._is_counter, symbols_in(symbol.address.offset)))
        )
        return symbol.point if is_element else None

    def _subscript(self, namer: Namer, step: Subscripts, at: int, is_single: bool) -> Expr:
        value, axis = step.values[at], step.shape.axes[at]
        if value is None:
            return UNKNOWN
        if not self._varies(value):
            return namer.number(value)
        if (symbol := sole_symbol(value)) and (load := self._vector_subscript(symbol)):
            return self._element(load)
        first = self._at_start(value)
        stride = substitute(value, lambda each: each.number + 1 if self._is_counter(each) else None) - value
        if first is None or self._varies(first) or self._varies(stride) or stride == 0:
            return UNKNOWN
        count = self._count if is_single else None
        is_from_start = axis.lower is not None and unguarded(first) == unguarded(axis.lower) and stride == 1
        if is_from_start and (count is None or self._is_extent(count, axis.extent)):
            return Range()
        last = None if count is None else namer.number(first + (unguarded(count) - 1) * stride)
        return Range(namer.number(first), last or UNKNOWN, None if stride == 1 else namer.number(stride))

    def _is_extent(self, count: Number, extent: Number | None) -> bool:
        """A count that was read from a descriptor is that of a whole array, to which this one conforms."""
        load = sole_symbol(unguarded(count))
        place = self._resolver.of_load(load) if load and load.kind is Kind.LOAD else None
        return bool(place and place.is_descriptor) or (extent is not None and canonical(count) == canonical(extent))


def _operator(instruction: Instruction) -> str | None:
    opcode, predicate = instruction.opcode, instruction.flags[-1][-2:] if instruction.flags else ""
    if opcode in ("icmp", "fcmp"):
        return COMPARISONS.get(predicate)
    if opcode in ("and", "or") and instruction.type is I1:
        return SIGNS[opcode] * 2
    if instruction.call and isinstance(instruction.type, FloatType):
        name = (direct_callee(instruction) or "@").removeprefix("@llvm.").removeprefix("@").partition(".")[0]
        is_elemental = all(isinstance(type, (FloatType, IntType)) for type in instruction.types)
        return {"fabs": "abs", "powi": "pow"}.get(name, name) if is_elemental and name[:1].isalpha() else None
    return {"fneg": "negative", "select": "?"}.get(opcode) or _OPERATORS.get(
        opcode.lstrip("f") if opcode != "sdiv" else "div"
    )


def _replaced(tree: Expr, old: Expr, new: Expr) -> Expr:
    return new if tree == old else tree.changed(lambda part: _replaced(part, old, new))
