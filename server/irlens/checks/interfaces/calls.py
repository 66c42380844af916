"""What each call of an external procedure passes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from irlens.checks.finding import Span
from irlens.checks.interfaces.data import constant_count, from_source
from irlens.checks.interfaces.model import Call, Interface, Parameter
from irlens.checks.interfaces.overlays import is_overlaid
from irlens.checks.interfaces.parameters import bare_data, c_pointee
from irlens.checks.interfaces.signatures import is_legacy_name, is_module_procedure, plain_interface
from irlens.checks.libraries.tables import routine
from irlens.debuginfo import types as source
from irlens.debuginfo.info import DebugInfo
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.faults.actuals import actuals_of, lengths_of
from irlens.engine.facts.faults.plain_calls import arguments_of
from irlens.engine.facts.model import Argument, Descriptor
from irlens.fortran.type_codes import is_character, type_of
from irlens.ir.function import Function
from irlens.ir.values import Instruction

_CALLEE = re.compile(rb"(@(?!llvm\.|_FortranA|_Z|__kmpc_)[-\w.$]++)\(([^\n]*)")
_BEFORE_CALLEE = re.compile(rb"(?:call|invoke) [^@;\n]*+\Z")
_USE = re.compile(rb'%(?:[-\w.$]++|"[^"\n]*+")(?! =|, !\d)')
_POSITION = re.compile(rb"!dbg !(\d+)")
# No program defines these, and following what is passed to them would put most C functions through the engine.
_C_LIBRARY = re.compile(
    r"@(?:__\w+|CFI_\w+|(?:m|c|re)alloc|free|(?:mem|str|f|sn|s|v|vf|vs|vsn|)printf|mem(?:cpy|move|set|cmp|chr)"
    r"|str(?:n?(?:len|cmp|cpy|cat)|r?chr|str|dup|c?spn|to[dl])|f(?:open|close|read|write|flush|put[cs]|get[cs])"
    r"|puts|[fs]scanf|bcmp|qsort|exit|abort|getenv)"
)


def is_comparable(symbol: str) -> bool:
    """C++ puts the types in the name, so the linker has already compared them."""
    return not symbol.startswith(("@llvm.", "@_FortranA", "@_Z")) and not _C_LIBRARY.fullmatch(symbol)


def calls_in(analyzer: Analyzer, function: Function) -> Iterator[Call]:
    """Searches the text, so that a body is parsed only if it has a call whose arguments must be followed."""
    text, line, counted = function.text, 0, 0
    subprogram = analyzer.info.subprogram(function)
    is_fortran = (subprogram.language if subprogram else analyzer.info.language) == "fortran"
    used_names = cache(lambda: set(_USE.findall(text)))
    for found in _CALLEE.finditer(text):
        symbol, start = found[1].decode(), text.rfind(b"\n", 0, found.start()) + 1
        if not _BEFORE_CALLEE.search(text, start, found.start()) or not _may_disagree(analyzer, symbol, is_fortran):
            continue
        line, counted = line + text.count(b"\n", counted, found.start()), found.start()
        span = Span(line, found.start(1) - start, found.end(1) - start)
        if is_module_procedure(symbol) and is_fortran:
            if b";" not in text[start:counted]:
                position = _POSITION.search(found[2])
                yield Call(symbol, span, analyzer.info.location(int(position[1])) if position else None, None)
        elif (call := function.body.at_line(line)) and call.call and call.call.callee == symbol:
            passed = _passed(analyzer, function, call, symbol, is_fortran)
            is_used = is_fortran or (call.result or "").encode() in used_names()
            plain = Call(symbol, span, analyzer.info.location(call.dbg), passed, is_used)
            yield _with_values(analyzer, function, call, plain, passed)


def _with_values(
    analyzer: Analyzer, function: Function, instruction: Instruction, call: Call, passed: Interface
) -> Call:
    """The hidden lengths, and for a library all that is known of the arguments."""
    if row := routine(call.symbol):
        is_sized = bool(row.buffers) or any(dummy.kind == "status" for dummy in row.dummies)
        if row.is_checked and not is_sized:
            return call
        actuals, is_conditional = actuals_of(analyzer, function, instruction, is_sized)
        return replace(call, actuals=actuals, is_conditional=is_conditional)
    return (
        replace(call, lengths=lengths_of(analyzer, function, instruction, passed.lengths)) if passed.lengths else call
    )


def _may_disagree(analyzer: Analyzer, symbol: str, from_fortran: bool) -> bool:
    callee = analyzer.module.function(symbol) if is_comparable(symbol) else None
    if not callee or not callee.is_definition:
        return callee is not None
    # Within one source file the compiler has checked the call, unless it goes to a Fortran external procedure.
    subprogram = analyzer.info.subprogram(callee)
    to_fortran = subprogram.language == "fortran" if subprogram else from_fortran
    return to_fortran != from_fortran or (to_fortran and is_legacy_name(symbol) and not is_module_procedure(symbol))


def _passed(analyzer: Analyzer, function: Function, call: Instruction, symbol: str, is_fortran: bool) -> Interface:
    attributes = call.call.argument_attributes if call.call else ()
    slots = [(t, attributes[at] if at < len(attributes) else {}) for at, t in enumerate(call.types)]
    plain = plain_interface(symbol, slots, call.type, is_fortran)
    if all(parameter.passing != "address" for parameter in plain.parameters):
        return plain
    arguments = arguments_of(analyzer, function, call)
    if not arguments or len(arguments) != len(slots):
        return plain
    parameters = list(plain.parameters)
    for at, parameter in enumerate(plain.parameters):
        if parameter.passing == "address":
            slot = at + plain.result_in_memory
            seen = _observe(arguments[slot], is_fortran, analyzer.info)
            is_plain_data = (
                is_fortran and seen.passing == "reference" and seen.data and seen.data.category != "character"
            )
            if is_plain_data and is_overlaid(call.operands[slot], function.body, analyzer.info):
                seen = Parameter("reference")
            parameters[at] = replace(seen, observed=True)
    return replace(plain, parameters=tuple(parameters))


def _observe(argument: Argument, is_fortran: bool, info: DebugInfo) -> Parameter:
    if argument.descriptor:
        return replace(_descriptor(argument.descriptor, info), name=argument.expr)
    if not argument.pointee:
        return Parameter("address", name=argument.expr)
    parameter = _fortran_actual(argument.pointee, argument.expr) if is_fortran else c_pointee(argument.pointee)
    count = parameter.count if argument.whole else None if is_fortran else _decayed_count(argument)
    if is_fortran and count is None and parameter.rank and _is_whole_local(argument):
        count = constant_count(argument.pointee)  # Only a dummy's last extent of 1 may stand for more.
    is_string = parameter.data is not None and parameter.data.category == "character"
    return replace(parameter, name=argument.expr, count=None if is_fortran and is_string else count)


def _is_whole_local(argument: Argument) -> bool:
    storage = argument.points_into.allocation if argument.points_into and argument.whole else None
    return bool(storage and argument.pointee and storage.bytes == argument.pointee.bare.size)


def _decayed_count(argument: Argument) -> int | None:
    """C passes an array as the address of its first element."""
    target = argument.points_into
    array = target.allocation if target and target.offset == 0 else None
    if not array or not array.shape or not array.element or not argument.pointee:
        return None
    return array.count if isinstance(array.count, int) and array.element.bare is argument.pointee.bare else None


def _fortran_actual(pointee: source.SourceType, expr: str | None) -> Parameter:
    parameter = bare_data(pointee)
    is_element = parameter.rank == 0 and expr is not None and expr.endswith(")")
    return replace(parameter, rank=None) if is_element else parameter


def _descriptor(descriptor: Descriptor, info: DebugInfo) -> Parameter:
    element = None if descriptor.type_code is None else type_of(descriptor.type_code, info)
    data = from_source(element) if element else None
    if data and is_character(descriptor.type_code):  # C spells it `char`
        data = replace(data, category="character")
    if data and descriptor.type:
        data = replace(data, spelling=descriptor.type)
    return Parameter("descriptor", data, rank=descriptor.rank, attribute=descriptor.attribute)
