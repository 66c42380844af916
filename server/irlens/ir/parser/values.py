"""Reads operands, constant expressions, metadata and attributes."""

from typing import Protocol

from irlens.ir import types
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.numbers import LONGEST_CONVERTED, is_long_integer, parse_number
from irlens.ir.parser.types import TypeParser
from irlens.ir.types import ArrayType, PointerType, StructType, Type, VectorType
from irlens.ir.values import (
    Aggregate,
    Attributes,
    Instruction,
    Metadatum,
    Node,
    Opaque,
    Ref,
    Special,
    Splat,
    Typed,
    Value,
)
from irlens.syntax.keywords import BINARY, CASTS, CONSTANT_WORDS, FLAGS, OPCODES, PREDICATES, TAIL_MARKERS
from irlens.syntax.names import canonical_name, string_text, unescape

NO_ATTRIBUTES: Attributes = {}

_SIMPLE: dict[str, Value] = {"true": 1, "false": 0, **{special.value: special for special in Special}}
_METADATA_WORDS: dict[str, Metadatum] = {"null": None, "true": True, "false": False}
_CLOSERS = {"[": "]", "{": "}", "<": ">"}
# Operations whose operands are all typed values, and how many they take.
ARITY = {
    **dict.fromkeys(("fneg", "freeze"), 1),
    **dict.fromkeys((*BINARY, "icmp", "fcmp", "extractelement"), 2),
    **dict.fromkeys(("select", "insertelement", "shufflevector"), 3),
}
_NOT_ATTRIBUTES = OPCODES | TAIL_MARKERS | CONSTANT_WORDS | {"to", "unwind", "prefix", "prologue", "personality"}
_WITH_NUMBER = frozenset(("align", "cc", "alignstack"))
_WITH_STRING = frozenset(("section", "partition", "gc", "code_model"))


class Context(Protocol):
    """The little that reading one line needs to know of the rest of the module."""

    def resolve(self, t: Type) -> Type: ...

    def node(self, m: Metadatum) -> Node | None: ...


class _NoContext:
    def resolve(self, t: Type) -> Type:
        raise ParseError(f"{t} cannot be looked into here")

    def node(self, m: Metadatum) -> Node | None:
        raise ParseError("a metadata node cannot be looked up here")


NO_CONTEXT: Context = _NoContext()  # for text that must mean the same in every module


