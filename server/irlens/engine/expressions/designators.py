"""A place as a tree: its root, and then each member and subscript."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from irlens.debuginfo.types import Array, Member, Record, SourceType
from irlens.engine.expressions.constructed import constructed
from irlens.engine.expressions.literals import string_at
from irlens.engine.expressions.tree import (
    LIBRARY,
    Cast,
    Constant,
    Expr,
    Field,
    Index,
    IrName,
    Name,
    Operation,
    Origin,
    Range,
    address_of,
    dereferenced,
    is_nameless,
)
from irlens.engine.places import fit, preferences
from irlens.engine.places.descriptor_fields import inquiry
from irlens.engine.places.evidence import Evidence, access_of
from irlens.engine.places.paths import Subscripts, Substring
from irlens.engine.places.places import Place, Root, Via
from irlens.engine.values import symbols
from irlens.ir.types import PTR

if TYPE_CHECKING:
    from irlens.engine.expressions.builder import Builder

_COST = attrgetter("cost")


def place(builder: Builder, subject: Place, lanes: int = 1) -> Expr:
    root = subject.root
    is_visible = _is_visible(builder, root)
    is_wanting = not is_visible or (builder.user_only and not root.name and not root.holder)
    if is_wanting and (other := _from_visible_root(builder, subject)):
        subject, root, is_visible = other, other.root, True
    steps = subject.path.steps
    origin = Origin.USE if subject.path.is_inferred or root.is_inferred or root.seen_at else Origin.DEBUG_INFO
    is_behind_pointer = bool(steps) and isinstance(steps[0], Subscripts) and steps[0].is_pointer
    expr = _pointer(builder, root, is_visible) if is_behind_pointer else _object(builder, root, is_visible)
    type, last = root.type, len(steps) - 1
    through: tuple[Member, ...] = ()
    for position, step in enumerate(steps):
        if isinstance(step, Subscripts):
            if step.is_pointer and step.steps == (0,) and (lanes <= 1 or position < last):  # `p->`, as most start
                expr = dereferenced(expr, type)
            else:
                expr, type = _element(
                    builder, expr, type, step, lanes if position == last else 1, origin, subject.address
                )
        elif isinstance(step, Substring):
            end = builder.number(step.start + lanes) if lanes else None
            expr = Index(expr, (Range(builder.number(step.start + 1), end),), None, origin)
        elif position < last and (step.is_base or not step.name):
            through += (step,)
        elif (step.is_base or not step.name) and any(each.bit_offset or each.is_virtual for each in (*through, step)):
            expr = _unnamed_part(builder, expr, type, (*through, step), origin)
        else:
            record = type.bare
            expr = Field(expr, step, record if isinstance(record, Record) else None, through, origin)
            type, through = step.type, ()
    if subject.member_pointer is not None:
        return Operation(".*", expr, builder.number(subject.member_pointer), type=subject.type)
    return expr


def _unnamed_part(builder: Builder, owner: Expr, type: SourceType, path: tuple[Member, ...], origin: Origin) -> Expr:
    """A base or an anonymous member that lies further in is not its owner: it has another address."""
    while not path[-1].name and isinstance(inner := path[-1].type.bare, Record) and inner.members:
        path += (inner.members[0],)
    if path[-1].is_base and builder.conventions.has_addresses:
        base = path[-1].type
        return dereferenced(Cast(address_of(owner), builder.resolver.unit.info.pointer_to(base), origin), base)
    return Field(owner, path[-1], type.bare if isinstance(type.bare, Record) else None, path[:-1], origin)


def _element(
    builder: Builder,
    array: Expr,
    type: SourceType,
    step: Subscripts,
    lanes: int,
    origin: Origin,
    address: symbols.Pointer,
) -> tuple[Expr, SourceType]:
    """For a step that indexes a pointer, `array` is the pointer and `type` what it points to."""
    values = step.values
    for at, (distance, axis) in enumerate(zip(step.steps, step.shape.axes, strict=True)):
        if distance is not None and axis.lower is None and type.language == "fortran":  # it left no trace
            values[at] = builder.named(Operation("lbound", array, Constant(at + 1))) + distance
    if step.is_pointer and values[-1] == 0 and (lanes <= 1 or len(values) > 1):
        array, values = dereferenced(array, type), values[:-1]
    is_array = isinstance(type.bare, Array) and len(step.steps) > step.is_pointer
    element = type.bare.target if is_array and isinstance(type.bare, Array) else type
    subscripts = [builder.subscript(value, address) for value in values[step.skipped :]]
    if not subscripts:
        return array, type
    if lanes > 1 and not step.skipped and (fastest := values[0]) is not None:
        subscripts[0] = Range(subscripts[0], builder.subscript(fastest + (lanes - 1), address))
    return Index(array, tuple(subscripts), None if step.skipped else element, origin), element


def sole_name(builder: Builder, subject: Place) -> Expr | None:
    """None unless it has a name, and only one. Arms of a union that hold a like-named member have one value."""
    if (subject.ties and not are_one_value(subject)) or not subject.is_named:
        return None
    name = place(builder, subject)
    if not subject.alternatives:
        return name
    others = (builder.nested(place, each) for each in subject.alternatives)
    shown = builder.as_shown(name)  # two private members may be shown alike
    is_one = all(
        each == name or (each and builder.as_shown(each) == shown and not shown.marks & LIBRARY) for each in others
    )
    return name if is_one else None


def are_one_value(subject: Place) -> bool:
    own = subject.path.member
    return (
        own is not None
        and not own.is_bit_field
        and all(
            each.member
            and each.member.name == own.name
            and fit.same_type(each.type, own.type)
            and each.rest == 0
            and any(outer.record.keyword == "union" for outer in each.enclosing)
            for each in subject.ties
        )
    )


def value_at(builder: Builder, subject: Place, fallback: Expr) -> Expr:
    name = place(builder, subject)
    if subject.is_descriptor and subject.path.rest != 0:
        return inquiry_of(builder, subject, name) or fallback
    return name


def inquiry_of(builder: Builder, field: Place, array: Expr) -> Expr | None:
    """How Fortran asks for a field of an array's descriptor."""
    asked = inquiry(builder.resolver.unit, field)
    if asked is None:
        return None
    dimension = () if asked.dimension is None else (Constant(asked.dimension),)
    return Operation(asked.function, array, *dimension)


