"""The statement that an instruction with an effect is."""

from __future__ import annotations

from irlens.debuginfo import types as source
from irlens.debuginfo.type_names import without_template_arguments
from irlens.engine.expressions.computations import is_variadic
from irlens.engine.expressions.tree import Address, Call, Constant, Dereference, Expr, Index, IrName, dereferenced
from irlens.engine.facts.descriptors import descriptors
from irlens.engine.facts.instructions import calls
from irlens.engine.facts.model import Argument, Fact
from irlens.engine.facts.statements.code import Part
from irlens.engine.facts.statements.model import Kind, Statement
from irlens.engine.facts.statements.openmp import openmp_call
from irlens.engine.facts.statements.operands import accessed, intrinsic_name, named_object, operand, operands
from irlens.engine.facts.statements.speaker import Speaker
from irlens.engine.interpretation.call_effects import effects_of
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.evidence import Access, access_of
from irlens.engine.places.signatures import parameter_types
from irlens.engine.unit import direct_callee
from irlens.engine.values.reading import is_scalar
from irlens.engine.values.symbols import Kind as SymbolKind
from irlens.engine.values.symbols import Pointer
from irlens.ir.types import I1, PTR
from irlens.ir.values import Instruction, Opaque

_PANICS = ("core::panicking::", "core::slice::index::", "core::option::", "core::result::")  # last comes a location
_ORDERINGS = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst", "volatile")


def said(speaker: Speaker, kind: Kind, *parts: Part, target: Expr | None = None) -> Statement:
    """The statement at the speaker's instruction. All its trees are read there."""
    point, code = speaker.point, speaker.terms.code
    assert point is not None
    reads = [(part, point) for part in parts if not isinstance(part, str)]
    return Statement(kind, code(*parts), [point.instruction], code(target) if target else None, reads=reads)


def assignment(speaker: Speaker, target: Expr, value: Expr, reads_target: bool = True) -> Statement:
    statement = said(speaker, "assignment", target, " = ", value, target=target)
    statement.reads, statement.is_register = statement.reads[not reads_target :], not reads_target
    return statement


def effect(speaker: Speaker, instruction: Instruction) -> Statement:
    """Where it has a result, the statement is one expression, so that the result can be assigned or used in place."""
    if instruction.call:
        return call_statement(speaker, instruction)
    ordering = ", ".join(flag for flag in instruction.flags if flag in _ORDERINGS) or None
    if instruction.opcode in ("load", "store"):
        target, value, doubt = accessed(speaker, instruction)
        if value is not None and not isinstance(target, Dereference) and _binds_reference(speaker, instruction):
            target = Address(target)
        statement = said(speaker, "other", target) if value is None else assignment(speaker, target, value)
        statement.comment = "; ".join(filter(None, [doubt, ordering])) or None
    elif instruction.opcode == "error":
        statement = said(speaker, "other", Call("unreadable", ()))
        statement.comment = f"this line of the IR cannot be read: {instruction.error}"
    else:
        statement = said(speaker, "call", Call(_atomic_name(instruction), _atomic_arguments(speaker, instruction)))
        statement.comment = ordering
    return statement


def _binds_reference(speaker: Speaker, store: Instruction) -> bool:
    is_possible = store.types[0] == PTR and speaker.language.name == "c++"
    place = place_of_access(speaker.resolver, speaker.terms.trace.points[store])[0] if is_possible else None
    return place is not None and is_reference(place.type)


def _atomic_name(instruction: Instruction) -> str:
    if instruction.opcode == "atomicrmw" and instruction.flags:
        return "atomic_exchange" if instruction.flags[-1] == "xchg" else f"atomic_fetch_{instruction.flags[-1]}"
    return "atomic_compare_exchange" if instruction.opcode == "cmpxchg" else instruction.opcode


def _atomic_arguments(speaker: Speaker, instruction: Instruction) -> tuple[Expr, ...]:
    arguments, terms = operands(speaker, instruction), speaker.terms
    address = terms.trace.spelled(instruction, 0) if instruction.opcode in ("atomicrmw", "cmpxchg") else None
    if isinstance(address, Pointer):
        access = access_of(terms.unit, instruction.types[-1])
        place = speaker.resolver.of_access(address, access, terms.trace.points[instruction])
        if named := named_object(speaker, place, access):
            arguments[0] = Address(named)
    return tuple(arguments)


