"""Every question that the features answer, so that property tests can put them all."""

from functools import partial

from irlens.checks import interfaces, run
from irlens.features.common.advice import debug_info_note
from irlens.features.common.sources import NO_SOURCES
from irlens.features.editing.completion import complete
from irlens.features.editing.signature import signature_at
from irlens.features.hints.placement import hints
from irlens.features.hover import hover
from irlens.features.listings.records import records
from irlens.features.listings.show import show
from irlens.features.listings.sites import sites
from irlens.features.navigation import call_graph, cfg, outline, source_links, symbols
from irlens.features.navigation.colouring import coloured
from irlens.features.types.layout_view import layout_view
from irlens.workspace.index import Index
from support.reading import plain


def navigation(analyzer, line, column):
    module = analyzer.module
    symbol = symbols.symbol_at(module, line, column)
    return symbol and (symbols.definitions(module, symbol), [use.token for use in symbols.uses(module, symbol)])


def colours(analyzer, line, column):
    return list(coloured(analyzer.module, line))


def findings(analyzer, function):
    return run.check_function(analyzer, function)


def shown(analyzer, function):
    return show(analyzer, function, function.body.instructions, (), NO_SOURCES)


def graphs(analyzer, function):
    return cfg.graph(analyzer.module, function), list(call_graph.callees(analyzer.module, function).items())


def all_hints(analyzer):
    return debug_info_note(analyzer), list(hints(analyzer, 0, analyzer.module.buffer.line_count))


def all_sites(analyzer):
    return list(sites(analyzer))


def structure(analyzer):
    return list(outline.outline(analyzer.module)), list(outline.folds(analyzer.module))


def interface_findings(analyzer):
    index = Index()
    index.update(interfaces.summarize(analyzer, "a.ll"))
    return index.check("a.ll")


_AT_A_POSITION = (
    *(hover, layout_view, navigation, colours, complete, signature_at),
    *(source_links.declaration, source_links.type_declaration, source_links.source_lines),
)
_OF_A_DEFINITION = (records, findings, shown, graphs)
_OF_THE_MODULE = (all_hints, all_sites, structure, run.check_globals, interface_findings)


def positions(rng, module, near, count):
    """Tokens on the lines about an offset, and on any lines."""
    middle, last = module.buffer.line_of(near), module.buffer.line_count - 1
    lines = [min(max(middle + rng.randint(-2, 4), 0), last) for _ in range(count)]
    lines += [rng.randint(0, last) for _ in range(count)]
    starts = [[token.start - module.buffer.offset_of(line) for token in module.tokens(line)] for line in lines]
    return [(line, rng.choice(columns or [0])) for line, columns in zip(lines, starts, strict=True)]


def questions(analyzer, at):
    module = analyzer.module
    asked = {(ask.__name__,): partial(ask, analyzer) for ask in _OF_THE_MODULE}
    asked |= {(ask.__name__, *where): partial(ask, analyzer, *where) for ask in _AT_A_POSITION for where in at}
    for function in module.functions():
        for ask in _OF_A_DEFINITION if function.is_definition else ():
            asked[ask.__name__, module.line_of(function)] = partial(ask, analyzer, function)
    return asked | {("records", module.line_of(g)): partial(records, analyzer, g) for g in module.global_variables()}


def answers(analyzer, at, rng):
    """Asked in a random order, on which no answer may depend."""
    asked = list(questions(analyzer, at).items())
    rng.shuffle(asked)
    return {question: plain(ask()) for question, ask in asked}
