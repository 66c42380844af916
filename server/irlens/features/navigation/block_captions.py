"""What a control-flow graph says in the source's words: each block's line, and when each edge is taken."""

from collections import Counter
from dataclasses import dataclass, field

from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.markup import visible
from irlens.features.common.sources import Sources, place
from irlens.features.common.subjects import statement_of
from irlens.features.navigation.cfg import Edge, Graph
from irlens.ir.function import Function

_MOST_EDGES = 600  # No view draws more, so the function need not be analysed.


@dataclass(slots=True)
class Captions:
    places: dict[str, str] = field(default_factory=dict)  # by label: "grid.c:20"
    code: dict[str, str] = field(default_factory=dict)  # the text of that line
    conditions: dict[Edge, str] = field(default_factory=dict)


def captions(analyzer: Analyzer, function: Function, graph: Graph, sources: Sources) -> Captions:
    found, blocks = Captions(), function.body.by_label
    if len(graph.edges) > _MOST_EDGES:
        return found
    for node in graph.nodes:
        located = [at for each in blocks[node.label].instructions if (at := statement_of(analyzer.info, each))]
        # The optimiser moves code about, so the line with the most instructions says more than the first.
        for commonest, _ in Counter(map(place, located)).most_common(1):
            found.places[node.label] = visible(commonest)
            if source := sources.line(next(at for at in located if place(at) == commonest)):
                found.code[node.label] = visible(" ".join(source.text.split()))
    for edge in graph.edges:
        branch = blocks[edge.source].terminator
        is_conditional = branch and edge.label and branch.opcode in ("br", "switch") and not branch.error
        fact = analyzer.facts(function).of(branch, brief=True) if branch and is_conditional else None
        if fact and fact.condition and (text := _condition(fact.condition, edge.label or "")):
            found.conditions[edge] = visible(text)
    return found


def _condition(tested: str, label: str) -> str | None:
    """The second way out of a branch is `else`: with a NaN, the opposite of `a < b` is not `a >= b`."""
    plain = {"true": tested, "false": "else", "default": "else", "true, false": None}
    return plain.get(label, f"{tested} is {label}")