def call_fact(speaker: Speaker) -> Fact:
    """The call at the speaker's instruction, in its names."""
    assert speaker.point is not None
    terms = speaker.terms
    point = terms.trace.points[speaker.point.instruction]
    found = descriptors.passed(speaker.resolver, point) if terms.questions.has_descriptors else ()
    fact = Fact("call", speaker.language.name, is_brief=True)
    calls.describe_call(fact, speaker, {at: descriptors.describe(speaker, each) for at, each in found}, None)
    return fact


def call_arguments(speaker: Speaker, call: Instruction, fact: Fact) -> list[Expr]:
    trees = [_argument(speaker, call, *each) for each in enumerate(fact.arguments or [])]
    terms = speaker.terms
    if not terms.unit.is_fortran or not any(isinstance(tree, IrName) for tree in trees):
        return trees
    # flang copies a temporary's descriptor from slot to slot, and each slot has a name of its own.
    described = dict(descriptors.passed(speaker.resolver, terms.trace.points[call]))
    for at, tree in enumerate(trees):
        data = described[at].cells.base[0] if at in described else terms.trace.value(call, at)
        if isinstance(tree, IrName) and isinstance(data, Pointer) and data.base.kind is SymbolKind.CALL:
            trees[at] = terms.arrays.setdefault(data, tree)
        if isinstance(tree, IrName) and at in described:
            own = terms.trace.value(call, at)
            trees[at] = terms.arrays.setdefault(own, trees[at])
    return trees


def _argument(speaker: Speaker, call: Instruction, position: int, argument: Argument) -> Expr:
    value, type = call.operands[position], call.types[position]
    is_address = isinstance(speaker.terms.trace.spelled(call, position), Pointer)
    if argument.expr and (is_address or argument.constant is not None):
        match tree := speaker.tree_of(argument.expr):
            case Address(operand=Index(array=array, subscripts=(Constant(value=0),))) if (
                speaker.conventions.has_addresses
            ):
                return array
        return tree
    if is_address and argument.constant is not None and not isinstance(argument.constant, list | str):
        return Constant(argument.constant)  # in a temporary, to be passed by reference
    if is_variadic(call, position) and not is_address and isinstance(value, str):
        return speaker.computation().operand(call, position)
    return operand(speaker, value, type)


def call_statement(speaker: Speaker, call: Instruction) -> Statement:
    assert call.call is not None
    if copy := _whole_copy(speaker, call):
        return copy
    if (direct_callee(call) or "").startswith("@__kmpc_"):
        plain, comment = openmp_call(speaker, call)
        statement = said(speaker, "call", plain)
        statement.comment = comment
        return statement
    terms, fact = speaker.terms, call_fact(speaker)
    arguments, result = call_arguments(speaker, call, fact), None
    hidden = (at for at, attributes in enumerate(call.call.argument_attributes) if "sret" in attributes)
    signature = speaker.resolver.callees.signature(terms.trace.points[call])
    types = parameter_types(signature, call.call.argument_attributes) if signature else []
    # A fact has the object for a reference or a hidden result, but its address where the object has no name.
    is_address = [
        isinstance(tree, Address) or not each.expr for tree, each in zip(arguments, fact.arguments or [], strict=True)
    ]
    for position, type in enumerate(types):
        if is_reference(type) and is_address[position] and not _is_value_in_slot(speaker, call, position):
            arguments[position] = dereferenced(arguments[position])
    if (at := next(hidden, None)) is not None:
        given = arguments.pop(at)
        result = given if types and not is_address[at] else dereferenced(given)
    tree = _call_tree(speaker, call, fact, arguments)
    if isinstance(tree, Call) and signature and signature.types and is_reference(signature.types[0]):
        tree = Call(tree.name, tree.arguments, tree.receiver, signature.types[0])
    statement = assignment(speaker, result, tree) if result else said(speaker, "call", tree)
    if (
        isinstance(call.call.callee, str)
        and not direct_callee(call)
        and not tree.parts()[len(arguments) - fact.has_receiver :]
    ):
        statement.reads.append((_pointed_callee(speaker, call), statement.reads[0][1]))
    if terms.questions.sizes.site(call):
        statement.kind = "allocation"
        statement.allocation = terms.questions.fact(terms.trace.points[call], brief=True)
    return statement