class ValueParser(TypeParser):
    def __init__(self, text: str, context: Context) -> None:
        super().__init__(text)
        self.context = context

    def typed_value(self) -> tuple[Type, Value]:
        t = self.type()
        return t, self.value(t)

    def value(self, t: Type) -> Value:
        word = self.words[self.at]
        if t is types.METADATA:
            return self._metadata_operand()
        if word[:1] in ("%", "@") and len(word) > 1:
            self.at += 1
            return canonical_name(word)
        if len(word) > LONGEST_CONVERTED and is_long_integer(word):
            return Opaque(self.long_number())
        if word.isascii() and word.removeprefix("-").isdigit():
            return self.number(word)
        simple = _SIMPLE[word] if word in _SIMPLE else parse_number(word, t)
        if simple is None:
            return self._compound_value(word)
        self.at += 1
        return simple

    def _compound_value(self, word: str) -> Value:
        if word in _CLOSERS:
            return self._aggregate()
        if word.startswith('c"'):
            return unescape(self.take()[2:-1])
        if word in OPCODES:
            return self._constant_expression()
        if self.accept("splat"):
            self.expect("(")
            return Splat(self._operands(1, ")")[1][0])
        return self._opaque(word)

    def _aggregate(self) -> Aggregate:
        opener = self.take()
        packed = opener == "<" and self.accept("{")
        items = self.listed(self.typed_value, "}" if packed else _CLOSERS[opener])
        if packed:
            self.expect(">")
        return Aggregate(tuple(value for _, value in items), tuple(t for t, _ in items))

    def _opaque(self, word: str) -> Opaque:
        start = self.at
        if word not in CONSTANT_WORDS:
            raise self.expected("a value")
        self.take()
        if word == "asm":
            while self.peek().isalpha():
                self.take()
            self.string()
            self.expect(",")
            self.string()
        elif word in ("blockaddress", "ptrauth"):
            self.parenthesised()
        else:
            self.name("@")
        return Opaque(_spaced(self.words[start : self.at]))

    def name(self, sigil: str) -> str:
        word = self.words[self.at]
        if word[:1] != sigil or len(word) == 1:
            raise self.expected(f"a name that starts with {sigil}")
        self.at += 1
        return canonical_name(word)

    def flags(self, opcode: str) -> tuple[str, ...]:
        start = self.at
        while self.words[self.at] in FLAGS:
            self.at += 1
        if opcode in PREDICATES:
            if self.peek() not in PREDICATES[opcode]:
                raise self.expected(f"a predicate of {opcode} ({', '.join(sorted(PREDICATES[opcode]))})")
            self.at += 1
        return tuple(self.words[start : self.at])

    def _constant_expression(self) -> Instruction:
        opcode = self.take()
        flags = self.flags(opcode)
        if self.accept("inrange"):
            self.parenthesised()
        self.expect("(")
        self.descend()
        if opcode in CASTS:
            expression = self.cast(opcode, flags)
        elif opcode == "getelementptr":
            expression = self.getelementptr(opcode, flags)
        elif opcode in ("extractvalue", "insertvalue"):
            expression = self.aggregate_access(opcode, flags)
        elif opcode in ARITY:
            expression = self.operation(opcode, flags)
        else:
            raise ParseError(f"{opcode} is not a constant expression")
        self.ascend()
        self.expect(")")
        return expression

    def _operands(self, count: int, closer: str = "") -> tuple[tuple[Type, ...], tuple[Value, ...]]:
        self.descend()
        items = [self.typed_value()]
        for _ in range(count - 1):
            self.expect(",")
            items.append(self.typed_value())
        self.ascend()
        if closer:
            self.expect(closer)
        return tuple(t for t, _ in items), tuple(value for _, value in items)

    def accept_comma(self) -> bool:
        """A comma that is followed by another operand, and not by an attachment."""
        if self.words[self.at] != "," or self.words[self.at + 1][:1] == "!":
            return False
        self.at += 1
        return True

    def operation(self, opcode: str, flags: tuple[str, ...]) -> Instruction:
        operand_types, operands = self._operands(ARITY[opcode])
        return Instruction(opcode, None, result_type(opcode, operand_types), operands, operand_types, flags=flags)

    def cast(self, opcode: str, flags: tuple[str, ...]) -> Instruction:
        t, value = self.typed_value()
        self.expect("to")
        return Instruction(opcode, None, self.type(), (value,), (t,), flags=flags)

    def getelementptr(self, opcode: str, flags: tuple[str, ...]) -> Instruction:
        source = self.type()
        self.expect(",")
        items = [self.typed_value()]
        while self.accept_comma():
            self.accept("inrange")
            items.append(self.typed_value())
        operand_types, operands = tuple(t for t, _ in items), tuple(value for _, value in items)
        return Instruction(
            opcode, None, _address_type(operand_types), operands, operand_types, flags=flags, source_type=source
        )

    def aggregate_access(self, opcode: str, flags: tuple[str, ...]) -> Instruction:
        operand_types, operands = self._operands(1 if opcode == "extractvalue" else 2)
        self.expect(",")
        indices = [self.integer()]
        while self.accept_comma():
            indices.append(self.integer())
        t = operand_types[0]
        for index in indices if opcode == "extractvalue" else ():
            t = self._element_type(t, index)
        return Instruction(opcode, None, t, operands, operand_types, flags=flags, indices=tuple(indices))

    def _element_type(self, t: Type, index: int) -> Type:
        body = self.context.resolve(t) if isinstance(t, types.NamedType) else t
        if isinstance(body, StructType) and 0 <= index < len(body.fields):
            return body.fields[index]
        if isinstance(body, ArrayType) and 0 <= index < body.count:
            return body.element
        if isinstance(body, types.NamedType):
            return types.UNKNOWN
        raise ParseError(f"{t} has no element {index}")

    def _metadata_operand(self) -> Value:
        start = self.at
        parsed = self.metadata()
        if isinstance(parsed, Typed):
            return parsed.value
        return parsed if isinstance(parsed, (Ref, Node)) else Opaque(_spaced(self.words[start : self.at]))

    def metadata(self) -> Metadatum:
        """An operand of a node or a debug record, or the value of a field."""
        word = self.words[self.at]
        if word[:1] == "!":
            return self._marked_metadata(word)
        if word in _METADATA_WORDS:
            self.at += 1
            return _METADATA_WORDS[word]
        if self.at_string():
            return self.string()
        if self.at_type():
            self.descend()
            typed = Typed(*self.typed_value())
            self.ascend()
            return typed
        return self._constant_field()

    def _marked_metadata(self, word: str) -> Metadatum:
        if word[1:].isdigit():
            return Ref(self.number(word[1:]))
        if word[1:2] == '"':
            self.at += 1
            return string_text(word[2:-1])
        return self.node()

    def _constant_field(self) -> str | int:
        parts = [self._constant_word()]
        while self.accept("|"):
            parts.append(self._constant_word())
        return parts[0] if len(parts) == 1 else " | ".join(map(str, parts))

    def _constant_word(self) -> str | int:
        word = self.words[self.at]
        if is_long_integer(word):
            return self.long_number()
        if word[:3] in ("u0x", "s0x") and isinstance(number := parse_number(word), int):
            self.at += 1
            return number
        if word.isidentifier():
            self.at += 1
            return word
        if not word.removeprefix("-").isdigit():
            raise self.expected("metadata")
        return self.integer()

    def node(self) -> Node:
        if self.accept("!"):
            self.expect("{")
            return Node("", {}, tuple(self.listed(self.metadata, "}")), None)
        if self.peek()[:1] != "!" or self.peek(1) != "(":
            raise self.expected("a metadata node")
        node = Node(self.take()[1:], {}, (), None)
        self.at += 1
        if self.peek().endswith(":") or self.peek(1) == ":":
            node.fields = dict(self.listed(self._field, ")"))
        else:
            node.items = tuple(self.listed(self.metadata, ")"))
        return node

    def _field(self) -> tuple[str, Metadatum]:
        word = self.words[self.at]
        if word[-1:] != ":":
            raise self.expected("a field's name and a colon")
        self.at += 1
        if word == "operands:" and self.accept("{"):
            return word[:-1], Node("", {}, tuple(self.listed(self.metadata, "}")), None)
        return word[:-1], self.metadata()

    def at_attachment(self) -> bool:
        word = self.words[self.at]
        return len(word) > 1 and word[0] == "!" and not word[1].isdigit() and word[1] != '"'

    def attachment(self) -> tuple[str, Metadatum]:
        if not self.at_attachment():
            raise self.expected("an attachment such as !dbg")
        name = self.take()[1:]
        if self.peek()[:1] != "!":
            raise self.expected("a metadata node")
        return name, self.metadata()

    def attributes(self, until: frozenset[str] = frozenset()) -> Attributes:
        """Any word that is no type, value or instruction is an attribute, so that those of a newer LLVM are read."""
        found: dict[str, str] = {}
        while (word := self.words[self.at]) not in until:
            if word[:1] == "#" and word[1:].isdigit():
                found[canonical_name(self.take())] = ""
            elif self.at_string():
                key = f'"{self.string()}"'
                found[key] = self.string() if self.accept("=") else ""
            elif word.isidentifier() and word not in _NOT_ATTRIBUTES and word[1:3] != "0x" and not self.at_type():
                self.at += 1
                found[word] = self._attribute_argument(word)
            else:
                break
        return found or NO_ATTRIBUTES

    def _attribute_argument(self, name: str) -> str:
        if self.peek() == "(":
            return string_text(_spaced(self.parenthesised(), tight=name in ("allocsize", "vscale_range")))
        if name in _WITH_NUMBER:
            self.accept("=")
            return str(self.integer())
        return self.string() if name in _WITH_STRING else ""


