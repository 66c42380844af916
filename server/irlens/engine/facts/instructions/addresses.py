"""Facts about addresses, loads and stores: the object, or the candidates, or all that a wide access covers."""

from __future__ import annotations

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import plain_symbol
from irlens.debuginfo.spelling import spell
from irlens.debuginfo.types import Array, Character, Member, Record, SourceType
from irlens.engine.expressions.accessors import by_accessor
from irlens.engine.expressions.designators import are_one_value, inquiry_of
from irlens.engine.expressions.tree import CAST, LIBRARY, Expr, Field, Index, IrName
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.model import Container, Fact, SourceObject
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.interpretation.trace import Point
from irlens.engine.places import fit, preferences
from irlens.engine.places.accesses import covered, is_bit_field, with_lanes
from irlens.engine.places.descriptor_fields import field_of, labels
from irlens.engine.places.evidence import Access, Evidence, access_of, evidence_of
from irlens.engine.places.paths import Subscripts, Substring
from irlens.engine.places.places import Place, Root, Via, is_void
from irlens.engine.places.polymorphism import type_at
from irlens.engine.places.resolver import Resolver
from irlens.engine.places.subscripts import rows_of
from irlens.engine.values.contents import Slice
from irlens.engine.values.symbols import Kind, Pointer
from irlens.fortran.declared import declared_rank
from irlens.fortran.descriptor import layout_for
from irlens.ir.types import Type
from irlens.ir.values import Instruction


def describe(fact: Fact, namer: Namer, place: Place, access: Access | None) -> None:
    if not place.is_named:
        return
    if fact.role == "address" and _is_only_itself(namer, place):
        fact.type, fact.basis = place.root.type, "inferred"
        return
    fact.basis = "inferred" if place.is_inferred or not namer.resolver.unit.info.present else None
    if place.is_descriptor:
        _describe_field(fact, namer, place, access)
    elif place.ties and not (fact.is_brief and are_one_value(place)):
        _describe_several(fact, namer, [place.with_path(path) for path in place.ties], is_bit_field(place))
    elif place.alternatives:
        _describe_several(fact, namer, list(place.alternatives), covers=False, access=access)
    elif access and (parts := covered(namer.resolver, place, access, namer.point)):
        fact.covers = [_object(fact, namer, part, None) for part in parts]
    else:
        whole = _object(fact, namer, place, access)
        fact.expr, fact.type = whole.expr, whole.type
        if not fact.is_brief:
            _note_rows(fact, namer, place)
    if fact.is_brief and fact.expr:
        return
    if place.root.cost >= preferences.BY_A_CAST and place.root.via is Via.POINTER and place.path.enclosing:
        fact.evidence = f"used as {spell(place.root.type)}"
    describe_origin(fact, place)


def sole_access(resolver: Resolver, address: Point) -> Point | None:
    """The first load or store of what a `getelementptr` gives, if all its uses are alike and the same names hold."""
    trace, name = resolver.trace, address.instruction.result
    users = trace.users.get(name or "", [])
    types = set()
    for user in users:
        if user.opcode not in ("load", "store") or user.operands[-1] != name:
            return None
        types.add(user.type if user.opcode == "load" else user.types[0])
    if len(types) != 1:
        return None
    first, value = trace.points[users[0]], trace.operands.result(address.instruction)[1]
    if first.block is not address.block or first.memory is not address.memory or first.bindings is not address.bindings:
        return None
    if not isinstance(value, Pointer) or value.base.is_temporary or name in trace.variables.by_operand:
        return None
    target = evidence_of(resolver.unit, value).target
    is_same_object = target is None or target in types
    return first if is_same_object and resolver.scopes.frames(first) is resolver.scopes.frames(address) else None


