"""Source variables as debug records state them: where each one lives, or which value it holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.scopes import Variable
from irlens.engine.values.arithmetic import truncated
from irlens.engine.values.contents import Abstract
from irlens.engine.values.persistent import PersistentMap
from irlens.engine.values.points import Binding as Binding
from irlens.engine.values.polynomial import Number, Poly, linear
from irlens.engine.values.symbols import NOWHERE, Pointer, Symbol, as_integer, as_pointer
from irlens.ir.values import Instruction, Ref

Expression = tuple[str | int, ...]
Operate = Callable[[str, Abstract, Abstract], Abstract]
_Fragment = tuple[int, int | None]  # an offset and a size
_Subject = tuple[int | None, _Fragment, dict[_Fragment, int]]  # a frame, a fragment, and the keys of all fragments

_WHOLE = (0, None)
_TRUTH_AS_BYTE = (
    *("DW_OP_LLVM_convert", 1, "DW_ATE_unsigned"),
    *("DW_OP_LLVM_convert", 8, "DW_ATE_unsigned", "DW_OP_stack_value"),
)
_OPERATORS = {
    "DW_OP_plus": "add",
    "DW_OP_minus": "sub",
    "DW_OP_mul": "mul",
    "DW_OP_div": "sdiv",
    "DW_OP_mod": "srem",
    "DW_OP_shl": "shl",
    "DW_OP_shr": "lshr",
    "DW_OP_shra": "ashr",
    "DW_OP_and": "and",
    "DW_OP_or": "or",
    "DW_OP_xor": "xor",
}


class Variables:
    def __init__(self, info: DebugInfo) -> None:
        self._info = info
        self._keys: dict[tuple[object, int | None], dict[_Fragment, int]] = defaultdict(dict)
        self._subjects: dict[Instruction, _Subject] = {}  # A record is asked about in each loop around it.
        self._count = 0
        self.homes: dict[Symbol, list[Binding]] = defaultdict(list)
        self.holders: dict[Symbol, list[Binding]] = defaultdict(list)  # by a pointer's base or a number's one symbol
        self.of_polynomial: dict[Poly, list[Binding]] = defaultdict(list)
        self.by_number: dict[int, list[Binding]] = defaultdict(list)  # of the variable's node
        self.bounds: dict[str, list[Binding]] = defaultdict(list)  # flang's own variables, whose names are unique
        self.inherited: dict[str, Number] = {}  # the values of those that a parallel region has from its fork
        self.by_operand: dict[str, list[Binding]] = defaultdict(list)  # those that hold just this IR value
        self._widened: dict[str, list[tuple[Binding, bool]]] = defaultdict(list)
        self._records: dict[int, set[Instruction]] = defaultdict(set)  # by key

    def frame(self, record: Instruction) -> int | None:
        """The call that the record was inlined at."""
        position = self._info.position(record.dbg)
        return position.inlined_at if position else None

    def keys_changed_by(self, record: Instruction) -> list[int]:
        """The record's own key, then those of the fragments that it overlaps."""
        _, own, fragments = self._subjects.get(record) or self._subject_of(record)
        return [fragments[own]] if len(fragments) == 1 else [fragments[own], *_overlapping(own, fragments)]

    def _subject_of(self, record: Instruction) -> _Subject:
        assert record.debug is not None
        frame, variable, expression = self.frame(record), record.debug.variable, record.debug.expression
        fragments = self._keys[variable.number if type(variable) is Ref else variable, frame]
        own = _fragment(expression) if expression else _WHOLE
        if own not in fragments:
            fragments[own] = self._count
            self._count += 1
        subject = self._subjects[record] = frame, own, fragments
        return subject

    def bind(
        self,
        record: Instruction,
        locations: Sequence[Abstract],
        index: int,
        operate: Operate,
        now: PersistentMap[Binding],
    ) -> PersistentMap[Binding]:
        assert record.debug is not None
        frame, own, fragments = self._subjects.get(record) or self._subject_of(record)
        key = fragments[own]
        for other in _overlapping(own, fragments) if len(fragments) > 1 else ():
            now = now.set(other, None)
        expression = record.debug.expression
        is_plain = locations and (not expression or expression == _TRUTH_AS_BYTE)
        value, dereferenced = (locations[0], False) if is_plain else _evaluate(expression, locations, operate)
        self._records[key].add(record)
        if value is None or not locations:
            if expression and (is_signed := _extension(expression)) is not None and record.operands:
                widened = Binding(key, record, self._info.variable(record.debug.variable), frame, None, 0, None, index)
                self._widened[str(record.operands[0])].append((widened, is_signed))
            return now.set(key, None)
        variable = self._info.variable(record.debug.variable)
        binding = Binding(key, record, variable, frame, value, own[0], own[1], index)
        if record.opcode == "dbg_declare" or dereferenced:
            binding.is_home, binding.is_indirect = True, dereferenced and record.opcode == "dbg_declare"
        self._list(binding)
        if record.opcode == "dbg_declare" and isinstance(value, Pointer) and value.base.is_temporary:
            value.base.is_temporary = not is_nameable(variable)  # it was reached through a load or phi
        if not binding.is_home and value is locations[0] and isinstance(name := record.operands[0], str):
            self.by_operand[name].append(binding)
        return now.set(key, binding)

    def restored(self, record: Instruction, value: Abstract, index: int) -> Binding | None:
        """What a record of a whole variable would say, had it kept its value."""
        if record.debug is None or record.debug.expression:
            return None
        variable = self._info.variable(record.debug.variable)
        return Binding(self.keys_changed_by(record)[0], record, variable, self.frame(record), value, 0, None, index)

    def widened(self, operand: str) -> list[tuple[Binding, bool]]:
        """The variables that are set once, to this byte or short, and whether its sign is extended.

        A polynomial has no width, so they have no value, and are among no point's bindings.
        """
        return [each for each in self._widened.get(operand, ()) if len(self._records[each[0].key]) == 1]

    def add(self, binding: Binding, operand: str | None) -> None:
        """One that no record states."""
        self._list(binding)
        if operand:
            self.by_operand[operand].append(binding)

    def assign_home(self, record: Instruction, address: Abstract, index: int, operate: Operate) -> None:
        """A `dbg_assign` also says where the assigned part of its variable lives."""
        assert record.debug is not None
        address, _ = _evaluate(record.debug.address_expression, [address], operate)
        if isinstance(address, Pointer):
            start = address + -_fragment(record.debug.expression)[0]
            known = self.homes.get(address.base, ())
            if not any(old.record.debug and old.record.debug.variable == record.debug.variable for old in known):
                variable = self._info.variable(record.debug.variable)
                self._list(Binding(-1, record, variable, self.frame(record), start, 0, None, index, is_home=True))

    def _list(self, binding: Binding) -> None:
        value = binding.value
        if binding.record.debug and isinstance(variable := binding.record.debug.variable, Ref):
            self.by_number[variable.number].append(binding)
        if binding.variable and binding.variable.name.startswith("._Q"):
            self.bounds[binding.variable.name].append(binding)
        if isinstance(value, Pointer):
            if value.base is not NOWHERE:
                (self.homes if binding.is_home else self.holders)[value.base].append(binding)
        elif found := linear(value):
            self.holders[found[0]].append(binding)
        elif isinstance(value, Poly):
            self.of_polynomial[value].append(binding)


