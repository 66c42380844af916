"""Reads any statement of a function's body."""

from collections.abc import Callable
from typing import TypeAlias

from irlens.ir import types
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.values import ARITY, ValueParser, result_type
from irlens.ir.types import VOID, FunctionType, Type
from irlens.ir.values import Attributes, Call, DebugRecord, Instruction, Metadatum, Node, Ref, Typed, Value
from irlens.syntax.keywords import BINARY, CASTS, OPCODES, ORDERINGS, TAIL_MARKERS
from irlens.syntax.tokens import label_name

Flags: TypeAlias = tuple[str, ...]
Statement: TypeAlias = Instruction | str  # a string is a label, or the closing `}`

# The opcode of each debug record, and how many operands come before its location.
_RECORDS = {"dbg_value": 3, "dbg_declare": 3, "dbg_declare_value": 3, "dbg_addr": 3, "dbg_assign": 6, "dbg_label": 1}
_RECORD_OPCODES = {"dbg_addr": "dbg_declare", "dbg_declare_value": "dbg_value"}
_INTRINSICS = {"@llvm." + name.replace("_", ".", 1): name for name in _RECORDS}
_STATEMENT_WORDS = OPCODES | TAIL_MARKERS | {"", "}", "uselistorder"}


class InstructionParser(ValueParser):
    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        while word := self.peek():
            if word[-1] == ":" and len(word) > 1:
                found.append(label_name(self.take()))
            elif word == "}":
                found.append(self.take())
            elif self.accept("uselistorder"):
                self.use_list_order()
            else:
                found.append(self.instruction())
                self._expect_statement()
        return found

    def _expect_statement(self) -> None:
        word = self.peek()
        if not (word in _STATEMENT_WORDS or word[-1] == ":" or self.peek(1) == "=" or word.startswith("#dbg_")):
            raise self.expected("the end of the instruction")

    def use_list_order(self) -> None:
        self.typed_value()
        self.expect(",")
        self.expect("{")
        self.listed(self.integer, "}")

    def instruction(self) -> Instruction:
        if self.peek()[:1] == "#" and self.peek()[1:] in _RECORDS:
            return self._record()
        result = None
        if self.peek()[:1] == "%":
            result = self.name("%")
            self.expect("=")
        marker = (self.take(),) if self.peek() in TAIL_MARKERS else ()
        opcode = self.peek()
        if opcode not in OPCODES or (marker and opcode != "call"):
            raise self.expected("'call'" if marker else "an instruction")
        self.at += 1
        instruction = _READERS[opcode](self, opcode, marker + self.flags(opcode))
        if result and instruction.type is VOID:
            raise ParseError(f"this {opcode} has no result, so it cannot be given a name")
        instruction.result = result
        self._attachments(instruction)
        return instruction

    def _attachments(self, instruction: Instruction) -> None:
        attachments = {}
        while self.accept(","):
            name, node = self.attachment()
            if name != "dbg":
                attachments[name] = node
            elif isinstance(node, Ref):
                instruction.dbg = node.number
        instruction.attachments = attachments or None

    def _record(self) -> Instruction:
        name = self.take()[1:]
        self.expect("(")
        arguments = self.listed(self.metadata, ")")
        if len(arguments) != _RECORDS[name] + 1:
            raise ParseError(f"#{name} takes {_RECORDS[name] + 1} operands, not {len(arguments)}")
        record = self._debug_record(name, arguments[:-1])
        record.dbg = arguments[-1].number if isinstance(arguments[-1], Ref) else None
        return record

    def _debug_record(self, name: str, arguments: list[Metadatum]) -> Instruction:
        if name == "dbg_label":
            return Instruction(name, None, VOID, (), (), debug=DebugRecord(arguments[0], ()))
        written = arguments[0].items if isinstance(arguments[0], Node) else arguments[:1]
        locations = [item for item in written if isinstance(item, Typed)]
        record = DebugRecord(arguments[1], self._expression(arguments[2]))
        if name == "dbg_assign":
            record.address = arguments[4].value if isinstance(arguments[4], Typed) else None
            record.address_expression = self._expression(arguments[5])
        operands, operand_types = tuple(item.value for item in locations), tuple(item.type for item in locations)
        return Instruction(_RECORD_OPCODES.get(name, name), None, VOID, operands, operand_types, debug=record)

    def _expression(self, written: Metadatum) -> tuple[str | int, ...]:
        node = written if isinstance(written, Node) else self.context.node(written)
        return tuple(item for item in node.items if isinstance(item, (str, int))) if node else ()

    def _debug_call(self, name: str) -> Instruction:
        def argument() -> Metadatum:
            t = self.type()
            self.attributes(until=frozenset(("null",)))
            return self.metadata() if t is types.METADATA else Typed(t, self.value(t))

        arguments = self.listed(argument, ")")
        self.attributes()
        if name == "dbg_value" and len(arguments) == 4:  # the offset that LLVM dropped in version 6
            del arguments[1]
        if len(arguments) != _RECORDS[name]:
            raise ParseError(f"this intrinsic takes {_RECORDS[name]} arguments, not {len(arguments)}")
        return self._debug_record(name, arguments)

    def _call(self, opcode: str, flags: Flags) -> Instruction:
        result_attributes = self.attributes()
        written = self.type()
        callee = self.value(types.PTR)
        self.expect("(")
        if opcode == "call" and isinstance(callee, str) and callee in _INTRINSICS:
            return self._debug_call(_INTRINSICS[callee])
        arguments = [argument for argument in self.listed(self._argument, ")") if argument]
        signature = written if isinstance(written, FunctionType) else None
        call = Call(callee, signature, tuple(a[1] for a in arguments), result_attributes, self.attributes(), ())
        if self.accept("["):
            call.bundles = tuple(self.listed(self._bundle, "]"))
        operands, operand_types = tuple(a[2] for a in arguments), tuple(a[0] for a in arguments)
        result, labels = signature.result if signature else written, self._call_labels(opcode)
        return Instruction(opcode, None, result, operands, operand_types, flags=flags, labels=labels, call=call)

    def _argument(self) -> tuple[Type, Attributes, Value] | None:
        if self.accept("..."):  # a `musttail` call passes on its own variable arguments
            return None
        t = self.type()
        return t, self.attributes(), self.value(t)

    def _bundle(self) -> tuple[str, tuple[Value, ...]]:
        tag = self.string()
        self.expect("(")
        return tag, tuple(value for _, value in self.listed(self.typed_value, ")"))

    def _call_labels(self, opcode: str) -> tuple[str, ...]:
        if opcode == "call":
            return ()
        self.expect("to")
        normal = self._label()
        if opcode == "callbr":
            return normal, *self._labels()
        self.expect("unwind")
        return normal, self._label()

    def _label(self) -> str:
        self.expect("label")
        return self.name("%")

    def _labels(self) -> list[str]:
        self.expect("[")
        return self.listed(self._label, "]")

    def _two_of_a_type(self, opcode: str, flags: Flags) -> Instruction:
        t, left = self.typed_value()
        self.expect(",")
        return Instruction(opcode, None, result_type(opcode, (t, t)), (left, self.value(t)), (t, t), flags=flags)

    def _alloca(self, opcode: str, flags: Flags) -> Instruction:
        instruction = Instruction(opcode, None, types.PTR, (), (), flags=flags, source_type=self.type())
        while self.accept_comma():
            if self.accept("align"):
                self.integer()
            elif self.peek() == "addrspace":
                instruction.type = types.pointer_type(self.address_space())
            else:
                t, count = self.typed_value()
                instruction.operands, instruction.types = (count,), (t,)
        return instruction

    def _orderings(self) -> Flags:
        """Also takes the scope before them and the alignment after."""
        if self.accept("syncscope"):
            self.parenthesised()
        start = self.at
        while self.peek() in ORDERINGS:
            self.at += 1
        orderings = tuple(self.words[start : self.at])
        if self.accept_comma():
            self.expect("align")
            self.integer()
        return orderings

    def _load(self, opcode: str, flags: Flags) -> Instruction:
        loaded = self.type()
        self.expect(",")
        t, address = self.typed_value()
        return Instruction(opcode, None, loaded, (address,), (t,), flags=flags + self._orderings())

    def _store(self, opcode: str, flags: Flags) -> Instruction:
        operand_types, operands = self._operands(2)
        return Instruction(opcode, None, VOID, operands, operand_types, flags=flags + self._orderings())

    def _fence(self, opcode: str, flags: Flags) -> Instruction:
        return Instruction(opcode, None, VOID, (), (), flags=flags + self._orderings())

    def _cmpxchg(self, opcode: str, flags: Flags) -> Instruction:
        operand_types, operands = self._operands(3)
        result = types.struct_type((operand_types[1], types.I1))
        return Instruction(opcode, None, result, operands, operand_types, flags=flags + self._orderings())

    def _atomicrmw(self, opcode: str, flags: Flags) -> Instruction:
        if self.at_type() or not self.peek().isidentifier():
            raise self.expected("an atomic operation")
        operation = self.take()
        operand_types, operands = self._operands(2)
        flags = (*flags, *self._orderings(), operation)
        return Instruction(opcode, None, operand_types[1], operands, operand_types, flags=flags)

    def _phi(self, opcode: str, flags: Flags) -> Instruction:
        t = self.type()
        values, labels = [], []
        while self.accept("["):
            values.append(self.value(t))
            self.expect(",")
            labels.append(self.name("%"))
            self.expect("]")
            if not self.accept_comma():
                break
            if self.peek() != "[":
                raise self.expected("'['")
        return Instruction(opcode, None, t, tuple(values), (t,) * len(values), flags=flags, labels=tuple(labels))

    def _ret(self, opcode: str, flags: Flags) -> Instruction:
        t = self.type()
        if t is VOID:
            return Instruction(opcode, None, VOID, (), ())
        return Instruction(opcode, None, VOID, (self.value(t),), (t,))

    def _br(self, opcode: str, flags: Flags) -> Instruction:
        if self.peek() == "label":
            return Instruction(opcode, None, VOID, (), (), labels=(self._label(),))
        t, condition = self.typed_value()
        self.expect(",")
        taken = self._label()
        self.expect(",")
        return Instruction(opcode, None, VOID, (condition,), (t,), labels=(taken, self._label()))

    def _switch(self, opcode: str, flags: Flags) -> Instruction:
        items: list[tuple[Type, Value]] = []
        labels = []
        while not (items and self.accept("]")):
            items.append(self.typed_value())
            self.expect(",")
            labels.append(self._label())
            if len(items) == 1:
                self.expect("[")
        operand_types, operands = tuple(t for t, _ in items), tuple(value for _, value in items)
        return Instruction(opcode, None, VOID, operands, operand_types, labels=tuple(labels))

    def _indirectbr(self, opcode: str, flags: Flags) -> Instruction:
        t, address = self.typed_value()
        self.expect(",")
        return Instruction(opcode, None, VOID, (address,), (t,), labels=tuple(self._labels()))

    def _unreachable(self, opcode: str, flags: Flags) -> Instruction:
        return Instruction(opcode, None, VOID, (), ())

    def _va_arg(self, opcode: str, flags: Flags) -> Instruction:
        t, arguments = self.typed_value()
        self.expect(",")
        return Instruction(opcode, None, self.type(), (arguments,), (t,))

    def _landingpad(self, opcode: str, flags: Flags) -> Instruction:
        result = self.type()
        flags = ("cleanup",) if self.accept("cleanup") else ()
        clauses = []
        while self.accept("catch") or self.accept("filter"):
            clauses.append(self.typed_value())
        return Instruction(
            opcode, None, result, tuple(v for _, v in clauses), tuple(t for t, _ in clauses), flags=flags
        )

    def _token_after(self, keyword: str) -> Value:
        self.expect(keyword)
        return self.value(types.TOKEN)

    def _unwind_labels(self) -> tuple[str, ...]:
        self.expect("unwind")
        if not self.accept("to"):
            return (self._label(),)
        self.expect("caller")
        return ()

    def _pad(self, opcode: str, flags: Flags) -> Instruction:
        items = [(types.TOKEN, self._token_after("within"))]
        self.expect("[")
        items += self.listed(self.typed_value, "]")
        return Instruction(opcode, None, types.TOKEN, tuple(v for _, v in items), tuple(t for t, _ in items))

    def _catchswitch(self, opcode: str, flags: Flags) -> Instruction:
        parent = self._token_after("within")
        labels = (*self._labels(), *self._unwind_labels())
        return Instruction(opcode, None, types.TOKEN, (parent,), (types.TOKEN,), labels=labels)

    def _catchret(self, opcode: str, flags: Flags) -> Instruction:
        pad = self._token_after("from")
        self.expect("to")
        return Instruction(opcode, None, VOID, (pad,), (types.TOKEN,), labels=(self._label(),))

    def _cleanupret(self, opcode: str, flags: Flags) -> Instruction:
        pad = self._token_after("from")
        return Instruction(opcode, None, VOID, (pad,), (types.TOKEN,), labels=self._unwind_labels())


