"""Reduces a module to a `Unit`, in pieces that an editor can cache."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from irlens.checks import lifetimes
from irlens.checks.interfaces.calls import calls_in, is_comparable
from irlens.checks.interfaces.common_size import blocks_in
from irlens.checks.interfaces.model import Block, Interface, Procedure, Unit
from irlens.checks.interfaces.signatures import interface_of, is_legacy_name
from irlens.checks.memory import shape_mismatch, subscript_range
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.summaries.model import Summary, Variable
from irlens.engine.facts.summaries.summarize import summary_of, variables_of
from irlens.ir.function import Function
from irlens.ir.module import Module
from irlens.settings import Settings
from irlens.syntax.entities import EntityKind

_NEED_SUMMARIES = (*lifetimes.RULES, shape_mismatch.RULE, subscript_range.RULE)
_SHORT = 60  # lines


def summarize(analyzer: Analyzer, file: str, visit: Callable[[Function], object] = lambda _: None) -> Unit:
    """`visit` is shown each definition in turn, so that it can share the analysis while that is still cached."""
    module, pieces = analyzer.module, []
    for function in filter(None, map(module.function_of, module.entities(EntityKind.DEFINE))):
        visit(function)
        pieces.append((function, summarize_function(analyzer, function)))
    # flang declares every binding of every type that it uses, and calls few of them by name.
    called = filter(
        None, map(module.function, dict.fromkeys(call.symbol for _, piece in pieces for call in piece.calls))
    )
    pieces += [(callee, summarize_function(analyzer, callee)) for callee in called if not callee.is_definition]
    return assemble(file, module, summarize_globals(analyzer), pieces)


def summarize_function(analyzer: Analyzer, function: Function) -> Procedure:
    """For a definition or a declaration. It holds while the function's stamp and the module's generation do."""
    is_exported = function.linkage not in ("private", "internal")
    try:
        interface = interface_of(function, analyzer.info) if is_exported and is_comparable(function.name) else None
        if not function.is_definition:
            return Procedure(interface, is_exported)
        calls = tuple(calls_in(analyzer, function))
        return Procedure(interface, is_exported, calls, _summary(analyzer, function, interface))
    except Exception as fault:  # It costs this function, and is counted.
        analyzer.faults.append(f"{function.name}: reading its interface and calls: {fault!r}")
        return Procedure(None, is_exported)


def needs_summaries(settings: Settings) -> bool:
    return any(settings.rules.get(rule.code) != "off" for rule in _NEED_SUMMARIES)


def _summary(analyzer: Analyzer, function: Function, interface: Interface | None) -> Summary | None:
    """A C function gets one only if Fortran is likely to call it, and it may use a scalar that it is given."""
    if not needs_summaries(analyzer.settings):
        return None
    if analyzer.unit.is_fortran:
        return summary_of(analyzer, function)
    scalars = (each for each in interface.parameters if each.passing == "reference") if interface else ()
    takes_scalar = any(each.data and each.data.category in ("integer", "real", "logical") for each in scalars)
    is_likely = is_legacy_name(function.name) or function.line_count < _SHORT
    return summary_of(analyzer, function) if takes_scalar and is_likely else None


class Globals(NamedTuple):
    blocks: Mapping[str, Block]
    variables: Mapping[str, Variable]
    is_fortran: bool


def summarize_globals(analyzer: Analyzer) -> Globals:
    return Globals(dict(blocks_in(analyzer)), variables_of(analyzer), analyzer.unit.is_fortran)


def assemble(file: str, module: Module, globals_: Globals, pieces: Iterable[tuple[Function, Procedure]]) -> Unit:
    definitions: dict[str, tuple[int, Procedure]] = {}
    declarations: dict[str, tuple[int, Procedure]] = {}
    for function, piece in pieces:
        if function.is_definition:
            definitions[function.name] = module.line_of(function), piece
        elif piece.interface:
            declarations[function.name] = module.line_of(function), piece
    placed = {
        symbol: (module.line_of(variable), block)
        for symbol, block in globals_.blocks.items()
        if (variable := module.global_variable(symbol))
    }
    return Unit(file, definitions, declarations, placed, globals_.variables, globals_.is_fortran)
