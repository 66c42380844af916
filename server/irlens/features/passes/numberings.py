"""Counts out which numbers a function's variables have in a dump that holds no metadata.

LLVM numbers nodes depth first. A subprogram's retained variables come after it, with only the nodes between them that
nothing earlier led to. What is earlier depends on the printer: all the functions before this one, or for the dump of
a loop pass, only the module's globals and named metadata.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from irlens.engine.facts.analyzer import Analyzer
from irlens.ir.metadata import Metadata
from irlens.ir.module import Function
from irlens.ir.values import Metadatum, Node, Ref

_FIRST_ATTACHMENT = re.compile(r" ![A-Za-z_][-\w.]* !(\d+)")
_BEFORE_VARIABLES = ("file", "scope", "type", "declaration")  # in the order of a subprogram's operands


class Numbering(NamedTuple):
    variables: dict[int, int]  # each one's number in the base, by its distance from the subprogram's
    size: int  # the distance of the first node that the subprogram does not lead to

    def fits(self, recorded: Collection[int]) -> bool:
        """Whether it has a variable at each of these distances that lies within it."""
        return all(distance in self.variables for distance in recorded if 0 < distance < self.size)


def numberings(base: Analyzer, function: Function) -> list[Numbering]:
    """None where the subprogram retains no variables, as flang's do not."""
    own = function.dbg
    found = (_numbering(base, own, earlier) for earlier in (own, _shared_count(base)) if earlier <= own) if own else ()
    return [each for each in found if each.variables]


def _numbering(base: Analyzer, own: int, earlier: int) -> Numbering:
    """The nodes below `earlier` have their numbers already."""
    metadata, seen, variables = base.module.metadata, {own}, {}
    fields = subprogram.fields if (subprogram := metadata.node(own)) else {}
    _visit(metadata, map(fields.get, _BEFORE_VARIABLES), seen, earlier)
    if (retained := metadata.node(fields.get("retainedNodes"))) and retained.number and retained.number >= earlier:
        seen.add(retained.number)
        for item in retained.items:
            if isinstance(item, Ref) and item.number not in seen and base.info.variable(item):
                variables[len(seen)] = item.number
            _visit(metadata, [item], seen, earlier)
    _visit(metadata, fields.values(), seen, earlier)
    return Numbering(variables, len(seen))


def _shared_count(base: Analyzer) -> int:
    """The nodes of the globals and the named metadata come first, and then the first function's attachments."""
    headers = (function.text.partition(b"\n")[0].decode(errors="replace") for function in base.module.functions())
    return next((int(found[1]) for header in headers if (found := _FIRST_ATTACHMENT.search(header))), 0)


def _visit(metadata: Metadata, roots: Iterable[Metadatum], seen: set[int], earlier: int) -> None:
    pending = list(roots)
    for each in pending:
        if isinstance(each, Node):
            pending += _operands(each)
        elif isinstance(each, Ref) and each.number >= earlier and each.number not in seen:
            seen.add(each.number)
            pending.append(metadata.node(each))


def _operands(node: Node) -> Iterator[Metadatum]:
    yield from node.fields.values()
    yield from node.items
