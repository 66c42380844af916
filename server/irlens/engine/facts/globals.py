"""Facts about a global: its variable, and its initialiser as an initialiser."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice

from irlens.engine.facts.allocations import storage
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.descriptors.descriptor_search import descriptor_at, find_in_value
from irlens.engine.facts.instructions.constants import constant_of
from irlens.engine.facts.model import Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.operands import Operands, element_at
from irlens.engine.interpretation.trace import Trace
from irlens.engine.interpretation.variables import Variables
from irlens.engine.languages import language_named
from irlens.engine.places.resolver import Resolver
from irlens.engine.unit import Unit
from irlens.engine.values.reading import Reader
from irlens.engine.values.symbols import Pointer
from irlens.fortran.descriptor import layout_of
from irlens.fortran.type_info import is_type_table
from irlens.ir.module import Function, GlobalVariable, Module
from irlens.ir.types import PTR, Type
from irlens.ir.values import Aggregate, Value

_MOST_INSIDE = 32
_LONGEST_CONSTANT = 512  # bytes


def outside_functions(unit: Unit) -> Resolver:
    """An initialiser is read as if in a function that does nothing."""
    function, reader = _empty_function(), Reader(unit.order)
    return Resolver(unit, Trace(function, function.body, Operands(unit, reader), reader, Variables(unit.info)))


@cache
def _empty_function() -> Function:
    return next(Module(b"define void @initializers() {\n  ret void\n}\n").functions())


def initial_descriptors(resolver: Resolver, variable: GlobalVariable) -> Iterator[tuple[int, descriptors.Found]]:
    """The descriptors that a global starts as, or starts with inside it, each with its offset."""
    operands = resolver.trace.operands
    for offset, constant, type in islice(_written(resolver.unit, variable.initializer, variable.type, 0), _MOST_INSIDE):
        value, address = operands.value(constant, type), operands.value(variable.name, PTR)
        found = find_in_value(resolver, None, value, type, variable.name)
        if found and found.storage and isinstance(address, Pointer):
            found.place = descriptor_at(resolver, address + offset, found.storage, None)
            yield offset, found


def _written(unit: Unit, constant: Value | None, type: Type, offset: int) -> Iterator[tuple[int, Aggregate, Type]]:
    if not isinstance(constant, Aggregate):
        return
    if layout_of(type, unit.module):
        yield offset, constant, type
        return
    for index, element in enumerate(constant.elements):
        if isinstance(element, Aggregate) and (part := element_at(unit.layout, type, (index,))):
            yield from _written(unit, element, part[1], offset + part[0])


def global_fact(unit: Unit, variable: GlobalVariable) -> Fact | None:
    resolver = outside_functions(unit)
    operands = resolver.trace.operands
    address = operands.value(variable.name, PTR)
    if not isinstance(address, Pointer) or variable.name.startswith("@llvm."):
        return None
    fact, namer = Fact("variable", unit.info.language), Namer(resolver, None, language_named(unit.info.language))
    storage.describe_storage(fact, namer, address.base, unit.layout.size(variable.type))
    if not is_type_table(variable.name):
        fact.descriptors = [descriptors.describe(namer, found) for _, found in initial_descriptors(resolver, variable)]
    is_short = variable.is_constant and (unit.layout.size(variable.type) or 0) <= _LONGEST_CONSTANT
    if is_short and not fact.descriptors and not isinstance(variable.initializer, bytes | None):
        value = operands.value(variable.initializer, variable.type)
        fact.constant = constant_of(unit, resolver.trace, None, value, variable.type)
    return fact
