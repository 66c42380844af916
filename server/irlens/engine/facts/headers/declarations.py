"""What a declaration holds its descriptor to, less what flang's debug info is known to state falsely."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from irlens.debuginfo import types as source
from irlens.debuginfo.locations import Location
from irlens.debuginfo.spelling import declare
from irlens.debuginfo.types import Array, Basic, SourceType
from irlens.engine.facts.descriptors.descriptor_search import Found
from irlens.engine.facts.naming import Namer
from irlens.engine.places import preferences
from irlens.engine.places.descriptor_fields import declared_attribute, element_of
from irlens.engine.places.places import Place, is_void
from irlens.engine.places.resolver import Resolver
from irlens.fortran import type_codes
from irlens.fortran.declared import declared_rank

_WORST_FIT = (
    preferences.BY_A_CAST + preferences.GOOD
)  # a cast to the type that a `getelementptr` names, and nothing worse


@dataclass
class Declared:
    rank: int | None
    element: SourceType | None  # None where any type may be right
    attribute: str | None
    place: Place
    make_namer: Callable[[], Namer]

    @cached_property
    def name(self) -> str:
        return self.make_namer().expression(self.place)

    @property
    def text(self) -> str:
        return declare(self.place.type, self.name)

    @property
    def source(self) -> Location | None:
        path, variable = self.place.path, self.place.variable
        where = path.enclosing[-1].record.declaration if path.member and path.enclosing else None
        return where or (variable.declaration if variable else None)

    @property
    def line(self) -> int | None:
        """Of its variable's debug info, in the IR."""
        variable = self.place.variable
        return self.make_namer().resolver.unit.module.metadata.line_of(variable.number) if variable else None


def declared_of(resolver: Resolver, found: Found, make_namer: Callable[[], Namer]) -> Declared | None:
    """Only a variable's own storage is held to its declaration, and only where that is not in doubt."""
    place, type = found.place, found.declared
    if place is None or type is None or place.ties or place.alternatives or not place.is_type_certain:
        return None
    if place.misfit >= _WORST_FIT or _has_other_declarations(resolver, found, type):
        return None
    return Declared(
        declared_rank(type), _element(found, type), declared_attribute(resolver.unit, place), place, make_namer
    )


def _has_other_declarations(resolver: Resolver, found: Found, type: SourceType) -> bool:
    """`select type`, `select rank` and inlining give one address several types at once."""
    assert found.place is not None
    address, variables = found.place.address, resolver.trace.variables
    homes = (home for home in variables.homes.get(address.base, ()) if home.value == address + -found.offset)
    others = (variable.type.bare for home in homes if (variable := home.variable) and variable.type)
    return any(not isinstance(other, source.Record) and _summary(other) != _summary(type) for other in others)


def _summary(type: SourceType) -> tuple[object, ...]:
    return declared_rank(type), type_codes.code_of(type), type.attribute if isinstance(type, Array) else None


def _element(found: Found, type: SourceType) -> SourceType | None:
    element = element_of(type).bare
    if is_void(element):
        return None
    if isinstance(element, Basic) and element.encoding == "signed" and element.size == 4:
        # `class(*)` and `type(*)` claim to be `integer`. Only they have room for an addendum.
        is_true = not element.is_doubtful and found.storage is not None and not found.storage.has_addendum
        return element if is_true else None
    return element
