"""What a hint calls an object that has no name in the user's words."""

from __future__ import annotations

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.type_names import stem_of, without_template_arguments
from irlens.debuginfo.types import is_librarys_own, is_method_pointer
from irlens.engine.expressions.accessors import by_accessor_alone, called_frame, receiver_of
from irlens.engine.expressions.calls import call_result
from irlens.engine.expressions.constructed import constructed
from irlens.engine.expressions.threads import grid_size_at
from irlens.engine.expressions.tree import UNKNOWN, Expr, Gives, Index, IrName, Private, Word, is_nameless
from irlens.engine.facts.model import Fact
from irlens.engine.facts.naming import Namer
from irlens.engine.interpretation.trace import Point
from irlens.engine.languages.cpp_library import STEPS
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.evidence import Access, Evidence
from irlens.engine.unit import direct_callee
from irlens.engine.values.polynomial import sole_symbol, variable_part
from irlens.engine.values.symbols import Pointer

_STANDARD = ("@_ZSt", "@_ZNSt", "@_ZNKSt", "@_ZNRSt", "@_ZNKRSt", "@_ZN9__gnu_cxx", "@_ZNK9__gnu_cxx")


def describe(fact: Fact, namer: Namer, point: Point) -> None:
    """In a function that the user wrote."""
    if fact.role == "variable":
        _describe_slot(fact, namer, point)
    if fact.role == "call" and not fact.allocation:
        _describe_call(fact, namer, point)
    if fact.type and is_librarys_own(fact.type):
        fact.type = None
    if fact.container and is_librarys_own(fact.container.type):
        fact.container = None
    is_access = point.instruction.opcode in ("load", "store")
    if fact.tree:
        _describe_object(fact, namer, point, namer.as_shown(fact.tree), is_access)
    elif is_access:
        _describe_unknown(fact, namer, point)


def _describe_object(fact: Fact, namer: Namer, point: Point, shown: Expr, is_access: bool) -> None:
    if isinstance(shown, Private) and shown.operand is not UNKNOWN:
        if len({each.expr for each in (*fact.covers, *fact.candidates)}) < 2:
            _label(fact, f"in {namer.language.object_text(shown.operand)}")
    elif isinstance(shown, Private) or (is_access and is_nameless(shown) and _is_librarys(fact, namer, point)):
        call = _library_call(namer, point) if is_access else None
        _label(fact, call and f"in {call}")
    elif _is_unnamed_link(shown) and (call := _library_call(namer, point)):
        _label(fact, f"in {call}")
    if fact.role == "read" and (not fact.expr or is_nameless(shown)) and not fact.covers:
        fact.label = _variable_read(namer, point) or fact.label


def _is_unnamed_link(shown: Expr) -> bool:
    return isinstance(shown, Word) and shown.gives is Gives.NEIGHBOUR and is_nameless(shown.owner)


def _describe_unknown(fact: Fact, namer: Namer, access: Point) -> None:
    if size := grid_size_at(namer.resolver.unit, namer.resolver.trace.value(access.instruction, -1)):
        _label(fact, namer.text(size))
    elif label := _of_method_pointer(namer, access):
        _label(fact, label)
    elif element := by_accessor_alone(namer, access):
        fact.tree, fact.expr, fact.type, fact.basis = element, namer.text(element), element.type, "inferred"


def _describe_slot(fact: Fact, namer: Namer, alloca: Point) -> None:
    resolver = namer.resolver
    slot = resolver.trace.operands.result(alloca.instruction)[0]
    homes = resolver.trace.variables.homes.get(slot.base, ()) if isinstance(slot, Pointer) else ()
    if isinstance(slot, Pointer) and not any(variable.is_users for _, variable in resolver.scopes.named(homes)):
        made = constructed(namer, slot.base)
        _label(fact, namer.text(made) if made else None)


