"""Each subscript of an access by itself, with its extent. Only unoptimised code still keeps them apart."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from irlens.debuginfo.types import Array, SourceType
from irlens.engine.facts.faults.paths import Paths
from irlens.engine.interpretation.descriptor_cells import EXTENT, LOWER, STRIDE
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point, Trace
from irlens.engine.unit import Unit
from irlens.engine.values.polynomial import Number, sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.descriptor import HEADER_FIELDS
from irlens.ir.flow import Loop
from irlens.ir.types import I64, ArrayType, IntType, StructType, Type
from irlens.ir.values import Instruction, Value

_LONGEST_CHAIN = 16


class Subscript(NamedTuple):
    dimension: int  # from 0, in the order of the source
    rank: int | None
    value: Number
    lower: Number
    extent: Number
    elementwise: Loop | None = None  # the loop of an array expression, if that is what runs through it
    has_own_lower: bool = True  # False for an assumed shape, whose descriptor's lower bound means nothing


class _Term(NamedTuple):
    """flang adds `(subscript - lower) * 1 * stride` for each dimension, and then multiplies `stride * extent`."""

    total: Instruction
    difference: Instruction | int  # which is folded if both are constants
    stride: Value


class Subscripts:
    def __init__(self, unit: Unit, trace: Trace, paths: Paths) -> None:
        self._unit, self._trace, self._paths = unit, trace, paths
        self._made = trace.body.definitions
        self._is_elementwise: dict[Loop, bool] = {}

    @cached_property
    def by_access(self) -> dict[Point, list[tuple[Instruction, list[Subscript]]]]:
        """For each load and store, the `getelementptr`s that index an array on the way to its address."""
        found: dict[Point, list[tuple[Instruction, list[Subscript]]]] = {}
        if self._paths.is_optimised:
            return found
        read = self._in_fortran if self._unit.is_fortran else self._in_c
        for point in self._trace.sequence:
            access = point.instruction
            if access.opcode in ("load", "store") and access.operands and self._paths.can_run(point):
                step = self._maker(access.operands[-1], "getelementptr")
                for _ in range(_LONGEST_CHAIN):
                    if step is None or step not in self._trace.points:
                        break
                    if subscripts := list(read(step)):
                        found.setdefault(point, []).append((step, subscripts))
                    step = self._maker(step.operands[0], "getelementptr")
        return found

    def _maker(self, operand: Value, opcode: str) -> Instruction | None:
        maker = self._made.get(operand) if type(operand) is str else None
        return maker if maker and maker.opcode == opcode and maker.operands else None

    def _number(self, instruction: Instruction, position: int) -> Number | None:
        return numeric(self._trace.value(instruction, position))

    def _in_c(self, step: Instruction) -> Iterator[Subscript]:
        array = step.source_type
        if not isinstance(array, ArrayType) or len(step.operands) != 3 or step.operands[1] != 0 or array.count < 2:
            return
        value = self._number(step, 2)
        if value is not None and not isinstance(value, int) and not self._may_run_on(step):
            yield Subscript(0, 1, value, 0, array.count)

    def _may_run_on(self, step: Instruction) -> bool:
        """An array at the end of a struct, or behind a pointer, may be longer than its type."""
        start, member = self._trace.value(step, 0), self._maker(step.operands[0], "getelementptr")
        if isinstance(start, Pointer) and start.base.kind in (Kind.STACK, Kind.GLOBAL):
            return False
        owner = self._unit.layout.resolve(member.source_type) if member and member.source_type else None
        if member is None or not isinstance(owner, StructType):
            return not isinstance(owner, ArrayType)
        index = member.operands[-1]  # clang may add padding after the last member
        return not isinstance(index, int) or all(isinstance(each, ArrayType) for each in owner.fields[index + 1 :])

    def _in_fortran(self, step: Instruction) -> Iterator[Subscript]:
        terms = self._terms(step.operands[1]) if len(step.operands) == 2 else []
        declared = self._declared_extents(step.operands[0]) if terms else None
        if declared and len(declared) < len(terms):
            declared = None
        for from_last, term in enumerate(terms):
            if term is None:
                continue
            if isinstance(term.difference, int):
                if described := self._in_descriptor(term):
                    yield Subscript(*described[:2], term.difference + 1, 1, described[2], None, False)
                continue
            value, lower = self._number(term.difference, 0), self._number(term.difference, 1)
            if value is None or lower is None:
                continue
            loop = self._elementwise(term.difference)
            if described := self._in_descriptor(term):
                yield Subscript(*described[:2], value, lower, described[2], loop, described[3])
                continue
            extent = self._multiplied_in(term)
            if extent is None and declared and loop is None:
                extent = declared[-1 - from_last]
            # `x(*)` has an extent of -1, and `x(1)` is how FORTRAN 66 wrote it.
            if extent is not None and (from_last or not isinstance(extent, int) or extent > 1):
                rank = len(declared or terms)
                yield Subscript(rank - 1 - from_last, rank if declared else None, value, lower, extent, loop)

    def _terms(self, index: Value) -> list[_Term | None]:
        """The last dimension comes first. None is one that was folded to a constant."""
        terms: list[_Term | None] = []
        while (total := self._maker(index, "add")) and "nsw" in total.flags and len(terms) < _LONGEST_CHAIN:
            product = self._maker(total.operands[0], "mul")
            scaled = self._maker(product.operands[0], "mul") if product else None
            difference = self._maker(scaled.operands[0], "sub") if scaled and scaled.operands[1] == 1 else None
            step = difference or (product.operands[0] if product else None)
            is_term = product is not None and (difference is not None or isinstance(step, int))
            terms.append(
                _Term(total, step, product.operands[1])
                if is_term and product and isinstance(step, (int, Instruction))
                else None
            )
            index = total.operands[1]
        return terms if isinstance(index, int) else []

    def _in_descriptor(self, term: _Term) -> tuple[int, int, Number, bool] | None:
        """The dimension, rank and extent, beside the lower bound or stride that was read from a descriptor."""
        lower = term.difference if isinstance(term.difference, int) else term.difference.operands[1]
        for operand, part in ((lower, LOWER), (term.stride, STRIDE)):
            load = self._maker(operand, "load")
            field = self._maker(load.operands[0], "getelementptr") if load else None
            match field.operands if field and isinstance(field.source_type, StructType) else ():
                case (_, 0, first, int(dimension), last) if (first, last) == (HEADER_FIELDS, part):
                    assert load and field and isinstance(field.source_type, StructType)
                    at, dimensions = self._trace.value(load, 0), field.source_type.fields[HEADER_FIELDS]
                    if isinstance(at, Pointer) and isinstance(dimensions, ArrayType) and load in self._trace.points:
                        at += (EXTENT - part) * self._unit.header.index_size
                        extent = numeric(self._paths.held(self._trace.points[load], at, load.type))
                        if extent is not None and extent != -1:
                            return dimension, dimensions.count, extent, part == LOWER
        return None

    def _multiplied_in(self, term: _Term) -> Number | None:
        point, sequence = self._trace.points.get(term.total), self._trace.sequence
        following = sequence[point.index + 1].instruction if point and point.index + 1 < len(sequence) else None
        if following is None or following.opcode != "mul" or following.operands[0] != term.stride:
            return None
        # The next dimension's own product may look the same, if its subscript is a constant.
        users = self._trace.users.get(following.result or "", ())
        is_term = any(user.opcode == "add" and user.operands[0] == following.result for user in users)
        return None if is_term else self._number(following, 1)

    def _elementwise(self, difference: Instruction) -> Loop | None:
        """Such a loop counts from 1 in a register. One that the source wrote stores its variable."""
        operand = difference.operands[0]
        shifted = self._maker(operand, "add")  # by `lower - 1`
        phi = self._maker(shifted.operands[0] if shifted else operand, "phi")
        point = self._trace.points.get(phi) if phi and phi.type is I64 else None
        loop = self._trace.body.flow.loops.get(point.block) if point else None
        if loop is None or phi is None or 1 not in phi.operands:
            return None
        value, lower = self._number(difference, 0), self._number(difference, 1)
        if value is None or lower is None or sole_symbol(value - lower + 1) is None:
            return None
        if loop not in self._is_elementwise:
            instructions = (each for block in loop.blocks for each in block.instructions)
            self._is_elementwise[loop] = not any(map(self._stores_counter, instructions))
        return loop if self._is_elementwise[loop] else None

    def _stores_counter(self, store: Instruction) -> bool:
        if store.opcode != "store" or store.types[0] is not I64:
            return False
        return self._maker(store.operands[1], "getelementptr") is None

    def _declared_extents(self, array: Value) -> list[int | None] | None:
        """Constant extents leave no trace in the arithmetic."""
        if (member := self._maker(array, "getelementptr")) and array not in self._declared:
            return self._of_component(member)
        type = self._declared.get(array) if isinstance(array, str) else None
        if type is None and not (isinstance(array, str) and array in self._declared):
            type = self._of_global(array)
        bare = type.bare if type else None
        if not isinstance(bare, Array) or bare.attribute or self._unit.info.is_old_flang:
            return None
        return [each.count if isinstance(each.count, int) else None for each in bare.subranges]

    def _of_component(self, member: Instruction) -> list[int | None] | None:
        owner = self._unit.layout.resolve(member.source_type) if member.source_type else None
        match member.operands:
            case (_, 0, int(index)) if isinstance(owner, StructType) and 0 <= index < len(owner.fields):
                extents: list[int | None] = []
                type: Type = owner.fields[index]
                while isinstance(type, ArrayType):
                    extents.insert(0, type.count)
                    type = type.element
                # An array of strings ends in their length, and so does one of `integer(1)` in its extent.
                return None if isinstance(type, IntType) and type.bits <= 16 else extents
        return None

    def _of_global(self, array: Value) -> SourceType | None:
        at = self._trace.operands.value(array, I64) if isinstance(array, (str, Instruction)) else None
        if (
            not isinstance(at, Pointer)
            or at.base.kind is not Kind.GLOBAL
            or (isinstance(array, str) and array[0] != "@")
        ):
            return None
        types = self._types_in_global(at.base.name or "").get(at.offset, ())
        return next(iter(types)) if len(types) == 1 else None

    def _types_in_global(self, name: str) -> dict[object, set[SourceType | None]]:
        """By offset. A common block may have thousands of members."""
        known = self._unit.cache("types in globals")
        types: dict[object, set[SourceType | None]] | None = known.get(name)
        if types is None:
            types = known[name] = {}
            storage = self._unit.module.global_variable(name)
            for variable, where in self._unit.info.global_variables(storage) if storage else ():
                types.setdefault(where[1] if len(where) > 1 else 0, set()).add(variable.type)
        return types

    @cached_property
    def _declared(self) -> dict[str, SourceType | None]:
        """By the IR value that the debug info declares it at; None where that has several types."""
        types: dict[str, SourceType | None] = {}
        for homes in self._trace.variables.homes.values():
            for home in homes:
                if home.variable and home.record.operands and isinstance(name := home.record.operands[0], str):
                    types[name] = (
                        home.variable.type if types.get(name, home.variable.type) is home.variable.type else None
                    )
        return types
