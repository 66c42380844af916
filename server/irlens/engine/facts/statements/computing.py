"""Spells out arithmetic for a lifted function, but never a call, a stale load or a long expression a second time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irlens.debuginfo.types import SourceType
from irlens.engine.expressions.computations import Computation
from irlens.engine.expressions.loads import word_type
from irlens.engine.expressions.scalars import INT_BITS, Scalar, type_of_integer
from irlens.engine.expressions.tree import (
    UNKNOWN,
    UNKNOWN_PART,
    Expr,
    IrName,
    Old,
    Operation,
    Sum,
)
from irlens.engine.facts.statements.markers import has_effect
from irlens.engine.places.accesses import is_bit_field, place_of_access
from irlens.engine.values.contents import Abstract
from irlens.engine.values.polynomial import Poly, sole_symbol, symbols_in
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.types import IntType, Type, VectorType
from irlens.ir.values import Instruction, Value

if TYPE_CHECKING:
    from irlens.engine.facts.statements.speaker import Speaker

LONGEST_REPEATED = 48


class LiftedComputation(Computation):
    DEFINES_IR_NAMES = True

    def __init__(self, speaker: Speaker, target: Expr | None, keeps_guards: bool) -> None:
        super().__init__(speaker, None, target, keeps_guards)
        self._speaker = speaker

    def _own_name(self, name: str) -> Expr | None:
        speaker, made = self._speaker, self.trace.body.definitions.get(name)
        point = self.trace.points.get(made) if made else None
        if (own := super()._own_name(name)) or made is None or point is None:
            return own
        spelled = self.trace.operands.result(made)[1]
        if has_effect(self.unit, made):
            return self._kept(name) or speaker.name_of(name)
        if speaker.left_behind(point.block):
            is_counter = isinstance(spelled, Poly) and any(each.kind is Kind.LOOP for each in symbols_in(spelled))
            return (
                speaker.afresh().number(spelled) if is_counter and isinstance(spelled, Poly) else speaker.name_of(name)
            )
        address = self.trace.value(made, 0) if made.opcode == "load" and sole_symbol(spelled) else None
        if (
            isinstance(address, Pointer)
            and address.base.is_temporary
            and address.offset == 0
            and self._is_unread(spelled, address)
        ):
            is_kept = speaker.point and not speaker.resolver.changes.since_access(point, speaker.point)
            return IrName(address.base.name or name) if is_kept else None
        is_count = isinstance(spelled, Poly) and any(speaker.plainer(each) is not None for each in symbols_in(spelled))
        return speaker.afresh().number(spelled) if is_count and isinstance(spelled, Poly) else None

    def leaf(self, expr: Expr, value: Value, type: Type) -> Scalar:
        """An IR name has a statement here, which gives it the type of its place or call, or else a signed one."""
        if isinstance(expr, IrName) and (read := self._type_read(value, type)):
            return super().leaf(IrName(expr.text, read), value, type)
        found = super().leaf(expr, value, type)
        is_word = isinstance(expr, IrName) and isinstance(type, IntType) and type.bits >= INT_BITS
        is_signed = is_word and self.builder.conventions.has_unsigned and not self.is_never_negative(value)
        return found._replace(as_unsigned=False) if is_signed else found

    def _type_read(self, value: Value, type: Type) -> SourceType | None:
        made = self.trace.body.definitions.get(str(value)) if isinstance(type, IntType) else None
        point = self.trace.points.get(made) if made and self.builder.conventions.has_unsigned else None
        declared, resolver, size = None, self.builder.resolver, self.unit.layout.store_size(type)
        if point and point.instruction.call and (signature := resolver.callees.signature(point)):
            declared = next(iter(signature.types), None)
        elif point and point.instruction.opcode == "load" and (place := place_of_access(resolver, point)[0]):
            if is_bit_field(place) and size:
                return word_type(self.unit.info, size)
            declared = None if place.ties or place.alternatives else place.type
        return declared if declared and type_of_integer(declared) and declared.bare.size == size else None

    def _unrecorded(self, name: str, type: Type) -> None:
        """No statement assigns such a name, so none may read it."""

    def _spelled_out(self, instruction: Instruction) -> Scalar | None:
        """A call has a statement of its own, and is not to be written a second time."""
        return None if has_effect(self.unit, instruction) else super()._spelled_out(instruction)

    def _is_unread(self, value: Abstract, temporary: Pointer) -> bool:
        """A call has left it there, so it has no name but the temporary's."""
        symbol = sole_symbol(value)
        return symbol is not None and symbol.location == temporary and symbol.type is temporary.base.type

    def _local(self, name: str, type: Type) -> Scalar:
        found = super()._local(name, type)
        is_repeated = found.expr.length > LONGEST_REPEATED and isinstance(found.expr, Operation | Sum)
        is_repeated = is_repeated and sum(not each.debug for each in self.trace.users.get(name, ())) > 1
        is_unsaid = isinstance(found.expr, Old) or found.expr == IrName(name) or found.expr is UNKNOWN
        is_unsaid = is_unsaid or bool(
            found.expr.marks & UNKNOWN_PART
            and self.builder.conventions.has_addresses
            and not isinstance(type, VectorType)
        )
        return self.leaf(self._speaker.name_of(name), name, type) if is_unsaid or is_repeated else found
