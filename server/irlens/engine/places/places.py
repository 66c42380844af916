"""A place is what an address means in the source: a root, and a path of members and subscripts from it."""

from __future__ import annotations

from dataclasses import dataclass, fields
from enum import IntEnum, auto
from operator import attrgetter

from irlens.debuginfo import types as source
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Array, Basic, Character, SourceType
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.paths import Path
from irlens.engine.places.subscripts import Shape
from irlens.engine.values.polynomial import Poly
from irlens.engine.values.symbols import Pointer
from irlens.fortran.declared import has_descriptor


class Via(IntEnum):
    OBJECT = auto()  # the root is the object at `origin`
    POINTER = auto()  # the root is a pointer whose value is `origin`
    DESCRIPTOR = auto()  # the root is a descriptor whose base is `origin`


@dataclass(slots=True, eq=False)
class Root:
    """One way to see what lies at `origin`. With no name or holder, it is written as a cast of that pointer."""

    via: Via
    origin: Pointer
    type: SourceType  # of the object, the pointee or the described array
    name: str | None = None
    variable: Variable | None = None
    binding: Binding | None = None
    holder: Place | None = None  # where the pointer or descriptor is kept
    stored_at: Point | None = None  # set if it was stored in `holder`, and not loaded from it
    seen_at: Point | None = None  # set if its type comes from a use that some paths may not make
    cost: float = 0.0
    is_inferred: bool = False
    is_reference: bool = False
    is_single: bool = False  # the language does not let it be indexed
    is_receiver: bool = False  # known as a method's `this`, which may be the first member of anything
    is_lookalike: bool = False  # its type may be another instance of the right template
    shape: Shape | None = None  # of an array whose descriptor is gone

    def at_cost(self, cost: float) -> Root:
        """`dataclasses.replace` takes ten times as long."""
        copy = Root(*_root_fields(self))
        copy.cost = cost
        return copy

    @property
    def has_ir_name(self) -> bool:
        return self.name is not None and self.name[0] in "%@"

    @property
    def is_named_by_contents(self) -> bool:
        return self.name is not None and self.name[0] == "{"

    @property
    def has_source_name(self) -> bool:
        name = self.holder.root.name if self.holder and not self.holder.path.steps else self.name
        return name[0] not in "%@" if name else self.holder is not None


_root_fields = attrgetter(*(field.name for field in fields(Root)))


@dataclass(slots=True, eq=False)
class Place:
    root: Root
    path: Path
    address: Pointer
    misfit: float = 0.0
    ties: tuple[Path, ...] = ()  # all the paths that fit as well, if there are several
    alternatives: tuple[Place, ...] = ()  # after a merge, the place on each path
    is_type_certain: bool = True
    member_pointer: Poly | None = None  # `object.*member_pointer`

    @property
    def type(self) -> SourceType:
        return self.path.type

    @property
    def is_descriptor(self) -> bool:
        """Whether the address is of or inside a descriptor, rather than of the data that it describes."""
        is_data = not self.path.steps and self.root.via is not Via.OBJECT
        return not is_data and has_descriptor(self.path.type, self.path.member)

    @property
    def is_named(self) -> bool:
        """Whether more can be said of it than the name of a compiler's temporary."""
        return not self.root.has_ir_name or bool(self.path.steps) or self.is_descriptor

    @property
    def is_inferred(self) -> bool:
        return self.path.is_inferred or self.root.is_inferred or bool(self.root.holder and self.root.holder.is_inferred)

    @property
    def variable(self) -> Variable | None:
        """The variable that it all starts from."""
        return self.root.holder.variable if self.root.holder else self.root.variable

    def prefix(self, length: int) -> Place:
        """The path's first steps, for writing them: the type stays that of the whole."""
        return self.with_path(Path(self.path.steps[:length], self.type, 0))

    def with_path(self, path: Path) -> Place:
        return Place(self.root, path, self.address, self.misfit)


def is_void(type: SourceType) -> bool:
    return isinstance(type.bare, Basic) and type.bare.encoding == "void"


def root_behind(type: SourceType, origin: Pointer) -> Root | None:
    """What a pointer of this type, or the base of a descriptor of this type, lets one see."""
    type = type.bare
    if isinstance(type, source.Pointer):
        target = type.true_target or type.target
        if is_void(target) or isinstance(target.bare, source.Signature):
            return None
        if type.language == "fortran":
            return Root(Via.DESCRIPTOR, origin, target)
        return Root(Via.POINTER, origin, target, is_reference=type.sigil != "*", is_single=type.is_to_one)
    if isinstance(type, (Array, Character)) and has_descriptor(type):
        return Root(Via.DESCRIPTOR, origin, type)
    return None


def root_held_in(place: Place, origin: Pointer) -> Root | None:
    root = root_behind(place.type, origin) if place.path.rest == 0 else None
    if root:
        root.holder = place
    return root
