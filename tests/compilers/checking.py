"""Compiles sources as one build, and checks them together."""

import subprocess
from pathlib import Path

from irlens.checks import run
from irlens.checks.interfaces import summarize
from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.module import Module
from irlens.workspace.index import Index

_COMPILERS = {".f90": ["flang-22", "-fopenmp"], ".c": ["clang-22", "-I/usr/lib/llvm-22/include/flang"]}


def warnings_of(sources, level, folder, flags=()):
    """Each finding, by its source file's name, line and code. The sources are compiled in the order given."""
    index, found = Index(), []
    for source in sources:
        command = [*_COMPILERS[source.suffix], f"-{level}", "-g", "-w", "-S", "-emit-llvm", *flags, source, "-o", "-"]
        analyzer = Analyzer(Module(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout))

        def visit(function, analyzer=analyzer):
            found.extend(run.check_function(analyzer, function, syntax=False))

        index.update(summarize(analyzer, source.name, visit))
        assert analyzer.faults == []
    found += [finding for source in sources for finding in index.check(source.name)]
    assert index.faults == []
    return [((Path(each.source.file).name, each.source.line, each.code), each) for each in found]
