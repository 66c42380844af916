"""What a fork captures, and which variables the threads of a region share."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, zip_longest

from irlens.debuginfo import types as source
from irlens.debuginfo.demangle import plain_symbol
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.types import SourceType
from irlens.engine.facts.model import Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.facts.parallel.forks import OUTLINED, THREAD_PARAMETERS, Capture, Fork, fork_at, object_at
from irlens.engine.facts.subject import Subject
from irlens.engine.interpretation.inductions import numeric
from irlens.engine.interpretation.trace import Point
from irlens.engine.interpretation.variables import Binding
from irlens.engine.places.accesses import place_of_access, place_of_address
from irlens.engine.places.places import Place
from irlens.engine.places.sharing import Sharing, sharing_of
from irlens.engine.places.signatures import parameter_names
from irlens.engine.values.polynomial import sole_symbol
from irlens.engine.values.symbols import Kind, Pointer
from irlens.ir.module import Function
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction

_SENTENCES = {"shared": "is shared between the threads", "private": "is private to each thread"}


def describe_fork(fact: Fact, namer: Namer, point: Point) -> None:
    fork = fork_at(namer.resolver.unit, namer.resolver.trace, point)
    if fork is None:
        return
    fact.callee = plain_symbol(fork.outlined.name)
    passed = (_as_passed(namer, capture) for capture in fork.captures)
    named = list(passed if namer.conventions.passes_by_reference else _parameter_names(fact, namer, fork))
    names = list(dict.fromkeys(filter(None, named)))
    if unnamed := named.count(None):
        names.append(f"{unnamed} unnamed")
    fact.summary = f"{fork.construct} {fact.callee}" + (f" captures {', '.join(names)}" if names else "")


def _as_passed(namer: Namer, capture: Capture) -> str | None:
    if isinstance(capture.spelled, Pointer) and (place := object_at(namer, capture.spelled)):
        return namer.expression(place)
    value = sole_symbol(numeric(capture.spelled))
    if value is None or value.is_pointer or value.kind is Kind.OPERATION:
        return None
    name = namer.number(value.number)
    return f"{namer.text(name)} by value" if name.is_current else None


def _parameter_names(fact: Fact, namer: Namer, fork: Fork) -> Iterator[str | None]:
    """clang gives the outlined function a parameter for each variable: a reference, unless it is copied."""
    unit = namer.resolver.unit
    subprogram = unit.info.subprogram(fork.outlined)
    types = subprogram.signature.types[1 + THREAD_PARAMETERS :] if subprogram and subprogram.signature else ()
    names = parameter_names(unit, fork.outlined)[THREAD_PARAMETERS:]
    for capture, name, type in islice(zip_longest(fork.captures, names, types), len(fork.captures)):
        if capture.position is not None and fact.arguments:
            fact.arguments[capture.position].parameter = name
        if name is None:
            yield _as_passed(namer, capture)
        elif not _is_compilers(name):
            yield name if _is_reference(type) or name == "this" else f"{name} by value"


def _is_compilers(name: str) -> bool:
    return name.startswith((".", "__vla_expr")) or name == "vla"


def _is_reference(type: SourceType | None) -> bool:
    return type is not None and isinstance(type.bare, source.Pointer) and type.bare.sigil != "*"


def is_clang_region(function: Function) -> bool:
    """Under `-g` the body moves on into a second function, so it is not always the one that is forked."""
    first = function.parameters[:THREAD_PARAMETERS]
    takes_thread = len(first) == THREAD_PARAMETERS and all(isinstance(each.type, PointerType) for each in first)
    return takes_thread and "omp_outlined" in function.name and "reduction" not in function.name.rpartition("omp_o")[2]


class Region:
    """The inside of an outlined function."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._trace = subject.trace

    def describe(self, fact: Fact, point: Point) -> None:
        binding, variable = self._variable(point) if fact.expr or fact.covers or fact.candidates else (None, None)
        if variable and (sharing := self._sharing(variable, binding)):
            fact.notes.append(f"{variable.name} {_SENTENCES[sharing]}")

    def of_record(self, record: Instruction) -> Sharing | None:
        variable = self._subject.unit.info.variable(record.debug.variable) if record.debug else None
        bindings = self._trace.variables.by_number.get(variable.number, ()) if variable else ()
        binding = next((binding for binding in bindings if binding.record is record), None)
        return self._sharing(variable, binding) if variable else None

    def _variable(self, point: Point) -> tuple[Binding | None, Variable | None]:
        instruction, resolver = point.instruction, self._subject.resolver
        place: Place | None = None
        if instruction.opcode in ("load", "store"):
            place = place_of_access(resolver, point)[0]
        elif instruction.opcode == "getelementptr":
            place = place_of_address(resolver, point)[0]
        elif instruction.opcode == "alloca":
            slot = self._trace.operands.result(instruction)[0]
            homes = self._trace.variables.homes.get(slot.base, ()) if isinstance(slot, Pointer) else ()
            return next(resolver.scopes.named(homes), (None, None))
        while place and place.root.holder:
            place = place.root.holder
        return (place.root.binding, place.root.variable) if place else (None, None)

    def _sharing(self, variable: Variable, binding: Binding | None) -> Sharing | None:
        """None for a variable of a function that was inlined, or one whose storage cannot be told."""
        if not variable.name or _is_compilers(variable.name):
            return None
        if variable.is_global:
            return self._of_global(variable)
        subprogram = variable.scope.subprogram if variable.scope else None
        if subprogram is None or not OUTLINED.search(subprogram.linkage_name):
            return None
        if subprogram.language == "fortran":
            return sharing_of(binding) if binding else None
        if _is_reference(variable.type) or variable.name == "this":
            return "shared" if variable.argument else None
        return "private"

    def _of_global(self, variable: Variable) -> Sharing | None:
        unit = self._subject.unit
        names = (name for name in self._trace.operands.values if name[0] == "@")
        for declared in filter(None, map(unit.module.global_variable, names)):
            if any(each is variable for each, _ in unit.info.global_variables(declared)):
                return "private" if declared.is_thread_local else "shared"
        return None