def as_address(access: Fact | None) -> Fact | None:
    """For a hint, the address of a plain member or element."""
    tree = access.tree if access and access.expr and not (access.label or access.descriptors) else None
    if access is None or not isinstance(tree, (Field, Index)) or tree.marks & (LIBRARY | CAST):
        return None
    if isinstance(tree, Field) and tree.member.is_bit_field:
        return None
    return Fact("address", access.language, access.expr, access.type, access.basis, tree=tree, is_brief=True)


def _is_only_itself(namer: Namer, place: Place) -> bool:
    """All that is known of the address is what it points to, so its expression would be `*%7` at `%7`."""
    root = place.root
    if root.name or root.holder or root.via is not Via.POINTER or root.origin != place.address:
        return False
    return namer.point is not None and namer.pointer(root.origin) == IrName(namer.point.instruction.result or "")


def _object(fact: Fact, namer: Namer, place: Place, access: Access | None) -> SourceObject:
    place, lanes = with_lanes(place, access)
    type = type_at(namer.resolver.unit, namer.resolver.trace, place)
    if access and lanes and isinstance(type.bare, Character) and isinstance((None, *place.path.steps)[-1], Substring):
        type = Character("fortran", "", access.size, type.bare.kind, lanes)
    is_known = (
        place.is_type_certain
        and not (place.root.is_lookalike and not isinstance(type.bare, source.Basic))
        and not is_void(type)
    )
    name = namer.afresh().place(place, lanes)
    name = (namer.point and lanes == 1 and by_accessor(namer, namer.point, place, name)) or name
    return SourceObject(_name(fact, namer, name), type if is_known else None)


def _name(fact: Fact, namer: Namer, expr: Expr) -> str:
    """A fact is declared only if every part of every name in it is."""
    fact.basis = "inferred" if fact.basis == "inferred" else expr.basis
    fact.tree = namer.as_addressed(expr) if fact.role == "address" else expr
    return namer.text(fact.tree)


def _describe_several(
    fact: Fact, namer: Namer, places: list[Place], covers: bool, access: Access | None = None
) -> None:
    objects = list({each.expr: each for each in (_object(fact, namer, place, access) for place in places)}.values())
    if len(objects) == 1:
        fact.expr, fact.type = objects[0].expr, objects[0].type
        return
    if covers:
        fact.covers = objects
        return
    fact.candidates = objects
    first = objects[0].type
    if first and all(each.type and fit.same_type(each.type, first) for each in objects):
        fact.type = first


def _describe_field(fact: Fact, namer: Namer, place: Place, access: Access | None) -> None:
    unit, whole = namer.resolver.unit, descriptors.name_of(namer, place)
    name = _name(fact, namer, whole)
    field = field_of(unit, place)
    is_whole = place.path.rest == 0 and (access is None or access.size > unit.header.pointer_size)
    if field and not is_whole:
        layout = layout_for(declared_rank(place.type), True, unit.module)
        fact.descriptor_field = f"{name}: {labels(layout, field.offset, access.size if access else 1)}"
    if place.path.rest == 0:
        fact.expr = name
        is_undeclared = isinstance(array := place.type.bare, Array) and is_void(array.target)
        fact.type = None if is_undeclared else type_at(unit, namer.resolver.trace, place)
    elif field and (access is None or access.size == field.size) and (asked := inquiry_of(namer, place, whole)):
        fact.expr, fact.type = _name(fact, namer, asked), unit.info.basic("signed", field.size)


def _note_rows(fact: Fact, namer: Namer, place: Place) -> None:
    last = place.path.steps[-1] if place.path.steps else None
    index = last.steps[0] if isinstance(last, Subscripts) and last.is_pointer and len(last.steps) == 1 else None
    if index and (rows := rows_of(index, lambda symbol: namer.resolver.loop_counters.moves(symbol, namer.point))):
        row, column, width = (namer.text(namer.number(part)) for part in rows)
        fact.notes.append(f"inferred view: [{row}][{column}] of rows of {width}")


