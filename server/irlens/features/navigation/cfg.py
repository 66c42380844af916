"""The control-flow graph of a function, as data and as text for Graphviz and Mermaid."""

from collections.abc import Iterator
from dataclasses import dataclass

from irlens.features.common.markup import shorten, visible
from irlens.ir.blocks import Block
from irlens.ir.function import Function
from irlens.ir.module import Module
from irlens.ir.values import Instruction

_MOST_CASES = 8  # on one edge
_LONGEST_TEXT = 80  # Graphviz refuses a string of over 16 KB, and a far shorter one spoils the layout.


@dataclass(frozen=True, slots=True)
class Node:
    label: str
    line: int
    instructions: int
    reachable: bool
    loop_header: bool
    loop_depth: int


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    label: str | None  # when it is taken: "true", "default", "1, 2", "unwind"
    back: bool  # it leads to the header of a loop that holds its source


@dataclass(frozen=True, slots=True)
class Graph:
    function: str
    nodes: list[Node]  # the entry is first
    edges: list[Edge]


def graph(module: Module, function: Function) -> Graph:
    body, first = function.body, module.line_of(function)
    reachable = set(body.flow.order)
    # Of blocks that share a label, only one can be branched to.
    blocks = [block for block in body.blocks if body.by_label.get(block.label) is block]
    nodes = [
        Node(
            block.label,
            first + block.line,
            sum(instruction.debug is None for instruction in block.instructions),
            block in reachable,
            block in body.flow.loops,
            loop_depth(function, block),
        )
        for block in blocks
    ]
    return Graph(function.name, nodes, [edge for block in blocks for edge in _edges(function, block)])


def loop_depth(function: Function, block: Block) -> int:
    depth, loop = 0, function.body.flow.loop_of(block)
    while loop:
        depth, loop = depth + 1, loop.parent
    return depth


def _edges(function: Function, block: Block) -> Iterator[Edge]:
    flow = function.body.flow
    conditions: dict[str, list[str]] = {}
    if block.instructions:
        for label, condition in _conditions(block.instructions[-1]):
            conditions.setdefault(label, []).append(condition)
    for successor in dict.fromkeys(block.successors):
        back = flow.is_reachable(block) and flow.dominates(successor, block)
        yield Edge(block.label, successor.label, _listed(conditions.get(successor.label, [])), back)


def _listed(conditions: list[str]) -> str | None:
    if len(conditions) <= _MOST_CASES:
        return ", ".join(conditions) or None
    return f"{', '.join(conditions[: _MOST_CASES - 1])} and {len(conditions) - _MOST_CASES + 1} more"


def _conditions(terminator: Instruction) -> Iterator[tuple[str, str]]:
    conditions: tuple[str, ...] = ()
    if terminator.opcode == "br" and terminator.operands:
        conditions = ("true", "false")
    elif terminator.opcode == "switch":
        conditions = ("default", *map(str, terminator.operands[1:]))
    elif terminator.opcode == "invoke":
        conditions = ("return", "unwind")
    return zip(terminator.labels, conditions, strict=False)


def as_dot(graph: Graph) -> str:
    names = _identifiers(graph)
    lines = [f"digraph {_dot_string(graph.function)} {{", "  node [shape=box, fontname=monospace];"]
    for node in graph.nodes:
        style = ", style=dashed" if not node.reachable else ", style=bold" if node.loop_header else ""
        lines.append(f"  {names[node.label]} [label={_dot_string(node.label, f'line {node.line + 1}')}{style}];")
    for edge in graph.edges:
        options = [f"label={_dot_string(edge.label)}"] if edge.label else []
        options += ["style=dashed"] if edge.back else []
        suffix = f" [{', '.join(options)}]" if options else ""
        lines.append(f"  {names[edge.source]} -> {names[edge.target]}{suffix};")
    return "\n".join([*lines, "}"])


def as_mermaid(graph: Graph) -> str:
    names = _identifiers(graph)
    lines = ["flowchart TD"]
    lines += [f'  {names[node.label]}["{_mermaid_text(node.label)}<br>line {node.line + 1}"]' for node in graph.nodes]
    for edge in graph.edges:
        label = f'|"{_mermaid_text(edge.label)}"|' if edge.label else ""
        lines.append(f"  {names[edge.source]} {'-.->' if edge.back else '-->'}{label} {names[edge.target]}")
    lines += [f"  style {names[node.label]} stroke-dasharray: 4" for node in graph.nodes if not node.reachable]
    return "\n".join(lines)


def _identifiers(graph: Graph) -> dict[str, str]:
    return {node.label: f"b{index}" for index, node in enumerate(graph.nodes)}


def _dot_string(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(shorten(visible(line), _LONGEST_TEXT).translate(escapes) for line in lines) + '"'


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, Markdown and `%%` directives inside labels, so all but plain characters become entities."""
    sigil, rest = ("%", text[1:]) if text.startswith("%") else ("", text)
    return sigil + "".join(
        c if c.isalnum() or c in " .,-" else f"#{ord(c)};" for c in shorten(visible(rest), _LONGEST_TEXT)
    )
