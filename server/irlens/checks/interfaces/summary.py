"""Reduces a module to a `Unit`, in pieces that an editor can cache."""

from collections.abc import Callable, Iterable, Mapping

from irlens.checks.interfaces.calls import calls_in, is_comparable
from irlens.checks.interfaces.common_size import blocks_in
from irlens.checks.interfaces.model import Block, Procedure, Unit
from irlens.checks.interfaces.signatures import interface_of
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.function import Function
from irlens.ir.module import Module
from irlens.syntax.entities import EntityKind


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
        return Procedure(interface, is_exported, tuple(calls_in(analyzer, function)) if function.is_definition else ())
    except Exception as fault:  # It costs this function, and is counted.
        analyzer.faults.append(f"{function.name}: reading its interface and calls: {fault!r}")
        return Procedure(None, is_exported)


def summarize_globals(analyzer: Analyzer) -> Mapping[str, Block]:
    return dict(blocks_in(analyzer))


def assemble(
    file: str, module: Module, blocks: Mapping[str, Block], pieces: Iterable[tuple[Function, Procedure]]
) -> Unit:
    definitions: dict[str, tuple[int, Procedure]] = {}
    declarations: dict[str, tuple[int, Procedure]] = {}
    for function, piece in pieces:
        if function.is_definition:
            definitions[function.name] = module.line_of(function), piece
        elif piece.interface:
            declarations[function.name] = module.line_of(function), piece
    placed = {
        symbol: (module.line_of(variable), block)
        for symbol, block in blocks.items()
        if (variable := module.global_variable(symbol))
    }
    return Unit(file, definitions, declarations, placed)