def describe_origin(fact: Fact, place: Place) -> None:
    if place.path.enclosing:
        distance, record, _ = place.path.enclosing[-1]
        rest = place.path.rest if place.is_descriptor else 0
        if isinstance(offset := distance - rest, int):
            fact.container = Container(record, offset)
    variable = place.variable
    if variable is None or fact.evidence:
        return
    fact.declaration = variable.declaration
    kind = "global" if variable.is_global else "argument" if variable.argument else "variable"
    member = next((step.name for step in reversed(place.path.steps) if isinstance(step, Member) and step.name), None)
    fact.evidence = f"{kind} {variable.name}" + (f", member {member}" if member else "")


def explain_unknown(fact: Fact, namer: Namer, address: Pointer) -> None:
    resolver = namer.resolver
    info = resolver.unit.info
    if not info.present:
        return
    for root in resolver.roots.near(address.base, namer.point):
        offset = address.offset - root.origin.offset
        declared = resolver.best([root], address, Evidence(), namer.point)
        inner = _declared_only(declared) if declared else None
        if inner is not None and declared is not None and isinstance(declared.path.rest, int):
            fact.unknown = _only_declared(inner.name, declared.path.rest, inner.language)
            return
        if isinstance(type := root.type.bare, Record) and type.is_declaration and isinstance(offset, int):
            fact.unknown = _only_declared(type.name, offset, type.language)
            return
    anchor = next(iter(evidence_of(resolver.unit, address).anchors), None)
    if anchor and anchor.field is not None and not info.records_for_ir_type(anchor.type) and info.language == "c++":
        name = plain_symbol(anchor.type.text).partition(".")[2].partition(".")[0]
        fact.unknown = _only_declared(name, anchor.field, "c++")


def _declared_only(place: Place) -> Record | None:
    type = place.type.bare
    return type if isinstance(type, Record) and type.is_declaration else None


def _only_declared(name: str, offset: int, language: source.Language) -> str:
    cure = "; compile with -fstandalone-debug" if language == "c++" else ""
    return f"offset {offset} in {name}, which is only declared here{cure}"


def describe_element(fact: Fact, namer: Namer, point: Point, offset: int, type: Type) -> None:
    """An `extractvalue` names the member of the place that the aggregate was loaded from, or of its type."""
    resolver, instruction = namer.resolver, point.instruction
    whole, access = resolver.trace.value(instruction, 0), access_of(resolver.unit, type)
    if isinstance(whole, Slice) and whole.origin:
        place = resolver.of_access(Pointer(whole.origin.base, whole.origin.offset + offset), access, point)
    elif isinstance(name := instruction.operands[0], str) and (declared := _type_of_aggregate(resolver, instruction)):
        origin = Pointer(resolver.trace.reader.question_symbol(Kind.OPAQUE))
        root = Root(Via.OBJECT, origin, declared, name)
        place = resolver.best([root], origin + offset, Evidence(access=access), point)
    else:
        return
    if place and place.misfit < preferences.WRONG:
        describe(fact, namer, place, access)


def _type_of_aggregate(resolver: Resolver, extraction: Instruction) -> SourceType | None:
    made_by = resolver.trace.body.definitions.get(str(extraction.operands[0]))
    signature = resolver.callees.signature(resolver.trace.points[made_by]) if made_by and made_by.call else None
    type = signature.types[0] if signature and signature.types else resolver.unit.info.for_ir_type(extraction.types[0])
    return type if type and isinstance(type.bare, Record) else None


def describe_block(fact: Fact, namer: Namer, point: Point) -> None:
    """A copy or fill of a known size names what it writes."""
    resolver, instruction = namer.resolver, point.instruction
    if len(instruction.operands) < 3 or not effects_of(resolver.unit, instruction).only_first:
        return
    target, size = resolver.trace.spelled(instruction, 0), resolver.trace.value(instruction, 2)
    if isinstance(target, Pointer) and isinstance(size, int) and size > 0 and not target.base.is_temporary:
        access = Access(size, "block")
        if place := resolver.of_access(target, access, point):
            describe(fact, namer, place, access)
