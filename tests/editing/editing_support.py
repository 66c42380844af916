"""What the tests of checking and editing share."""

import functools

from llvm_judge import complaint

from irlens.checks import ir
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from support import FIXTURES


def fixture(name):
    return (FIXTURES / "editing" / name).read_text()


def module_from(text):
    return Module(text.encode())


def findings_in(text):
    analyzer = Analyzer(module_from(text))
    found = list(ir.check_module(analyzer))
    for function in analyzer.module.functions():
        found += ir.check_function(analyzer, function)
    return sorted(found, key=lambda finding: finding.span.line)


def errors_in(text):
    return [finding for finding in findings_in(text) if finding.severity == "error"]


def cursor(text, needle, offset=0):
    """The line and the byte column of the first `needle`."""
    before = text[: text.index(needle) + offset]
    return before.count("\n"), len(before.rpartition("\n")[2].encode())


def covered(text, span):
    return text.split("\n")[span.line].encode()[span.start : span.end].decode().strip()


def applied(text, replacements):
    lines = text.encode().split(b"\n")
    for span, new in reversed(sorted(replacements, key=lambda each: (each[0].line, each[0].start))):
        lines[span.line] = lines[span.line][: span.start] + new.encode() + lines[span.line][span.end :]
    return b"\n".join(lines).decode()


@functools.cache
def valid_fixtures():
    """Some fixtures are broken on purpose, or come from an LLVM whose syntax this one rejects."""
    texts = {str(path.relative_to(FIXTURES)): path.read_bytes() for path in sorted(FIXTURES.rglob("*.ll"))}
    return {name: data.decode() for name, data in texts.items() if data.isascii() and not complaint(data.decode())}