def is_reference(type: source.SourceType | None) -> bool:
    """One of C++, which the source writes as the object and the IR holds as its address."""
    return (
        type is not None
        and isinstance(bare := type.bare, source.Pointer)
        and bare.sigil != "*"
        and bare.language == "c++"
    )


def _is_value_in_slot(speaker: Speaker, call: Instruction, position: int) -> bool:
    """A number that is passed in a temporary is written in place of the temporary's address."""
    value = speaker.terms.trace.value(call, position)
    base = value.base if isinstance(value, Pointer) else None
    return base is not None and base.is_temporary and base.type is not None and is_scalar(base.type)


def _call_tree(speaker: Speaker, call: Instruction, fact: Fact, arguments: list[Expr]) -> Expr:
    assert call.call is not None
    terms, symbol = speaker.terms, direct_callee(call)
    if symbol and symbol.startswith("@llvm."):
        has_flag = call.types[-1:] == (I1,) and isinstance(call.operands[-1], int)  # such as `volatile`
        return Call(intrinsic_name(symbol), tuple(arguments[: len(arguments) - has_flag]))
    if symbol:
        callee = terms.unit.callee(call)
        subprogram = terms.unit.info.subprogram(callee) if callee else None
        types = subprogram.signature.types if subprogram and subprogram.signature else ()
        this = types[1].bare if len(types) > 1 else None
        if subprogram and arguments and isinstance(this, source.Pointer) and this.is_this:
            return Call(_short(subprogram.name), tuple(arguments[1:]), dereferenced(arguments[0]))
        name, arguments = _short(fact.callee or symbol[1:]), arguments[fact.has_receiver :]
        is_located = name.startswith(_PANICS) and isinstance(call.operands[-1] if call.operands else None, str)
        return Call(name, tuple(arguments[: len(arguments) - (is_located and str(call.operands[-1])[0] == "@")]))
    if isinstance(call.call.callee, Opaque):
        return Call("asm", (Constant(call.call.callee.text.partition('"')[2].partition('"')[0]), *arguments))
    if dispatch := speaker.resolver.callees.dispatch(terms.trace.points[call]):
        return Call(dispatch.method.name, tuple(arguments[fact.has_receiver :]), speaker.place(dispatch.receiver))
    return Call(speaker.text(_pointed_callee(speaker, call)), tuple(arguments))


def _pointed_callee(speaker: Speaker, call: Instruction) -> Expr:
    assert call.call is not None
    return operand(speaker, call.call.callee, PTR)


def _short(name: str) -> str:
    return name if "operator" in name or name.startswith("<") else without_template_arguments(name)


def _whole_copy(speaker: Speaker, call: Instruction) -> Statement | None:
    """A `memcpy` of a whole struct is an assignment."""
    trace = speaker.terms.trace
    size = trace.value(call, 2) if len(call.operands) > 2 and effects_of(speaker.terms.unit, call).is_copy else None
    if not isinstance(size, int) or size <= 0 or call.result:
        return None
    ends = []
    for address in (trace.spelled(call, 0), trace.spelled(call, 1)):
        access = Access(size, "block")
        place = (
            speaker.resolver.of_access(address, access, trace.points[call]) if isinstance(address, Pointer) else None
        )
        is_whole = place and place.type.bare.size == size and place.path.rest == 0 and not place.ties
        if (
            place is None
            or not is_whole
            or place.alternatives
            or (isinstance(place.type.bare, source.Array) and speaker.conventions.has_addresses)
        ):
            return None
        ends.append(speaker.afresh().place(place))
    return assignment(speaker, ends[0], ends[1])
