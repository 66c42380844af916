"""Turns type nodes into source types, for one language."""

from dataclasses import replace
from functools import partial
from typing import Literal

from irlens.debuginfo import basics, bounds, members, nodes
from irlens.debuginfo.flang_names import parse_symbol
from irlens.debuginfo.flang_types import FlangTypes
from irlens.debuginfo.library_classes import LibraryClasses
from irlens.debuginfo.made_up import TypeMaker
from irlens.debuginfo.name_index import NameIndex
from irlens.debuginfo.nodes import child, children, has_flag, size_in_bytes, text
from irlens.debuginfo.type_names import stem_of
from irlens.debuginfo.types import (
    Alias,
    Array,
    Basic,
    Enumeration,
    Language,
    Member,
    MemberPointer,
    Pointer,
    Record,
    Signature,
    SourceType,
    array_size,
)
from irlens.ir.module import Module
from irlens.ir.values import Metadatum, Node

_SIGILS: dict[str, Literal["*", "&", "&&"]] = {
    "DW_TAG_pointer_type": "*",
    "DW_TAG_reference_type": "&",
    "DW_TAG_rvalue_reference_type": "&&",
}
_QUALIFIERS = {
    "DW_TAG_const_type": "const",
    "DW_TAG_volatile_type": "volatile",
    "DW_TAG_restrict_type": "restrict",
    "DW_TAG_atomic_type": "_Atomic",
    "DW_TAG_immutable_type": "immutable",
    "DW_TAG_LLVM_ptrauth_type": "__ptrauth",
}
_TYPEDEFS = ("DW_TAG_typedef", "DW_TAG_template_alias")
_KEYWORDS: dict[str, Literal["struct", "class", "union"]] = {
    "DW_TAG_structure_type": "struct",
    "DW_TAG_class_type": "class",
    "DW_TAG_union_type": "union",
}
_ENUM, _ARRAY = "DW_TAG_enumeration_type", "DW_TAG_array_type"
_SIZED_BY_BASE = frozenset((*_QUALIFIERS, *_TYPEDEFS, _ARRAY, _ENUM))


