"""The roots that an address may be seen from: variables, globals, loaded pointers, results and casts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import Record, SourceType, Subrange
from irlens.engine.evidence import Evidence, access_of
from irlens.engine.paths import has_descriptor
from irlens.engine.places import Place, Root, Via, root_behind, root_held_in
from irlens.engine.polynomial import Number, variable_part
from irlens.engine.scopes import Ranks
from irlens.engine.signatures import parameter_types
from irlens.engine.symbols import Kind, Pointer, Symbol
from irlens.engine.trace import Point
from irlens.engine.variables import Binding
from irlens.fortran.descriptor import layout_of
from irlens.ir.types import PTR, NamedType, Type

if TYPE_CHECKING:
    from irlens.engine.resolver import Resolver

DEEPEST = 40  # of loads and merges that a type is carried through
_MOST_RECORDS = 6
_STRUCTURAL = 0.6
_OUT_OF_SCOPE = 1.2
_CAST = 5.0


class Roots:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._unit, self._trace, self._scopes = resolver.unit, resolver.trace, resolver.scopes
        self._info = self._unit.info
        self._structural: dict[Symbol, list[Root]] = {}
        self._of_binding: dict[Binding, list[Root]] = {}
        self._elsewhere: dict[Symbol, dict[Number, list[Root]]] = {}

    def near(self, base: Symbol, point: Point | None, ranks: Ranks | None = None) -> list[Root]:
        """The variables in scope that hold the pointer or live there, and the way that it was reached."""
        roots = self.structural(base)
        variables = self._trace.variables
        if point is None or (base not in variables.holders and base not in variables.homes):
            return roots
        ranks = self._scopes.ranks(point) if ranks is None else ranks
        held = [
            replace(root, cost=min(0.7 * rank, 1.0)) if rank else root
            for rank, binding, _ in self._scopes.holders(base, point, ranks)
            for root in self.of_binding(binding)
        ]
        return held + self._homes(base, point) + roots

    def _homes(self, base: Symbol, point: Point) -> list[Root]:
        homes = self._trace.variables.homes.get(base, ())
        if len(homes) == 1:
            return self.of_binding(homes[0])
        ranks, roots, seen = self._scopes.ranks(point), [], set()
        for binding in reversed(homes):
            current = binding.key < 0 or point.bindings.get(binding.key) is binding
            rank = self._scopes.rank_of(binding, ranks)
            cost = (0.0 if current else 0.5) + (_OUT_OF_SCOPE if rank is None else min(0.7 * rank, 1.0))
            for root in self.of_binding(binding):
                if (key := (root.origin, root.type, cost)) not in seen:
                    seen.add(key)
                    roots.append(replace(root, cost=cost))
        return roots

    def of_binding(self, binding: Binding) -> list[Root]:
        if (roots := self._of_binding.get(binding)) is None:
            variable = next((variable for _, variable in self._scopes.named([binding])), None)
            roots = self._of_binding[binding] = list(self._from_variable(binding, variable)) if variable else []
        return roots

    def _from_variable(self, binding: Binding, variable: Variable) -> Iterator[Root]:
        value, type = binding.value, variable.type
        if type is None or not isinstance(value, Pointer):
            return
        root: Root | None
        if binding.is_home:
            if binding.is_indirect:
                type = self._info.pointer_to(type) if type.language != "fortran" else type
            root = Root(Via.OBJECT, value + -binding.offset, type)
        elif binding.size is None and not isinstance(type.bare, Record) and not _is_plain_array(type):
            root = root_behind(type, value)
        elif type.language == "fortran" and binding.size is None:
            root = Root(Via.OBJECT, value, type)
        else:
            part = self.fragment(binding, variable, PTR)
            root = root_held_in(part, value) if part else None
        if root:
            root.binding = binding
            if root.holder is None:
                root.name, root.variable = variable.name, variable
            yield root

    def fragment(self, binding: Binding, variable: Variable, type: Type) -> Place | None:
        """The member of a variable that a fragment of it is."""
        if variable.type is None:
            return None
        origin = Pointer(self._trace.reader.scratch(None).symbol(Kind.OPAQUE))
        whole = Root(Via.OBJECT, origin, variable.type, variable.name, variable)
        return self._resolver.best([whole], origin + binding.offset, Evidence(access=access_of(self._unit, type)), None)

    def structural(self, base: Symbol) -> list[Root]:
        if (roots := self._structural.get(base)) is None:
            roots = self._structural[base] = list(self._by_kind(base)) if base.depth <= DEEPEST else []
        return roots

    def _by_kind(self, base: Symbol) -> Iterator[Root]:
        origin = Pointer(base)
        if base.kind is Kind.LOAD:
            yield from self._loaded(base)
        elif base.kind is Kind.GLOBAL:
            yield from self.of_global(origin)
        elif base.kind is Kind.CALL and base.point:
            signature = self._resolver.callees.signature(base.point)
            if signature and signature.types and (root := root_behind(signature.types[0], origin)):
                root.cost = _STRUCTURAL
                yield root
        elif base.kind is Kind.PARAMETER:
            yield from self._parameter(origin)
        elif base.kind is Kind.STACK and base.is_temporary and base.type is not None:
            if type := self.type_of(base.type):
                yield Root(Via.OBJECT, origin, type, base.name, cost=_STRUCTURAL, is_inferred=True)

    def _loaded(self, base: Symbol) -> Iterator[Root]:
        place = self._resolver.of_load(base)
        if place is None:
            return
        if place.root.binding and place.root.binding.is_indirect and not place.path.steps and place.root.variable:
            variable = place.root.variable
            assert variable.type is not None
            yield Root(Via.OBJECT, Pointer(base), variable.type, variable.name, variable)
            return
        for each in [place.with_path(path) for path in place.ties] or [place]:
            if root := root_held_in(each, Pointer(base)):
                root.cost = _STRUCTURAL + (4.0 if place.ties or not place.is_type_certain else 0)
                root.is_inferred = bool(place.ties)
                yield root

    def _parameter(self, origin: Pointer) -> Iterator[Root]:
        function, variables = self._trace.function, self._trace.variables
        if origin.base in variables.homes:
            return
        subprogram = self._info.subprogram(function)
        attributes = [parameter.attributes for parameter in function.parameters]
        types = parameter_types(subprogram.signature, attributes) if subprogram and subprogram.signature else []
        for parameter, type in zip(function.parameters, types, strict=False):
            if parameter.name == origin.base.name and type is not None:
                is_object = type.language == "fortran" or isinstance(type.bare, Record)
                root = Root(Via.OBJECT, origin, type, parameter.name) if is_object else root_behind(type, origin)
                if root:
                    root.cost = _OUT_OF_SCOPE
                    yield root

    def of_global(self, origin: Pointer) -> Iterator[Root]:
        declared = self._unit.module.global_variable(origin.base.name or "")
        if declared is None:
            return
        variables = self._info.global_variables(declared)
        for variable, expression in variables:
            if variable.type is not None and (offset := _offset_in_global(expression)) is not None:
                name = variable.name or declared.name
                yield Root(Via.OBJECT, origin + offset, variable.type, name, variable)
        if not variables and (type := self.type_of(declared.type)):
            is_made_up = declared.name.startswith(("@.", "@_QQ", "@__const", '@"')) or declared.name[1].isdigit()
            name = declared.name if is_made_up else source_name(declared.name)
            yield Root(Via.OBJECT, origin, type, name, is_inferred=True)

    def type_of(self, type: Type) -> SourceType | None:
        """What an IR type says by itself. With debug info, a struct is not given made-up members."""
        if isinstance(type, NamedType) and self._unit.is_fortran:
            return self._unit.tables.for_ir_type(type) or self._info.for_ir_type(type) or self._info.from_ir_type(type)
        if not isinstance(type, NamedType) and (layout := layout_of(type, self._unit.module)):
            return self.undeclared_descriptor(layout.rank)
        return self._info.for_ir_type(type) if self._info.present else self._info.from_ir_type(type)

    def undeclared_descriptor(self, rank: int | None) -> SourceType:
        """Stands for a descriptor of which only the rank is known. Its element is `void`."""
        cache = self._unit.cache("undeclared descriptors")
        if rank not in cache:
            void, axis = self._info.void, Subrange(source.DescriptorBound(0), None)
            attribute: source.Attribute = "assumed-rank" if rank is None else "assumed-shape"
            cache[rank] = source.Array("fortran", "", None, lambda: void, (axis,) * (rank or 0), attribute)
        found: SourceType = cache[rank]
        return found

    def elsewhere(self, address: Pointer) -> list[Root]:
        """Variables that hold the pointer at some other time or in another scope still tell its type."""
        base = address.base
        if (groups := self._elsewhere.get(base)) is None:
            groups = self._elsewhere[base] = {}
            seen = set()
            for binding in self._trace.variables.holders.get(base, ()):
                for root in self.of_binding(binding):
                    if (key := (root.origin, root.type.bare)) not in seen:
                        seen.add(key)
                        unnamed = replace(root, cost=_OUT_OF_SCOPE)
                        if root.via is Via.POINTER:
                            unnamed = Root(Via.POINTER, root.origin, root.type, cost=_OUT_OF_SCOPE)
                        groups.setdefault(variable_part(root.origin.offset), []).append(unnamed)
        varying = variable_part(address.offset)
        return groups.get(varying, []) + (groups.get(0, []) if varying != 0 else [])

    def by_alias_tag(self, base: Symbol) -> list[Root]:
        return []

    def casts(self, address: Pointer, evidence: Evidence) -> Iterator[Root]:
        """What the `getelementptr`'s type and the alias tag say lies there, whatever the pointer was."""
        for anchor in evidence.anchors[:4]:
            records: tuple[SourceType, ...] = self._info.records_for_ir_type(anchor.type)[:_MOST_RECORDS]
            if (not records or self._info.is_old_flang) and (type := self.type_of(anchor.type)):
                records = (type,)
            for record in records:
                yield self._cast(address + -anchor.distance, record)
        if evidence.access and evidence.access.struct and not self._unit.is_fortran:
            name, offset = evidence.access.struct
            for record in self._info.records_named(name)[:_MOST_RECORDS]:
                yield self._cast(address + -offset, record)
        step = address.trail
        if step and not isinstance(step.type, NamedType) and layout_of(step.type, self._unit.module):
            if type := self.type_of(step.type):
                yield Root(Via.OBJECT, Pointer(address.base, step.start), type, cost=_CAST, is_inferred=True)

    def _cast(self, origin: Pointer, type: SourceType) -> Root:
        return Root(Via.POINTER, Pointer(origin.base, origin.offset), type, cost=_CAST, is_inferred=True)


def _is_plain_array(type: SourceType) -> bool:
    return isinstance(type.bare, source.Array | source.Character) and not has_descriptor(type)


def _offset_in_global(expression: tuple[str | int, ...]) -> int | None:
    """A member of a common block lies further on. A fragment is the part of a variable that was split off."""
    match expression:
        case () | ("DW_OP_constu", _, "DW_OP_swap", "DW_OP_xderef"):
            return 0
        case ("DW_OP_plus_uconst", int(offset)):
            return offset
        case ("DW_OP_LLVM_fragment", int(bits), _):
            return -(bits // 8)
    return None
