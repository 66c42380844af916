"""Breaks one thing in real compiler output, and gives what the rules say of it."""

from irlens.checks import run
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import FIXTURES

HEADER = "ptr, i64, i32, i8, i8, i8, i8"


def text_of(name):
    return (FIXTURES / name).read_text()


def broken(text, after, old, new):
    """The text with the first `old` that follows `after` replaced, and the line of the change, from 0."""
    at = text.index(old, text.index(after))
    return text[:at] + new + text[at + len(old) :], text.count("\n", 0, at)


def findings(text):
    """Those of the rules on descriptors and memory."""
    analyzer = Analyzer(Module(text.encode()))
    found = run.check_globals(analyzer, syntax=False)
    for function in analyzer.module.functions():
        found += run.check_function(analyzer, function, syntax=False) if function.is_definition else []
    assert analyzer.faults == []
    return found


def fixed(text, finding):
    (fix,) = finding.fixes
    lines = text.split("\n")
    for span, new in fix.replacements:
        lines[span.line] = lines[span.line][: span.start] + new + lines[span.line][span.end :]
    return "\n".join(lines)
