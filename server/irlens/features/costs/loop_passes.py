"""Whether the vectoriser has been over a module. If it has not, a scalar loop tells nothing."""

import re
from collections.abc import Iterable, Sequence

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.remarks import Remark
from irlens.ir.flow import Loop
from irlens.ir.module import Function, Module

_THIN = "with -flto=thin, loops are vectorised only when linking, so they are not judged: build with -flto or without"
_UNTOUCHED = (
    "no loop was vectorised or unrolled, as with flang's -O1 or -flto=thin, so loops are not judged: "
    "build with -O2, and with -flto or without"
)
_VECTORISED_OR_UNROLLED = re.compile(rb"llvm\.loop\.isvectorized|%xtraiter")
_OF_THE_VECTORISER = ("vectorised", "not vectorised", "reduction")


def why_loops_are_not_judged(analyzer: Analyzer, remarks: Sequence[Remark]) -> str | None:
    if _is_flagged_thin(analyzer.module):
        return _THIN
    return _UNTOUCHED if analyzer.info.language == "fortran" and _is_untouched(analyzer, remarks) else None


def _is_flagged_thin(module: Module) -> bool:
    """clang flags both kinds of LTO, and the full one again."""
    nodes = filter(None, map(module.metadata.node, module.metadata.named("llvm.module.flags")))
    flags = {node.items[1] for node in nodes if len(node.items) > 1 and isinstance(node.items[1], str)}
    return "EnableSplitLTOUnit" in flags and "ThinLTO" not in flags


def _is_untouched(analyzer: Analyzer, remarks: Sequence[Remark]) -> bool:
    """flang leaves no mark of ThinLTO. It shows only in plain loops, of which not one was vectorised or unrolled."""
    if _VECTORISED_OR_UNROLLED.search(analyzer.module.buffer.data):
        return False
    if any(each.topic in _OF_THE_VECTORISER for each in remarks):
        return False
    plain = [each for each in _optimised(analyzer) if any(map(_is_plain, each.body.flow.loops.values()))]
    loops = (loop for each in plain for loop in analyzer.facts(each).source_loops())
    return bool(plain) and not any(each.unroll for loop in loops for each in loop.versions.values())


def _optimised(analyzer: Analyzer) -> Iterable[Function]:
    defined = (each for each in analyzer.module.functions() if each.is_definition)
    return (each for each in defined if (subprogram := analyzer.info.subprogram(each)) and subprogram.is_optimised)


def _is_plain(loop: Loop) -> bool:
    """It has no branch, and calls no routine."""
    callees = (str(each.call.callee) for each in loop.header.instructions if each.call)
    return len(loop.blocks) == 1 and all(each.startswith("@llvm.") for each in callees)
