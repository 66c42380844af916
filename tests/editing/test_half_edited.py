"""Every editing feature answers on broken text, with places that exist and edits that do not overlap."""

import contextlib
import random
from itertools import pairwise

import pytest
from editing_support import findings_in, fixture, module_from
from mutations import mutant

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.editing import refactorings
from irlens.features.editing.completion import complete
from irlens.features.editing.rename import CannotRename, rename
from irlens.features.editing.signature import signature_at
from irlens.features.hover.explain import explain
from irlens.features.navigation import call_graph, cfg, outline, source_links, symbols
from irlens.features.navigation.colouring import coloured
from support import rounds

TEXTS = [fixture(name) for name in ("tour.O2.ll", "shapes.O2.ll", "aggregates.ll")]


def assert_exists(module, span):
    assert 0 <= span.line < module.buffer.line_count
    assert span.start is None or 0 <= span.start <= span.end <= len(module.buffer.line(span.line))


def assert_applicable(module, replacements):
    spans = sorted((span for span, _ in replacements), key=lambda span: (span.line, span.start, span.end))
    for span in spans:
        assert_exists(module, span)
    assert all(a.line < b.line or a.end <= b.start for a, b in pairwise(spans))


def ask_at(analyzer, line, column):
    module = analyzer.module
    if symbol := symbols.symbol_at(module, line, column):
        for span in symbols.definitions(module, symbol):
            assert_exists(module, span)
        assert {use.name for use in symbols.uses(module, symbol)} == {symbol.name}
    with contextlib.suppress(CannotRename):
        assert_applicable(module, rename(module, line, column, "fresh"))
    if completions := complete(analyzer, line, column):
        assert_exists(module, completions.span)
    explain(module, line, column)
    for feature in (signature_at, source_links.source_lines, source_links.declaration, source_links.type_declaration):
        feature(analyzer, line, column)
    assert all(a.end <= b.start for a, b in pairwise(coloured(module, line)))


def ask_of(analyzer, function):
    module = analyzer.module
    graph = cfg.graph(module, function)
    assert {edge.target for edge in graph.edges} <= {node.label for node in graph.nodes}
    call_graph.callers(module, function), call_graph.callees(module, function)
    for refactoring in refactorings.refactorings(analyzer, function):
        assert_applicable(module, refactoring.edits(analyzer, function))


@pytest.mark.fuzz
def test_features_on_broken_text():
    for seed in range(rounds(40)):
        text, chance = mutant(seed, TEXTS), random.Random(seed)
        for again in range(5):
            text = mutant(f"{seed} {again}", [text])
        analyzer = Analyzer(module := module_from(text))
        findings = findings_in(text)
        for finding in findings:
            assert_exists(module, finding.span)
            for fix in finding.fixes:
                assert_applicable(module, fix.replacements)
        for item in outline.outline(module):
            assert all(
                item.span.line <= each.span.line <= each.last_line <= item.last_line for each in (item, *item.children)
            )
        assert all(first < last < module.buffer.line_count for first, last in outline.folds(module))
        for line in [finding.span.line for finding in findings[:4]] + chance.sample(range(text.count("\n")), 4):
            for column in (2, chance.randint(0, 60), 1000):
                ask_at(analyzer, line, min(column, len(module.buffer.line(line))))
            if function := module.function_at(line):
                ask_of(analyzer, function)
