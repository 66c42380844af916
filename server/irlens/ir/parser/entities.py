"""Reads top-level entities."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count

from irlens.ir import types
from irlens.ir.parser.instructions import InstructionParser
from irlens.ir.parser.values import NO_ATTRIBUTES
from irlens.ir.types import Type
from irlens.ir.values import Attributes, Metadatum, Node, Ref, Value
from irlens.syntax.keywords import LINKAGES, OPCODES

_GLOBAL_KINDS = frozenset(("global", "constant", "alias", "ifunc"))
_DECLARED_LINKAGES = ("external", "extern_weak")
_SYMBOL_WORDS = LINKAGES | {"dso_local", "dso_preemptable", "default", "hidden", "protected", "dllimport", "dllexport"}
_SHADER_CONVENTIONS = ("ptx_", "spir_", "amdgpu_")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str  # an unnamed one has its number
    type: Type
    attributes: Attributes


@dataclass(slots=True)
class Header:
    """Filled in as it is read, so that what precedes a fault is kept."""

    result: Type = types.UNKNOWN
    parameters: list[Parameter] = field(default_factory=list)
    variadic: bool = False
    linkage: str = "external"
    calling_convention: str = "ccc"
    result_attributes: Attributes = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, Metadatum] = field(default_factory=dict)


@dataclass(slots=True)
class GlobalParts:
    """Of a variable, an alias or an ifunc. Filled in as it is read."""

    type: Type = types.UNKNOWN
    value: Value | None = None
    is_constant: bool = False
    is_thread_local: bool = False
    is_externally_initialized: bool = False
    linkage: str = "external"
    address_space: int = 0
    alignment: int | None = None
    dbg: tuple[int, ...] = ()


class EntityParser(InstructionParser):
    def header(self, header: Header) -> None:
        """Of a definition up to and with its `{`, or all of a declaration."""
        is_definition = self.take() == "define"
        self._function_attachments(header)
        self._before_result(header)
        header.result = self.type()
        self.name("@")
        self.expect("(")
        self._parameters(header)
        header.attributes.update(self.attributes())
        while self.peek() in ("prefix", "prologue", "personality"):
            self.take()
            self.typed_value()
        if is_definition:
            self._function_attachments(header)
            self.expect("{")

    def _function_attachments(self, header: Header) -> None:
        while self.at_attachment():
            name, node = self.attachment()
            header.attachments[name] = node

    def _before_result(self, header: Header) -> None:
        attributes = {}
        for word, argument in self.attributes().items():
            if word in LINKAGES:
                header.linkage = word
            elif word.endswith("cc") or word.startswith(_SHADER_CONVENTIONS) or word[2:].isdigit():
                header.calling_convention = f"{word} {argument}".rstrip()
            elif word not in _SYMBOL_WORDS:
                attributes[word] = argument
        header.result_attributes = attributes or NO_ATTRIBUTES

    def _parameters(self, header: Header) -> None:
        numbers = count()

        def parameter() -> None:
            nonlocal numbers
            if self.accept("..."):
                header.variadic = True
                return
            t, attributes = self.type(), self.attributes()
            name = self.name("%") if self.peek()[:1] == "%" else f"%{next(numbers)}"
            if (number := value_number(name)) is not None:
                numbers = count(number + 1)
            header.parameters.append(Parameter(name, t, attributes))

        self.listed(parameter, ")")

    def global_value(self, parts: GlobalParts) -> None:
        self.name("@")
        self.expect("=")
        words = self.attributes(until=_GLOBAL_KINDS)
        parts.linkage = next((word for word in words if word in LINKAGES), parts.linkage)
        parts.is_thread_local = "thread_local" in words
        parts.is_externally_initialized = "externally_initialized" in words
        space = words.get("addrspace", "")
        parts.address_space = int(space) if space.isdecimal() and len(space) < 20 else 0
        if self.peek() not in _GLOBAL_KINDS:
            raise self.expected("'global' or 'constant'")
        kind = self.take()
        parts.is_constant = kind == "constant"
        parts.type = self.type()
        if kind in ("alias", "ifunc"):
            self.expect(",")
            parts.value = self.value(types.PTR if self.peek() in OPCODES else self.type())
        elif not any(linkage in words for linkage in _DECLARED_LINKAGES):
            parts.value = self.value(parts.type)
        self._global_properties(parts)

    def _global_properties(self, parts: GlobalParts) -> None:
        while self.accept(","):
            if self.at_attachment():
                name, node = self.attachment()
                if name == "dbg" and isinstance(node, Ref):
                    parts.dbg += (node.number,)
            elif self.accept("align"):
                parts.alignment = self.integer()
            elif not self.attributes():
                raise self.expected("a property such as 'align'")
        if self.at_string() or self.peek()[:1] == "#":
            self.attributes()

    def type_definition(self) -> Type | None:
        """None if it is opaque."""
        self._skip_name()
        self.expect("type")
        return None if self.accept("opaque") else self.type()

    def comdat(self) -> None:
        self._skip_name()
        self.expect("comdat")
        if not self.peek().isalpha():
            raise self.expected("a selection kind such as 'any'")
        self.take()

    def attribute_group(self) -> Attributes:
        self.expect("attributes")
        self._skip_name()
        self.expect("{")
        attributes = self.attributes()
        self.expect("}")
        return attributes

    def metadata_definition(self) -> Node:
        self._skip_name()
        self.accept("distinct")
        return self.node()

    def directive(self) -> tuple[str, str]:
        """Its keyword and its string: `("triple", "x86_64-linux-gnu")`."""
        word = self.take()
        if word == "module":
            self.expect("asm")
            if self.peek() == "(":  # the target's CPU and features
                self.parenthesised()
            lines = [self.string()]
            while self.at_string():
                lines.append(self.string())
            return "asm", "\n".join(lines)
        if word in ("target", "source_filename"):
            if word == "target" and self.peek() not in ("triple", "datalayout"):
                raise self.expected("'triple' or 'datalayout'")
            word = self.take() if word == "target" else word
            self.expect("=")
            return word, self.string()
        while self.peek():  # use-list orders and summaries say nothing about the program
            self.take()
        return word, ""

    def _skip_name(self) -> None:
        self.take()
        self.expect("=")


def value_number(name: str) -> int | None:
    """12 for `%12`."""
    return int(name[1:]) if name[1:].isdigit() and len(name) < 20 else None
