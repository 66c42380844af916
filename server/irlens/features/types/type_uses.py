"""Finds every IR type that a module mentions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from irlens.ir.module import Function, Module
from irlens.ir.parser import parse_type
from irlens.ir.types import (
    UNKNOWN,
    VOID,
    ArrayType,
    FunctionType,
    NamedType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
    named_type,
)
from irlens.ir.values import Aggregate, Attributes, Instruction, Node, Splat, Typed
from irlens.syntax.entities import EntityKind

_TYPE_ATTRIBUTES = ("byval", "byref", "sret", "inalloca", "preallocated", "elementtype")


def type_uses(module: Module) -> Counter[Type]:
    """A use is an instruction, global, function header, metadata node, or the definition of a type that is used.

    A named type that nothing uses, or only other such types, is there with a count of 0.
    """
    uses: Counter[Type] = Counter()
    for mentioned, count in Counter(map(frozenset, _mentions(module))).items():
        uses.update(dict.fromkeys(_with_parts(mentioned), count))
    defined = [named_type(name) for name in module.type_names()]
    followed: set[Type] = set()
    _follow_definitions(module, uses, followed)
    uses.update({named: _unparsed_uses(module, named) for named in defined if named not in uses})
    _follow_definitions(module, uses, followed)
    del uses[UNKNOWN]
    return uses


def parts_of(type_: Type) -> tuple[Type, ...]:
    """The types that are written inside this one."""
    if isinstance(type_, (ArrayType, VectorType)):
        return (type_.element,)
    if isinstance(type_, StructType):
        return type_.fields
    if isinstance(type_, FunctionType):
        return (type_.result, *type_.parameters)
    if isinstance(type_, TargetType):
        return type_.types
    return (type_.pointee,) if isinstance(type_, PointerType) and type_.pointee else ()


def _with_parts(types: Iterable[Type]) -> set[Type]:
    found, pending = set(), list(types)
    while pending:
        if (type_ := pending.pop()) not in found:
            found.add(type_)
            pending += parts_of(type_)
    return found


def _follow_definitions(module: Module, uses: Counter[Type], followed: set[Type]) -> None:
    pending = [type_ for type_, count in uses.items() if count]
    while pending:
        named = pending.pop()
        if isinstance(named, NamedType) and named not in followed and (body := module.named_type(named.text)):
            followed.add(named)
            parts = _with_parts(body.fields if isinstance(body, StructType) else (body,))
            uses.update(parts)
            pending += parts


def _unparsed_uses(module: Module, named: Type) -> int:
    """The parser keeps no types from operand bundles or prefix data, nor from a line that it cannot read."""
    lines = {module.buffer.line_of(token.start) for token in module.occurrences(named.text)}
    entities = map(module.entity_at, lines)
    return sum(entity is None or entity.kind is not EntityKind.TYPE for entity in entities)


def _mentions(module: Module) -> Iterator[Iterable[Type]]:
    for entity in module.entities(EntityKind.GLOBAL, EntityKind.ALIAS):
        if global_ := module.global_at(module.line_of(entity)):
            yield (global_.type, *_types_in(global_.initializer))
    for function in module.functions():
        yield _header_types(module, function)
        yield from map(_types_in, function.body.instructions)
    for entity in module.entities(EntityKind.ATTRIBUTES):
        yield _attribute_types([module.attributes({entity.name: ""})])
    for node in module.metadata.search(b" !{"):
        yield _types_in(node)
    for node in module.metadata.search(b"!DI"):
        if node.kind:
            yield _types_in(node)


def _header_types(module: Module, function: Function) -> Iterator[Type]:
    yield function.result
    yield from (parameter.type for parameter in function.parameters)
    yield from _attribute_types([function.attributes, *(parameter.attributes for parameter in function.parameters)])


def _attribute_types(attribute_sets: Iterable[Attributes]) -> Iterator[Type]:
    for attributes in filter(None, attribute_sets):
        yield from filter(None, (parse_type(attributes[key]) for key in _TYPE_ATTRIBUTES if attributes.get(key)))


def _types_in(value: object) -> Iterator[Type]:
    """In an instruction, a constant or a metadata node, but not in the nodes that it refers to."""
    inner: Iterable[object] = ()
    if isinstance(value, Instruction):
        yield from value.types
        yield from filter(None, (value.type is not VOID and value.type, value.source_type))
        inner = (*value.operands, *(value.attachments or {}).values())
        if call := value.call:
            yield from _attribute_types((call.attributes, *call.argument_attributes))
            yield call.signature or value.type
            inner = (*inner, call.callee, *(operand for _, operands in call.bundles for operand in operands))
    elif isinstance(value, Aggregate):
        yield from value.types
        inner = value.elements
    elif isinstance(value, Splat):
        inner = (value.element,)
    elif isinstance(value, Typed):
        yield value.type
        inner = (value.value,)
    elif isinstance(value, Node):
        inner = (*value.items, *value.fields.values())
    for part in inner:
        if isinstance(part, (Instruction, Aggregate, Splat, Typed, Node)):
            yield from _types_in(part)
