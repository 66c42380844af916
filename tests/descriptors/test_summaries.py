"""What callees leave, as hovers and stories tell it. The rules' own cases need a compiler: see `test_misuse.py`."""

from breaking import text_of

from irlens.checks.interfaces import summarize
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.hover import hover
from irlens.ir.module import Module
from irlens.workspace.cache.encoding import decode, encode
from irlens.workspace.index import Index

TEXT = text_of("descriptors/callees.O0.ll")


def hover_on(code):
    return hover(Analyzer(Module(TEXT.encode())), TEXT.count("\n", 0, TEXT.index(code)), None).plain


def test_a_hover_has_the_bounds_that_a_callee_gave():
    told = "setup leaves g%rho allocated, with the bounds (0:cells+1, 1:3)"
    assert told in hover_on("call void @_QMcalleesPsetup")
    assert told in hover_on("store double 7.0")
    assert "setup leaves" not in hover_on("store double 8.0")
    assert "release leaves g%rho unallocated" in hover_on("call void @_QMcalleesPrelease")


def test_a_stored_summary_tells_the_story_of_a_fault():
    index = Index()
    index.update(decode(encode(summarize(Analyzer(Module(TEXT.encode())), "a.ll"))))
    (finding,) = index.check("a.ll")
    assert (finding.source.line, finding.message) == (21, "g%rho is not allocated here, but this writes it")
    assert [(each.source.line, each.message) for each in finding.related] == [
        (13, "g%rho is deallocated here"),
        (20, "by this call of release"),
    ]