def result_type(opcode: str, operands: tuple[Type, ...]) -> Type:
    """Of an operation in `ARITY`."""
    first, last = operands[0], operands[-1]
    if opcode in PREDICATES:
        return types.vector_type(first.count, types.I1, first.scalable) if isinstance(first, VectorType) else types.I1
    if opcode not in ("extractelement", "shufflevector"):
        return last if opcode == "select" else first
    if not isinstance(first, VectorType):
        raise ParseError(f"{opcode} takes a vector, not {first}")
    if opcode == "shufflevector" and isinstance(last, VectorType):
        return types.vector_type(last.count, first.element, last.scalable)
    return first.element


def _address_type(operands: tuple[Type, ...]) -> Type:
    base = operands[0].element if isinstance(operands[0], VectorType) else operands[0]
    pointer = types.pointer_type(base.address_space) if isinstance(base, PointerType) else types.PTR
    for t in operands:
        if isinstance(t, VectorType):
            return types.vector_type(t.count, pointer, t.scalable)
    return pointer


def _spaced(words: list[str], tight: bool = False) -> str:
    """Tokens joined much as LLVM prints them."""
    parts, previous = [], "("
    for word in words:
        if not (tight or previous in "([<" or word in ",()]>*"):
            parts.append(" ")
        parts.append(word)
        previous = word
    return "".join(parts)