def names_variable(info: DebugInfo, record: Instruction) -> bool:
    return is_nameable(info.variable(record.debug.variable) if record.debug else None)


def is_nameable(variable: Variable | None) -> bool:
    """Compilers make up variables for the bounds of arrays."""
    return bool(variable and variable.name and not variable.name.startswith(("__vla_expr", ".")))


def join_bindings(bindings: list[Binding]) -> Binding | None:
    first = bindings[0]
    return first if all(other.value == first.value for other in bindings) else None


def _overlapping(own: _Fragment, fragments: dict[_Fragment, int]) -> list[int]:
    start, size = own
    return [
        key
        for (at, length), key in fragments.items()
        if (at, length) != own and (size is None or length is None or (at < start + size and start < at + length))
    ]


def _fragment(expression: Expression) -> _Fragment:
    if len(expression) >= 3 and expression[-3] == "DW_OP_LLVM_fragment":
        start, size = expression[-2:]
        if isinstance(start, int) and isinstance(size, int):
            return start // 8, size // 8
    return _WHOLE


def _extension(expression: Expression) -> bool | None:
    """Whether it extends the sign, if all that it does is widen a byte or a short."""
    match expression:
        case (
            "DW_OP_LLVM_convert",
            8 | 16 as before,
            encoding,
            "DW_OP_LLVM_convert",
            int(after),
            same,
            "DW_OP_stack_value",
        ):
            return encoding == "DW_ATE_signed" if same == encoding and after > int(before) else None
    return None


def _evaluate(expression: Expression, locations: Sequence[Abstract], operate: Operate) -> tuple[Abstract, bool]:
    """The value, and whether the expression ends by reading memory there. None if it cannot be followed."""
    if not expression:
        return locations[0] if locations else None, False
    if "DW_OP_xderef" in expression and (at := expression.index("DW_OP_xderef")) >= 3:
        expression = expression[: at - 3] + expression[at + 1 :]  # GPU targets mark the address space so
    stack = [] if "DW_OP_LLVM_arg" in expression else list(locations[:1])
    words = iter(expression)
    dereferenced = False
    for word in words:
        if word in ("DW_OP_LLVM_fragment", "DW_OP_stack_value"):
            break
        if dereferenced:
            return None, False
        if word in ("DW_OP_constu", "DW_OP_consts", "DW_OP_LLVM_arg", "DW_OP_plus_uconst"):
            argument = next(words, None)
            if not isinstance(argument, int):
                return None, False
            if word == "DW_OP_LLVM_arg":
                stack.append(locations[argument] if 0 <= argument < len(locations) else None)
                continue
            stack.append(argument - (1 << 64) if argument >= 1 << 63 else argument)
            if word != "DW_OP_plus_uconst":
                continue
            word = "DW_OP_plus"
        if word == "DW_OP_deref":
            dereferenced = True
        elif word == "DW_OP_LLVM_convert":
            bits, _ = next(words, None), next(words, None)
            if not isinstance(bits, int) or bits < 32:
                return None, False
            if bits == 32 and stack and isinstance(top := stack[-1], Poly) and top.constant >> 31 > 0:
                stack[-1] = truncated(top, bits)
        elif word in _OPERATORS and len(stack) >= 2:
            right, left = stack.pop(), stack.pop()
            stack.append(_apply(_OPERATORS[word], left, right, operate))
        else:
            return None, False
    return stack[-1] if stack else None, dereferenced


def _apply(opcode: str, left: Abstract, right: Abstract, operate: Operate) -> Abstract:
    if left is None or right is None:
        return None
    result = operate(opcode, *(as_integer(side) if isinstance(side, Pointer) else side for side in (left, right)))
    stays_pointer = opcode in ("add", "sub") and isinstance(left, Pointer) != isinstance(right, Pointer)
    return as_pointer(result) if stays_pointer and isinstance(result, (int, Poly)) else result
