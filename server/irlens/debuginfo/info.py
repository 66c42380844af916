"""The way into a module's debug info."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from irlens.debuginfo import languages, nodes
from irlens.debuginfo.ir_matching import RecordFinder
from irlens.debuginfo.locations import Location
from irlens.debuginfo.made_up import TypeMaker
from irlens.debuginfo.name_index import NameIndex
from irlens.debuginfo.scope_reader import ScopeReader
from irlens.debuginfo.scopes import Position, Scope, Subprogram, Variable
from irlens.debuginfo.type_reader import TypeReader
from irlens.debuginfo.types import (
    Array,
    Attribute,
    Basic,
    Encoding,
    Language,
    Member,
    Pointer,
    Record,
    SourceType,
    Subrange,
)
from irlens.ir.module import Function, GlobalVariable, Module
from irlens.ir.types import Type
from irlens.ir.values import Metadatum, Node, Ref

_MAX_INLINING = 200  # deeper than any inliner goes, and a `Location` is hashed by recursion
_COMPILER_TABLES = (".", "_vtable$")  # flang 19's type-info tables and clang's vtables, both with false types


class DebugInfo:
    """Reads a node when first asked, and keeps the answer. It holds until the module's `generation` changes."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._metadata = module.metadata
        self._index = NameIndex(module)
        self._finder = RecordFinder(module, self._index, self.type)
        self._readers: dict[Language, TypeReader] = {}
        self._variables: dict[int, Variable | None] = {}
        self._positions: dict[int, Position | None] = {}
        self._for_ir_type: dict[Type, SourceType | None] = {}
        self._from_ir_type: dict[Type, SourceType] = {}

    @cached_property
    def present(self) -> bool:
        """Whether it describes types and variables. Line tables alone do not."""
        return any(map(nodes.describes_types, self._units))

    @property
    def emission_kind(self) -> str | None:
        """That of the first unit, such as `FullDebug` or `LineTablesOnly`."""
        return str(self._units[0].fields.get("emissionKind", "FullDebug")) if self._units else None

    @cached_property
    def language(self) -> Language:
        """That of the first unit, if several were linked together."""
        return languages.language_of_unit(self._units[0]) if self._units else languages.guess_language(self.module)

    @cached_property
    def is_old_flang(self) -> bool:
        """flang 19 describes no derived types, and gives every array without a descriptor a lower bound of 1."""
        return any(map(languages.is_old_flang, self._units))

    @property
    def void(self) -> Basic:
        return self._reader(self.language).void

    def type(self, reference: Metadatum, language: Language | None = None) -> SourceType | None:
        node = self._metadata.node(reference)
        return self._reader(language or self._language_of(node)).read(node) if node else None

    def named_types(self) -> Iterator[tuple[int, SourceType]]:
        """Every struct, class, union, enum and typedef that the metadata defines, with its node's number."""
        return ((number, found) for number in self._index.named_types() if (found := self.type(number)))

    def variable(self, reference: Metadatum) -> Variable | None:
        number = reference.number if isinstance(reference, (Ref, Node)) else reference
        if type(number) is not int:
            return None
        if number not in self._variables:
            node = self._metadata.node(number)
            self._variables[number] = self._scopes.variable(node) if node else None
        return self._variables[number]

    def global_variables(self, global_: GlobalVariable) -> list[tuple[Variable, tuple[str | int, ...]]]:
        """The variables in a global, each with the expression that locates it. A common block has several."""
        found = []
        for node in filter(None, map(self._metadata.node, global_.dbg)):
            variable = self.variable(node.fields.get("var", node))
            if variable and not variable.name.startswith(_COMPILER_TABLES):
                found.append((variable, nodes.expression_of(nodes.child(self._metadata, node, "expr"))))
        return found

    def scope(self, reference: Metadatum) -> Scope | None:
        return self._scopes.scope(self._metadata.node(reference))

    def subprogram(self, function: Function) -> Subprogram | None:
        """None also with clang's line tables alone, which give a name without its class, and no parameters."""
        is_described = self.present or self.language == "fortran"
        scope = self._scopes.numbered(function.dbg) if is_described and function.dbg is not None else None
        return scope.subprogram if scope else None

    def position(self, dbg: int | None) -> Position | None:
        if dbg is None:
            return None
        if dbg not in self._positions:
            self._positions[dbg] = self._read_position(dbg)
        return self._positions[dbg]

    def location(self, dbg: int | None) -> Location | None:
        """With the calls that it was inlined through."""
        chain: dict[int, Position] = {}
        while dbg is not None and dbg not in chain and len(chain) < _MAX_INLINING and (found := self.position(dbg)):
            chain[dbg], dbg = found, found.inlined_at
        location = None
        for position in reversed(chain.values()):
            scope = position.scope
            function = scope.subprogram.name if scope.subprogram else None
            location = Location(scope.file, scope.directory, position.line, position.column, function, location)
        return location

    def record_named(self, identifier_or_name: str) -> Record | None:
        """By `_ZTS4Cell`, `_QMgeoTcell`, `geo::Circle`, or the typedef of an untagged struct. None if ambiguous."""
        found = self.records_named(identifier_or_name)
        return found[0] if len(found) == 1 else None

    def records_named(self, identifier_or_name: str) -> tuple[Record, ...]:
        return self._finder.named(identifier_or_name) if self.present else ()

    def records_starting_with(self, first: Record) -> tuple[Record, ...]:
        """Those that have it as their first member or base."""
        return self._finder.starting_with(first)

    def records_for_ir_type(self, ir_type: Type) -> tuple[Record, ...]:
        """All whose name and layout fit. An IR name has no template arguments, so there may be several."""
        return self._finder.fitting(ir_type) if self.present else ()

    def for_ir_type(self, ir_type: Type) -> SourceType | None:
        """None for a struct that no one record fits. The IR has no signs, so an integer is taken to be signed."""
        if ir_type not in self._for_ir_type:
            records = self.records_for_ir_type(ir_type)
            found = records[0] if len(records) == 1 else self._maker.without_records(ir_type, self.for_ir_type)
            self._for_ir_type[ir_type] = found
        return self._for_ir_type[ir_type]

    def from_ir_type(self, ir_type: Type) -> SourceType:
        """As `for_ir_type`, but a struct that has no record gets one, with members `field0`, `field1` and so on."""
        if ir_type not in self._from_ir_type:
            self._from_ir_type[ir_type] = (
                self.for_ir_type(ir_type)
                or self._maker.without_records(ir_type, self.from_ir_type)
                or self._maker.record(ir_type, self.from_ir_type)
            )
        return self._from_ir_type[ir_type]

    def true_member(self, member: Member, around: tuple[Record, ...]) -> Member:
        """Of a library's record, the last of those around it: with the type of what really lies in it or behind it."""
        return self._reader(around[-1].language).library.true_member(member, around)

    def pointer_to(self, target: SourceType) -> Pointer:
        return self._maker.pointer_to(target)

    def array_of(self, element: SourceType, subranges: Iterable[Subrange], attribute: Attribute | None = None) -> Array:
        return self._maker.array_of(element, tuple(subranges), attribute)

    def basic(self, encoding: Encoding, size: int) -> Basic:
        """The size is in bytes."""
        return self._maker.basic(encoding, size)

    @cached_property
    def _units(self) -> list[Node]:
        return [unit for unit in map(self._metadata.node, self._metadata.named("llvm.dbg.cu")) if unit]

    @cached_property
    def _languages(self) -> frozenset[Language]:
        return frozenset(map(languages.language_of_unit, self._units))

    @cached_property
    def _scopes(self) -> ScopeReader:
        return ScopeReader(self.module, self.type, self._language_of, self.is_old_flang)

    @cached_property
    def _maker(self) -> TypeMaker:
        return TypeMaker(self.module, self.language, self.void)

    def _reader(self, language: Language) -> TypeReader:
        if language not in self._readers:
            self._readers[language] = TypeReader(self.module, self._index, language, self.is_old_flang)
        return self._readers[language]

    def _language_of(self, node: Node) -> Language:
        """A type does not name its unit, so where units differ its file has to tell."""
        if len(self._languages) < 2:
            return self.language
        stated = languages.language_of_file(nodes.file_of(self._metadata, node)[0])
        by_header: tuple[Language, ...] = ("c++", "c") if "identifier" in node.fields else ("c", "c++")
        return next(found for found in (stated, *by_header, self.language) if found and found in self._languages)

    def _read_position(self, number: int) -> Position | None:
        if plain := self._metadata.location(number):
            line, column, within, inlined_at = plain
            scope = self._scopes.numbered(within)
            return Position(line, column, scope, inlined_at) if scope else None
        node = self._metadata.node(number)
        scope = self.scope(node.fields.get("scope")) if node and node.kind == "DILocation" else None
        if node is None or scope is None:
            return None
        call = node.fields.get("inlinedAt")
        inlined_at = call.number if isinstance(call, Ref) else None
        return Position(nodes.integer(node, "line") or 0, nodes.integer(node, "column") or 0, scope, inlined_at)
