"""Asks the engine about the line of a small module that is marked `; here`."""

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module


def fact_here(text, settings=None):
    analyzer = Analyzer(Module(text.encode()), settings)
    line = next(number for number, each in enumerate(text.split("\n")) if each.endswith("; here"))
    function = analyzer.module.function_at(line)
    fact = analyzer.facts(function).of(function.body.at_line(line - analyzer.module.line_of(function)))
    assert analyzer.faults == []
    return fact


def constant_here(text):
    fact = fact_here(text)
    return fact.constant if fact else None
