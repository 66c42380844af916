"""What has been parsed of a module. It lasts as long as every edit stays inside some function's body."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from irlens.ir.function import BodyCache, Function
from irlens.ir.globals import GlobalVariable
from irlens.ir.layout import DataLayout
from irlens.ir.metadata import Metadata
from irlens.ir.numbering import dump_of, source_of, written_number
from irlens.ir.parser.cursor import ParseError
from irlens.ir.parser.entities import EntityParser, value_number
from irlens.ir.types import Type
from irlens.ir.values import Attributes, Metadatum, Node
from irlens.syntax.entities import Entity, EntityKind
from irlens.syntax.index import Index

_T = TypeVar("_T")


class Contents:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.metadata = Metadata(index)
        self.bodies = BodyCache(self)
        self._functions: dict[Entity, Function] = {}
        self._globals: dict[Entity, GlobalVariable] = {}
        self._types: dict[str, Type | None] = {}
        self._groups: dict[str, Attributes] = {}

    @cached_property
    def directives(self) -> dict[str, str]:
        """`triple`, `datalayout` and `source_filename`."""
        entities = (entity for entity in self._index.named("") if entity.kind is EntityKind.OTHER)
        return dict(filter(None, (self._read(entity, EntityParser.directive) for entity in entities)))

    @cached_property
    def layout(self) -> DataLayout:
        return DataLayout(self.directives.get("datalayout", ""), self.named_type)

    def resolve(self, t: Type) -> Type:
        return self.layout.resolve(t)

    def node(self, m: Metadatum) -> Node | None:
        return self.metadata.node(m)

    def function(self, entity: Entity) -> Function:
        function = self._functions.get(entity)
        if function is None:
            function = self._functions[entity] = Function(entity, self.bodies)
        return function

    def forget_function(self, entity: Entity) -> None:
        if function := self._functions.pop(entity, None):
            self.bodies.drop(function.stamp)

    def global_variable(self, entity: Entity) -> GlobalVariable:
        variable = self._globals.get(entity)
        if variable is None:
            variable = self._globals[entity] = GlobalVariable(entity, self)
        return variable

    def named_type(self, name: str) -> Type | None:
        if name not in self._types:
            entities = [entity for entity in self._index.named(name) if entity.kind is EntityKind.TYPE]
            # The files of a split test may each mean another type by it.
            bodies = {
                self._read(it, EntityParser.type_definition) for it in entities[: None if self._index.is_split else 1]
            }
            self._types[name] = bodies.pop() if len(bodies) == 1 else None
        return self._types[name]

    def attribute_group(self, key: str) -> Attributes:
        if key not in self._groups:
            number = value_number(key) or 0
            entities = (e for e in self._index.named(f"#{written_number(number)}") if e.section.dump == dump_of(number))
            self._groups[key] = self._read(next(entities, None), EntityParser.attribute_group) or {}
        return self._groups[key]

    def _read(self, entity: Entity | None, rule: Callable[[EntityParser], _T]) -> _T | None:
        try:
            return rule(EntityParser(source_of(entity), self)) if entity else None
        except ParseError:
            return None