def _from_visible_root(builder: Builder, subject: Place) -> Place | None:
    """The same object, from a root that is in scope here."""
    resolver, roots, own = builder.resolver, builder.near(subject.address.base), subject.root
    if not roots:
        return None
    nearest = min(roots, key=_COST) if roots[1:] else roots[0]
    is_alike = nearest.via is own.via is Via.POINTER and nearest.origin == own.origin
    if is_alike and nearest.type.bare is own.type.bare and _is_visible(builder, nearest):
        return Place(nearest, subject.path, subject.address, subject.misfit, member_pointer=subject.member_pointer)
    is_pointer = fit.is_leaf(subject.type) and subject.type.bare.size == resolver.unit.layout.pointer_size()
    evidence = Evidence(used_as=subject.type.bare)
    for each in (evidence, Evidence(access=access_of(resolver.unit, PTR)))[: 1 + is_pointer]:
        found = resolver.best(roots, subject.address, each, builder.point)
        if found and found.path.cost >= preferences.PAST_THE_POINTEE > subject.path.cost:
            continue  # `n[2].next` is no other name for `((job *)n)->owner`
        if (
            found
            and _is_visible(builder, found.root)
            and not found.ties
            and found.misfit < preferences.WRONG
            and fit.same_type(found.type, subject.type)
        ):
            return found
    return None


def _is_visible(builder: Builder, root: Root) -> bool:
    binding = root.binding
    if binding is None:
        return True
    is_in_frame = builder.resolver.scopes.distance_of(binding, builder.distances) is not None
    return is_in_frame and (binding.variable is None or builder.can_use(binding.variable))


def _keeps_its_name(builder: Builder, root: Root) -> bool:
    """A variable in memory does, if this frame has no other name for it. A dummy argument loses it with its call."""
    variable = root.variable
    if root.binding is None or not root.binding.is_home or variable is None or not builder.can_use(variable):
        return False
    return not (builder.conventions.passes_by_reference and variable.argument)


def _name(builder: Builder, root: Root, name: str) -> Expr:
    if root.has_ir_name:
        is_whole = root.via is Via.OBJECT and root.origin.offset == 0
        made = constructed(builder, root.origin.base) if is_whole else None
        return made or string_at(builder.resolver.unit, root.origin) or IrName(name, root.type)
    origin = Origin.DEBUG_INFO if not root.is_inferred else Origin.ALIAS_TAG if root.shape else Origin.SYMBOL
    type = root.variable.type if root.variable and root.via is not Via.OBJECT else root.type
    is_foreign = (
        root.binding is not None and builder.resolver.scopes.distance_of(root.binding, builder.distances) is None
    )
    return Name(name, origin, type, root.variable, is_foreign)


def _object(builder: Builder, root: Root, is_visible: bool) -> Expr:
    """A variable, what a descriptor describes, or what a pointer of no further use points to."""
    if root.name is not None and (is_visible or _keeps_its_name(builder, root)):
        return builder.as_root(_name(builder, root, root.name), root)
    if root.holder is not None:
        return _holder(builder, root, root.holder)
    return dereferenced(builder.pointer(root.origin), root.type)


def _pointer(builder: Builder, root: Root, is_visible: bool) -> Expr:
    binding, holder, point = root.binding, root.holder, builder.point
    now = point.bindings.get(binding.key) if is_visible and binding and point else None
    is_current = now is not None and binding is not None and (now is binding or now.value == binding.value)
    if is_current and root.name:
        name = _name(builder, root, root.name)
    elif holder and (is_current or _was_stored(builder, root)):
        name = _holder(builder, root, holder)
    elif holder and binding is None and root.stored_at is None and not builder.holders(root.origin.base):
        name = _holder(builder, root, holder)
        if builder.resolver.changes.since(root.origin.base, point) and not is_nameless(name):
            name = builder.earlier(name, root.origin)
    else:
        return builder.pointer(root.origin, root.type)
    return address_of(name) if root.is_reference and not is_nameless(name) else name


def _holder(builder: Builder, root: Root, holder: Place) -> Expr:
    return builder.nested(sole_name, holder) or builder.ir_name(root.origin)


def _was_stored(builder: Builder, root: Root) -> bool:
    store, point = root.stored_at, builder.point
    if store is None or point is None or store.index >= point.index:
        return False
    changes = builder.resolver.changes
    if store.instruction.opcode == "phi":
        return builder.resolver.keepers.of(store.instruction.result or "", point) is not None
    return changes.reaches(store, point) and (
        store.instruction.opcode != "store" or not changes.since_access(store, point)
    )