class TypeReader:
    def __init__(self, module: Module, index: NameIndex, language: Language, is_old_flang: bool) -> None:
        self.language = language
        self.void = basics.void(language)
        self._module = module
        self._metadata = module.metadata
        self._index = index
        self._is_old_flang = is_old_flang
        self._flang = FlangTypes(module)
        maker = TypeMaker(module, language, self.void)
        self.library = LibraryClasses(maker, module.layout.pointer_size(), self._defined)
        self._unknown = Basic(language, "?", None, "other")
        self._types: dict[int | Node, SourceType | None] = {}
        self._record_nodes: dict[Record, Node] = {}
        self._stated_members: dict[Record, tuple[Member, ...]] = {}

    def read(self, node: Node) -> SourceType | None:
        key = node if node.number is None else node.number
        if key not in self._types:
            self._types[key] = self._build(node) if self._has_an_end(node) else None
        return self._types[key]

    def name_of(self, node: Node) -> str:
        """C and Fortran do not qualify a type by its scope."""
        return text(node, "name") if self.language in ("c", "fortran") else nodes.qualified_name(self._metadata, node)

    def _part(self, reference: Metadatum) -> SourceType:
        """A type inside another. `null` is `void`, and what cannot be read is `?`."""
        if reference is None:
            return self.void
        node = None if isinstance(reference, int) else self._metadata.node(reference)
        return (node and self.read(node)) or self._unknown

    def _has_an_end(self, node: Node) -> bool:
        """Typedefs, qualifiers and arrays are read down to their element at once, so they must not form a cycle."""
        for _ in range(nodes.MAX_DEPTH):
            base = child(self._metadata, node, "baseType") if text(node, "tag") in _SIZED_BY_BASE else None
            if base is None:
                return True
            node = base
        return False

    def _build(self, node: Node) -> SourceType | None:
        match node.kind:
            case "DIBasicType" | "DIFixedPointType" | "DISubrangeType":
                return self._basic(node)
            case "DIDerivedType":
                return self._derived(node)
            case "DICompositeType":
                return self._composite(node)
            case "DIStringType":
                return bounds.read_character(self._metadata, node)
            case "DISubroutineType":
                return self._signature(node)
        return None

    def _basic(self, node: Node) -> Basic:
        basic = basics.read_basic(node, self.language, self._module.layout.pointer_size())
        basic.is_doubtful = self._is_old_flang and basic.name == "integer(4)"
        return basic

    def _derived(self, node: Node) -> SourceType | None:
        tag = text(node, "tag")
        target = partial(self._part, node.fields.get("baseType"))
        if tag in _SIGILS:
            name = text(node, "name") if self.language == "rust" else ""
            size = size_in_bytes(node) or self._module.layout.pointer_size()
            return Pointer(self.language, name, size, target, _SIGILS[tag], is_this=has_flag(node, "ObjectPointer"))
        if tag in _QUALIFIERS:
            return Alias(self.language, "", target().size, target, _QUALIFIERS[tag])
        if tag in _TYPEDEFS:
            declaration = nodes.declaration_of(self._metadata, node)
            return Alias(self.language, self.name_of(node), target().size, target, None, declaration=declaration)
        if tag == "DW_TAG_ptr_to_member_type":
            owner = child(self._metadata, node, "extraData")
            record = self._part(owner) if owner and text(owner, "tag") in _KEYWORDS else self._unknown
            return MemberPointer(self.language, "", size_in_bytes(node), target, record)
        return None

    def _composite(self, node: Node) -> SourceType | None:
        tag = text(node, "tag")
        if tag == _ARRAY:
            return self._array(node)
        if tag == _ENUM:
            return self._enumeration(node)
        if tag not in _KEYWORDS:
            return None
        definition = self._definition(node) if has_flag(node, "DIFlagFwdDecl") else None
        return self.read(definition) if definition else self._record(node)

    def _definition(self, declaration: Node) -> Node | None:
        """Units that were linked together may each define the name, and then they must agree."""
        identified = self._index.identified(text(declaration, "identifier"))
        name = self.name_of(declaration)
        numbers = self._index.definitions(stem_of(name)) if identified is None else [identified]
        found = [
            node
            for node in map(self._metadata.node, numbers)
            if node
            and text(node, "tag") in _KEYWORDS
            and not has_flag(node, "DIFlagFwdDecl")
            and name
            and self.name_of(node) == name
        ]
        shapes = {(size_in_bytes(node), nodes.integer(node, "line")) for node in found}
        return found[0] if len(shapes) == 1 else None

    def _defined(self, name: str) -> SourceType | None:
        found = filter(None, map(self._metadata.node, self._index.definitions(stem_of(name))))
        return next((self.read(node) for node in found if self.name_of(node) == name), None)

    def _array(self, node: Node) -> Array:
        element = self._part(node.fields.get("baseType"))
        attribute = bounds.array_attribute(node)
        lower = 1 if self.language == "fortran" else 0
        subranges = tuple(
            bounds.read_subrange(self._metadata, subrange, lower, attribute)
            for subrange in children(self._metadata, node, "elements")
            if attribute != "assumed-rank"
        )
        size = None if attribute else size_in_bytes(node) or array_size(element, subranges)
        return Array(self.language, "", size, lambda: element, subranges, attribute, has_flag(node, "DIFlagVector"))

    def _enumeration(self, node: Node) -> Enumeration:
        enumerators: dict[int, str] = {}
        for enumerator in children(self._metadata, node, "elements"):
            if (value := nodes.integer(enumerator, "value")) is not None:
                enumerators.setdefault(value, text(enumerator, "name"))
        base = self._part(node.fields.get("baseType")).bare
        is_signed = isinstance(base, Basic) and (base.encoding == "signed" or base.name in ("char", "signed char"))
        return Enumeration(
            self.language,
            self.name_of(node),
            size_in_bytes(node) or base.size,
            enumerators,
            not is_signed and min(enumerators, default=0) >= 0,
            declaration=nodes.declaration_of(self._metadata, node),
            load_typedef_name=partial(self._typedef_name, node),
        )

    def _record(self, node: Node) -> Record:
        is_declaration = has_flag(node, "DIFlagFwdDecl")
        record: Record = Record(
            self.language,
            self.name_of(node),
            size_in_bytes(node) or (None if is_declaration else 0),
            _KEYWORDS[text(node, "tag")],
            lambda: (
                self.library.members(record.name, record.size)
                if is_declaration
                else self.library.completed(record, members.arrange_members(record, self._members))
            ),
            partial(members.read_methods, self._metadata, node, self._part),
            is_declaration,
            text(node, "identifier") or None,
            load_type_arguments=partial(self._type_arguments, node),
            declaration=nodes.declaration_of(self._metadata, node),
            load_typedef_name=partial(self._typedef_name, node),
        )
        self._record_nodes[record] = node
        if self.language == "fortran":
            self._complete_derived_type(record, node)
        elif self.language == "rust" and any(
            text(element, "tag") == "DW_TAG_variant_part" for element in children(self._metadata, node, "elements")
        ):
            record.keyword = "union"
        return record

    def _type_arguments(self, node: Node) -> tuple[SourceType, ...]:
        parameters = children(self._metadata, node, "templateParams")
        return tuple(
            self._part(each.fields.get("type")) for each in parameters if each.kind == "DITemplateTypeParameter"
        )

    def _complete_derived_type(self, record: Record, node: Node) -> None:
        record.keyword = "type"
        record.size = self._flang.padded_size(node)
        record.identifier = self._flang.identifier(record.name, record.size)
        if parsed := parse_symbol(record.identifier or ""):
            record.name = parsed.entity  # with its kind parameters

    def _members(self, record: Record) -> tuple[Member, ...]:
        if record not in self._stated_members:
            found = list(members.read_members(self._metadata, self._record_nodes[record], self._part))
            if self.language == "fortran" and found and self._is_parent(found[0], record):
                found[0] = replace(found[0], is_base=True)
            self._stated_members[record] = tuple(found)
        return self._stated_members[record]

    def _is_parent(self, first: Member, record: Record) -> bool:
        return (
            isinstance(first.type, Record)
            and first.type.name.partition("(")[0] == first.name
            and self._flang.may_have_parent(record.identifier)
        )

    def _typedef_name(self, node: Node) -> str:
        typedef = None if node.number is None else self._metadata.node(self._index.typedef_of(node.number))
        return self.name_of(typedef) if typedef else ""

    def _signature(self, node: Node) -> Signature:
        references = nodes.items(self._metadata, node, "types") or (None,)
        variadic = len(references) > 1 and references[-1] is None
        listed = references[:-1] if variadic else references
        return Signature(self.language, "", None, lambda: tuple(map(self._part, listed)), variadic)
