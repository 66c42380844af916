"""The interface of a `define` or `declare`: the IR's parameters, with what the debug info says of each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from irlens.checks.interfaces.data import from_ir, from_source
from irlens.checks.interfaces.model import Data, Interface, Parameter
from irlens.checks.interfaces.parameters import ANY_ADDRESS, c_pointee, fortran_dummy
from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.scopes import Subprogram, Variable
from irlens.ir.function import Function
from irlens.ir.types import I64, PointerType, Type
from irlens.ir.values import Attributes

Slot = tuple[Type, Attributes]

_VARIABLE = re.compile(rb"dbg[._](?:declare|value)\([^!\n]*!(\d+)")
_REGISTER = 8  # bytes
_HALF = Parameter("value", Data("unknown", None, "part of a struct"))


def is_module_procedure(symbol: str) -> bool:
    """Whether flang mangled the name. Calls of such a procedure come from flang too, with an explicit interface."""
    return symbol.startswith("@_Q")


def is_legacy_name(symbol: str) -> bool:
    """Whether it is named as an external procedure without `bind(C)` is."""
    return symbol.endswith("_")


def plain_interface(symbol: str, slots: Sequence[Slot], result: Type, is_fortran: bool) -> Interface:
    """What the IR's types alone say. Fortran's trailing `i64`s are taken for character lengths."""
    in_memory = bool(slots) and "sret" in slots[0][1]
    parameters = [_plain(slot, is_fortran) for slot in slots[in_memory:]]
    for at in range(in_memory, len(slots) - 1):
        if not is_fortran and _may_be_half(slots[at]) and _may_be_half(slots[at + 1]):
            parameters[at - in_memory] = parameters[at + 1 - in_memory] = _HALF
    lengths = 0
    while is_fortran and 2 * (lengths + 1) <= len(parameters) and slots[-1 - lengths][0] is I64:
        lengths += 1
    name = source_name(symbol).removesuffix("_") if is_fortran else symbol[1:]
    returned = Data("record", None, "a struct") if in_memory else from_ir(result, is_fortran)
    return Interface(name, is_fortran, tuple(parameters[: len(parameters) - lengths]), lengths, returned, in_memory)


def _may_be_half(slot: Slot) -> bool:
    """Of a small struct, whose registers clang and flang give different types. clang marks each scalar `noundef`."""
    return not isinstance(slot[0], PointerType) and "noundef" not in slot[1]


def _plain(slot: Slot, is_fortran: bool) -> Parameter:
    t, attributes = slot
    if "byval" in attributes:
        return Parameter("value", Data("record", None, "a struct"))
    return ANY_ADDRESS if isinstance(t, PointerType) else Parameter("value", from_ir(t, is_fortran))


def interface_of(function: Function, info: DebugInfo) -> Interface:
    subprogram = info.subprogram(function)
    is_fortran = (subprogram.language if subprogram else info.language) == "fortran"
    slots = [(parameter.type, parameter.attributes) for parameter in function.parameters]
    plain = replace(plain_interface(function.name, slots, function.result, is_fortran), variadic=function.variadic)
    if not subprogram:
        return plain
    plain = replace(plain, name=subprogram.name or plain.name, source=subprogram.declaration)
    if not subprogram.signature or not subprogram.signature.types:
        return plain
    return _Reader(function, subprogram, info, plain).interface(subprogram.signature.types) or plain


class _Reader:
    """Lines a `DISubroutineType` up with the IR's parameters."""

    def __init__(self, function: Function, subprogram: Subprogram, info: DebugInfo, plain: Interface) -> None:
        self._function, self._subprogram, self._info, self._plain = function, subprogram, info, plain
        self._slots = function.parameters[plain.result_in_memory :]
        self._is_old_flang = plain.is_fortran and info.is_old_flang
        # Only a stale module file can spoil such a call, and opening every type that it takes would be dear.
        self._with_members = not is_module_procedure(function.name)

    def interface(self, types: tuple[source.SourceType, ...]) -> Interface | None:
        """None if the two do not line up."""
        if self._is_old_flang:  # It lists the hidden lengths too.
            types = types[: len(types) - self._plain.lengths]
        result, *entries = types or (self._info.void,)
        shift, variables = self._variables(entries)
        parameters: list[Parameter] = []
        for position, entry in enumerate(entries):
            if len(parameters) >= len(self._slots):
                return None
            parameters += self._parameters(len(parameters), entry, variables.get(position))
        rest = self._slots[len(parameters) :]
        if len(parameters) > len(self._slots) or any(not self._plain.is_fortran or s.type is not I64 for s in rest):
            return None
        returned = self._result(result, entries)
        return replace(
            self._plain, parameters=tuple(parameters), lengths=len(rest), result=returned, result_slots=shift
        )

    def _result(self, declared: source.SourceType, entries: list[source.SourceType]) -> Data:
        plain = self._plain.result
        string = entries[0].bare if entries and self._plain.hidden else None
        if isinstance(string, source.Character) and isinstance(string.length, int) and string.length:
            return replace(plain, spelling=f"character(len={string.length})", length=string.length)
        if plain.category in ("void", "address") or (plain.category == "character" and self._plain.is_fortran):
            return plain
        return from_source(declared, with_members=self._with_members)

    def _variables(self, entries: list[source.SourceType]) -> tuple[int, Mapping[int, Variable]]:
        """How many entries a hidden result takes, and the dummies by their place among the entries."""
        found: dict[int, Variable] = {}
        for number in dict.fromkeys(_VARIABLE.findall(self._function.text) if self._function.is_definition else ()):
            if len(found) == len(entries):
                break
            variable = self._info.variable(int(number))
            if variable and variable.argument and variable.scope and variable.scope.subprogram is self._subprogram:
                found[variable.argument - 1] = variable

        def fit(shift: int) -> tuple[int, bool]:
            alike = sum(at + shift < len(entries) and v.type is entries[at + shift] for at, v in found.items())
            return alike, max(found, default=0) + shift == len(entries) - 1

        shift = max((0, 1, 2), key=fit) if self._plain.is_fortran else 0
        return shift * bool(found), {at + shift: variable for at, variable in found.items()}

    def _parameters(self, at: int, entry: source.SourceType, variable: Variable | None) -> list[Parameter]:
        slot, name = self._slots[at], variable.name if variable else None
        is_address = isinstance(slot.type, PointerType) and "byval" not in slot.attributes
        if is_address and self._plain.is_fortran:
            return [replace(self._dummy(slot.name, entry, variable), name=name)]
        if is_address and isinstance(pointer := entry.bare, source.Pointer):
            return [replace(c_pointee(pointer.target), name=name)]
        data = from_source(entry, with_members=self._with_members)
        if is_address and (data.size or 0) > 2 * _REGISTER:  # a large struct, on a target that passes its address
            return [replace(ANY_ADDRESS, name=name)]
        parts = 0 if "byval" in slot.attributes else self._further_registers(at, data)
        return [Parameter("value", data, name, rank=0), *[Parameter("part")] * parts]

    def _further_registers(self, at: int, data: Data) -> int:
        first = self._info.module.layout.size(self._slots[at].type) or 0
        return int(first <= _REGISTER < (data.size or 0) <= 2 * _REGISTER)

    def _dummy(self, ir_name: str, entry: source.SourceType, variable: Variable | None) -> Parameter:
        parameter = fortran_dummy(entry, with_members=self._with_members)
        if parameter.doubtful and self._is_old_flang:  # There, even a `class(t)` array is a scalar `integer`.
            return parameter if parameter.passing == "descriptor" else ANY_ADDRESS
        if not parameter.doubtful or not variable or not variable.type or is_module_procedure(self._function.name):
            return parameter
        if parameter.passing == "descriptor":
            return replace(parameter, doubtful=not self._holds_integers(parameter.rank))
        # The variable has the true type of a character or `type(c_ptr), value` dummy.
        parameter = fortran_dummy(variable.type, with_members=self._with_members)
        data = parameter.data
        if data and data.category == "address":
            return ANY_ADDRESS
        is_sure = is_legacy_name(self._function.name) or (data and data.size == 8) or self._accesses_integer(ir_name)
        return replace(parameter, doubtful=parameter.doubtful and not is_sure)

    def _holds_integers(self, rank: int | None) -> bool:
        """`type(*)` and `class(*)` also claim to be `integer`, but their descriptors have an addendum."""
        dimensions = b"[%d x [3 x i64]]" % (rank or 15)
        return dimensions + b" }" in self._function.text and dimensions + b", ptr" not in self._function.text

    def _accesses_integer(self, ir_name: str) -> bool:
        """Nothing can be read from a `type(*)`."""
        access = rb"(?:load i32|store i32 [^,]+|getelementptr [a-z ]*(?:i32|\[4 x i8\])), ptr %s\b" % re.escape(
            ir_name.encode()
        )
        return bool(re.search(access, self._function.text))
