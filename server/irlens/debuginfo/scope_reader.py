"""Turns scope and variable nodes into objects, each once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from irlens.debuginfo import basics, nodes
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.languages import language_of_unit
from irlens.debuginfo.locations import is_system_file
from irlens.debuginfo.nodes import child, integer, text
from irlens.debuginfo.scopes import Scope, Subprogram, Variable
from irlens.debuginfo.types import Language, Record, Signature, SourceType
from irlens.ir.module import Module
from irlens.ir.types import VOID
from irlens.ir.values import Metadatum, Node

_SCOPE_KINDS = frozenset(
    (
        *("DISubprogram", "DILexicalBlock", "DILexicalBlockFile", "DINamespace", "DIModule"),
        *("DICompositeType", "DICommonBlock", "DICompileUnit", "DIFile"),
    )
)


class ScopeReader:
    def __init__(
        self,
        module: Module,
        type_of: Callable[[Metadatum, Language], SourceType | None],
        default_language: Callable[[Node], Language],
        is_old_flang: bool,
    ) -> None:
        self._module = module
        self._metadata = module.metadata
        self._type_of = type_of
        self._default_language = default_language
        self._is_old_flang = is_old_flang
        self._scopes: dict[int, Scope] = {}

    def scope(self, node: Node | None) -> Scope | None:
        """Blocks nest without limit, as in a long `else if` chain, so this does not recurse."""
        unread: dict[int, Node] = {}
        scope = None
        while node and node.kind in _SCOPE_KINDS and node.number is not None and node.number not in unread:
            if scope := self._scopes.get(node.number):
                break
            unread[node.number] = node
            node = child(self._metadata, node, "scope")
        for number, inner in reversed(unread.items()):
            scope = self._scopes[number] = self._scope(number, inner, scope)
        return scope

    def numbered(self, number: int) -> Scope | None:
        return self._scopes.get(number) or self.scope(self._metadata.node(number))

    def variable(self, node: Node) -> Variable | None:
        if node.kind not in ("DILocalVariable", "DIGlobalVariable") or node.number is None:
            return None
        around = child(self._metadata, node, "scope")
        common_block = None
        if around and around.kind == "DICommonBlock":
            common_block, around = text(around, "name"), child(self._metadata, around, "scope")
        scope = self.scope(around)
        language = scope.subprogram.language if scope and scope.subprogram else self._language(node)
        name, is_global = text(node, "name"), node.kind == "DIGlobalVariable"
        member = child(self._metadata, node, "declaration")  # a static member is qualified by its class
        return Variable(
            node.number,
            name,
            nodes.qualified_name(self._metadata, member or node) if is_global else name,
            self._type_of(node.fields.get("type"), language),
            scope,
            max(integer(node, "arg") or 0, 0) or None,
            nodes.has_flag(node, "DIFlagArtificial"),
            is_global,
            nodes.declaration_of(self._metadata, node),
            common_block,
        )

    def _scope(self, number: int, node: Node, parent: Scope | None) -> Scope:
        file, directory = nodes.file_of(self._metadata, node)
        if parent and not file:
            file, directory = parent.file, parent.directory
        scope = Scope(
            number, parent, parent.subprogram if parent else None, file, directory, is_system_file(file, directory)
        )
        if node.kind == "DISubprogram":
            scope.subprogram = self._subprogram(node, scope)
        return scope

    def _subprogram(self, node: Node, scope: Scope) -> Subprogram:
        linkage_name = text(node, "linkageName") or text(node, "name")
        name = text(node, "name") or source_name(linkage_name)
        language = self._language(node)
        around, unit = child(self._metadata, node, "scope"), child(self._metadata, node, "unit")
        owner = around if around and around.kind == "DICompositeType" else None
        return Subprogram(
            name,
            nodes.qualified_name(self._metadata, node) or name,
            linkage_name,
            language,
            scope,
            nodes.declaration_of(self._metadata, node),
            owner is not None and text(owner, "name").partition("<")[0] == name.partition("<")[0],
            nodes.has_flag(node, "DIFlagArtificial"),
            unit is not None and unit.fields.get("isOptimized") is True,  # flang flags every parallel region as such
            partial(self._signature, node, language, linkage_name),
            partial(self._owner, owner, language),
        )

    def _language(self, node: Node) -> Language:
        for scope in (node, *nodes.enclosing(self._metadata, node)):
            unit = scope if scope.kind == "DICompileUnit" else child(self._metadata, scope, "unit")
            if unit:
                return language_of_unit(unit)
        return self._default_language(node)

    def _owner(self, node: Node | None, language: Language) -> Record | None:
        owner = self._type_of(node, language)
        return owner if isinstance(owner, Record) else None

    def _signature(self, node: Node, language: Language, linkage_name: str) -> Signature | None:
        signature = self._type_of(node.fields.get("type"), language)
        if not isinstance(signature, Signature):
            return None
        if self._is_old_flang and language == "fortran" and self._lacks_result(node, linkage_name):
            return replace(signature, load_types=lambda: (basics.void(language), *signature.types))
        return signature

    def _lacks_result(self, node: Node, linkage_name: str) -> bool:
        """flang 19 lists a subroutine's parameters with no `null` before them."""
        function, signature = self._module.function(f"@{linkage_name}"), child(self._metadata, node, "type")
        listed = nodes.items(self._metadata, signature, "types") if signature else ()
        return function is not None and function.result is VOID and any(listed[:1])