_P = InstructionParser
_READERS: dict[str, Callable[[InstructionParser, str, Flags], Instruction]] = {
    **dict.fromkeys(ARITY, _P.operation),
    **dict.fromkeys((*BINARY, "icmp", "fcmp"), _P._two_of_a_type),
    **dict.fromkeys(CASTS, _P.cast),
    **dict.fromkeys(("call", "invoke", "callbr"), _P._call),
    **dict.fromkeys(("extractvalue", "insertvalue"), _P.aggregate_access),
    **dict.fromkeys(("catchpad", "cleanuppad"), _P._pad),
    **dict.fromkeys(("ret", "resume"), _P._ret),
    "getelementptr": _P.getelementptr,
    "alloca": _P._alloca,
    "load": _P._load,
    "store": _P._store,
    "fence": _P._fence,
    "cmpxchg": _P._cmpxchg,
    "atomicrmw": _P._atomicrmw,
    "phi": _P._phi,
    "br": _P._br,
    "switch": _P._switch,
    "indirectbr": _P._indirectbr,
    "unreachable": _P._unreachable,
    "va_arg": _P._va_arg,
    "landingpad": _P._landingpad,
    "catchswitch": _P._catchswitch,
    "catchret": _P._catchret,
    "cleanupret": _P._cleanupret,
}