def _describe_call(fact: Fact, namer: Namer, call: Point) -> None:
    """Of the standard library: `v[i]` for `std::vector<int>::operator[](&v, i)`."""
    symbol, variables = direct_callee(call.instruction) or "", namer.resolver.trace.variables
    if fact.callee in STEPS:
        fact.callee = STEPS[fact.callee or ""]
    elif helper := _private_function(symbol):
        fact.summary = f"in {_library_call(namer, call) or 'the library'}: {helper}"
    elif symbol.startswith(_STANDARD) and call.instruction.result not in variables.by_operand:
        callee = namer.resolver.unit.callee(call.instruction)
        method = namer.resolver.unit.info.subprogram(callee) if callee else None
        is_written = (
            method is not None and not method.is_constructor and not method.name.startswith(("~", "operator->"))
        )
        written = call_result(namer.computation(), call) if is_written else None
        if written and namer.as_shown(written).is_users_own:
            fact.summary = namer.text(written)


def _private_function(symbol: str) -> str | None:
    """`realloc_insert` for `std::vector<int>::_M_realloc_insert`."""
    name = stem_of(source_name(symbol)) if symbol.startswith(_STANDARD) else ""
    return name.removeprefix("_M_").removeprefix("_S_").strip("_") if name.startswith("_") else None


def _label(fact: Fact, label: str | None) -> None:
    fact.label, fact.expr, fact.stored = label, None, None
    fact.type, fact.container, fact.covers, fact.candidates = None, None, [], []


def _is_librarys(fact: Fact, namer: Namer, access: Point) -> bool:
    """One of its local variables. In Rust also an iterator's next element, and the bytes of a temporary."""
    place = place_of_access(namer.resolver, access)[0]
    binding = place.root.binding if place else None
    if binding and binding.is_home and binding.variable and not binding.variable.is_users:
        return True
    if place is None or not isinstance(fact.tree, Index) or not isinstance(fact.tree.array, IrName):
        return False
    frame = called_frame(namer, access)
    return fact.language == "rust" and (place.root.has_ir_name or bool(frame and frame.is_system and not fact.stored))


def _of_method_pointer(namer: Namer, load: Point) -> str | None:
    """It has two words, and a call through it may read the object's vtable at the offsets that they hold."""
    address = namer.resolver.trace.spelled(load.instruction, -1)
    if not isinstance(address, Pointer) or load.instruction.opcode != "load":
        return None
    offset = sole_symbol(variable_part(address.offset))
    holder = offset.address if offset else address
    size = namer.resolver.unit.layout.pointer_size()
    word = Evidence(access=Access(size, "integer"))
    for distance in (0, -size) if holder else ():
        place = holder and namer.resolver.best(namer.near(holder.base), holder + distance, word, load)
        if place and place.path.rest == 0 and is_method_pointer(place.type):
            return f"in {'the call of ' if offset else ''}{namer.expression(place)}"
    return None


def _variable_read(namer: Namer, load: Point) -> str | None:
    """A range-`for` reads its variable through an iterator that has no name."""
    resolver = namer.resolver
    bindings = resolver.scopes.named(resolver.trace.variables.by_operand.get(load.instruction.result or "", ()))
    own = (variable for binding, variable in bindings if binding.size is None and binding.frame == namer.frame.call)
    return next((variable.name for variable in own if namer.can_use(variable)), None)


def _library_call(namer: Namer, point: Point) -> str | None:
    """`table.find()`, for an instruction that was inlined from it."""
    frame = called_frame(namer, point)
    callee = frame.subprogram if frame and frame.is_system else None
    if frame is None or callee is None or callee.name.startswith("_"):
        return None
    is_sign = callee.name.startswith(("operator", "~"))
    name = callee.name if is_sign else without_template_arguments(callee.name)
    receiver = None if callee.is_constructor else receiver_of(namer.afresh(), frame, point)
    if receiver and namer.as_shown(receiver).is_users_own:
        return f"{namer.language.method_of(namer.as_shown(receiver), name)}()"
    return None if is_sign else f"{name}()"
