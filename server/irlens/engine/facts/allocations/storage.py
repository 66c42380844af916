"""Facts about the variable in a stack slot or a global."""

from __future__ import annotations

from irlens.debuginfo.types import Array, Basic, Character, SourceType
from irlens.engine.conventions import conventions_of
from irlens.engine.facts.model import Allocation, Fact, Quantity, SourceObject
from irlens.engine.facts.naming import Namer
from irlens.engine.places.evidence import NO_EVIDENCE
from irlens.engine.places.paths import Walker
from irlens.engine.places.places import Root, Via, is_void
from irlens.engine.places.subscripts import Axis
from irlens.engine.values.polynomial import Number, divide_exactly
from irlens.engine.values.symbols import Kind, Pointer, Symbol
from irlens.fortran.declared import has_descriptor


def object_roots(namer: Namer, base: Symbol) -> list[Root]:
    """The variables that live in a slot or global, or else what its IR type says."""
    resolver = namer.resolver
    homes = resolver.trace.variables.homes.get(base, ()) if base.kind is not Kind.GLOBAL else ()
    roots = [root for binding in homes for root in resolver.roots.of_binding(binding)]
    return list(
        {(root.name, root.origin): root for root in roots if root.via is Via.OBJECT}.values()
    ) or resolver.roots.structural(base)


def describe_storage(fact: Fact, namer: Namer, base: Symbol, size: Number | None) -> None:
    roots = object_roots(namer, base)
    fact.allocation = allocation_of(namer, base, roots[0] if len(roots) == 1 else None, size)
    if len(roots) > 1 and len({root.origin for root in roots}) > 1 and base.kind is Kind.GLOBAL:
        fact.covers = [SourceObject(root.name or "?", root.type) for root in roots]
        fact.basis = "declared"
        return
    if not roots:
        names = namer.resolver.scopes.named(namer.resolver.trace.variables.homes.get(base, ()))
        fact.expr = next((variable.name for _, variable in names), None)
        return
    root = min(roots, key=lambda each: each.origin != Pointer(base))
    if len(roots) > 1:
        fact.allocation = allocation_of(namer, base, root, size)
        fact.notes.append(
            "also here: " + ", ".join(dict.fromkeys(each.name or "?" for each in roots if each is not root))
        )
    fact.basis = "inferred" if root.is_inferred else "declared"
    if root.name and not root.has_ir_name:
        fact.expr = root.name
    is_undeclared = isinstance(array := root.type.bare, Array) and is_void(array.target)
    if not is_undeclared and (root.variable or base.kind is Kind.GLOBAL):
        fact.type = root.variable.type if root.variable else root.type
    if root.variable:
        fact.declaration = root.variable.declaration
        kind = "global" if root.variable.is_global else "argument" if root.variable.argument else "variable"
        fact.evidence = f"{kind} {root.variable.name}".strip()


def allocation_of(namer: Namer, base: Symbol, root: Root | None, size: Number | None) -> Allocation:
    allocation = Allocation("global" if base.kind is Kind.GLOBAL else "stack", bytes=namer.quantity(size))
    if root is None or has_descriptor(root.type) or (root.binding and (root.binding.size or root.binding.is_indirect)):
        return allocation
    if root.variable is None and isinstance(root.type, Basic) and root.type.name == "integer(1)":
        return allocation  # flang's temporary string, which the IR calls bytes
    if root.binding:  # a variable's bounds are set only where it is declared
        namer = namer.at(namer.resolver.trace.point_at(root.binding.index))
    walker = Walker(namer.resolver.unit, NO_EVIDENCE, lambda number: namer.resolver.scopes.bound(number, namer.point))
    element: SourceType = root.type
    count: Number | None = 1
    shape: list[tuple[Quantity, Quantity]] = []
    while isinstance(array := element.bare, Array) and not array.is_vector and len(shape) < 32:
        axes = walker.shape_of(array).axes
        for axis in axes if conventions_of(array.language).first_subscript_is_fastest else reversed(axes):
            shape.append(bounds_of(namer, axis))
            count = None if count is None or axis.extent is None else count * axis.extent
        element = array.target
    if count is None and size is not None and element.bare.size and not isinstance(element.bare, Character):
        count = divide_exactly(size, element.bare.size)
    allocation.element, allocation.count, allocation.shape = element, namer.quantity(count), shape or None
    return allocation


def bounds_of(namer: Namer, axis: Axis) -> tuple[Quantity, Quantity]:
    upper = None if axis.lower is None or axis.extent is None else axis.lower + axis.extent - 1
    first, last = (namer.quantity(value) for value in (axis.lower, upper))
    return "?" if first is None else first, "?" if last is None else last
