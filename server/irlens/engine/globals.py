"""Facts about a global: its variable, and its initialiser as an initialiser."""

from __future__ import annotations

from irlens.engine import descriptors, storage
from irlens.engine.constants import constant_of
from irlens.engine.contents import Slice
from irlens.engine.facts import Fact
from irlens.engine.naming import Namer
from irlens.engine.operands import Operands
from irlens.engine.reading import Reader
from irlens.engine.resolver import Resolver
from irlens.engine.symbols import Pointer
from irlens.engine.trace import Trace
from irlens.engine.unit import Unit
from irlens.engine.variables import Variables
from irlens.ir.module import GlobalVariable
from irlens.ir.types import PTR


def outside_functions(unit: Unit) -> Resolver:
    reader = Reader(unit.order)
    return Resolver(unit, Trace(None, None, Operands(unit, reader), reader, Variables(unit.info)))  # type: ignore[arg-type]


def initial_descriptor(resolver: Resolver, variable: GlobalVariable) -> descriptors.Found | None:
    """The descriptor that a global starts as."""
    if variable.initializer is None or not descriptors.layout_of(variable.type, resolver.unit.module):
        return None
    operands = resolver.trace.operands
    value, address = operands.value(variable.initializer, variable.type), operands.value(variable.name, PTR)
    if not isinstance(value, Slice) or not isinstance(address, Pointer):
        return None
    return descriptors.find_in_value(
        resolver, None, Slice(value.contents, value.start, address, address), variable.type, variable.name
    )


def global_fact(unit: Unit, variable: GlobalVariable) -> Fact | None:
    resolver = outside_functions(unit)
    operands = resolver.trace.operands
    address = operands.value(variable.name, PTR)
    if not isinstance(address, Pointer) or variable.name.startswith("@llvm."):
        return None
    fact, namer = Fact("variable", unit.info.language), Namer(resolver, None, unit.info.language)
    storage.describe_storage(fact, namer, address.base, unit.layout.size(variable.type))
    if found := initial_descriptor(resolver, variable):
        fact.descriptors = [descriptors.describe(namer, found)]
    elif variable.is_constant and (unit.layout.size(variable.type) or 0) <= 512:
        if variable.initializer is not None and not isinstance(variable.initializer, bytes):
            value = operands.value(variable.initializer, variable.type)
            fact.constant = constant_of(unit, resolver.trace, None, value, variable.type)
    return fact
