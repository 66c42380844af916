"""Debug info that reads a descriptor wrongly."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from irlens.checks.descriptors.subject import Subject
from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.literals import replacement, token_span
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.headers.debug_info import WrongRank, wrong_offsets, wrong_ranks, wrong_ranks_in
from irlens.ir.module import GlobalVariable, Module
from irlens.ir.values import Node, Ref

RULE = Rule(
    "descriptor-debug-info",
    "warning",
    "Debug info reads a bound from the wrong field, or for a rank that the descriptor does not have",
    """\
A debugger finds an array's bounds by the offsets in its subranges. For dimension `d`, from 0, the lower bound is at
`24+24d`, the count at `32+24d` and the stride at `40+24d`, and there is one subrange for each dimension. With any other
it shows the wrong elements, though the program runs correctly.

```llvm
!12 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 40, DW_OP_deref))
; the extent of dim 1 is at offset 32, but the debug info reads it from 40, the stride of dim 1
```
""",
)

_FIELDS = ("lowerBound:", "count:", "stride:")  # in the order of a dimension's parts


def check_module(analyzer: Analyzer) -> Iterator[Finding]:
    """Arrays share their subranges, so each is reported once."""
    module, reported = analyzer.module, set()
    for node, array, dimension, part, stated, right, wanted, read in wrong_offsets(analyzer):
        line = module.metadata.line_of(node.number or 0) or 0
        span = _offset_span(module, node, dimension, part, stated) or Span(line)
        if span not in reported:
            reported.add(span)
            what = f"the {read}" if read else "which is no field of it"
            message = f"the {wanted} is at offset {right}, but the debug info reads it from {stated}, {what}"
            related = (Related(f"a descriptor of rank {len(array.subranges)}", Span(line)),)
            fixes = replacement(span, "the offset", right)
            yield Finding(RULE.code, RULE.severity, message, span, array.declaration, related, fixes)


def _offset_span(module: Module, array: Node, dimension: int, part: int, offset: int) -> Span | None:
    metadata = module.metadata
    subranges = metadata.node(array.fields.get("elements"))
    subrange = subranges.items[dimension] if subranges and dimension < len(subranges.items) else None
    line = metadata.line_of(subrange.number) if isinstance(subrange, Ref) else None
    if line is None:
        return None
    tokens = dropwhile(lambda token: token.text != _FIELDS[part], module.tokens(line))
    inside = takewhile(lambda token: token.text != ")", tokens)
    return next((token_span(module, line, token) for token in inside if token.text == str(offset)), Span(line))


def check(subject: Subject) -> Iterator[Finding]:
    for found in wrong_ranks(subject.study):
        assert found.record is not None
        yield _report(
            found, subject.span(found.record), subject.defined(f"a descriptor of rank {found.rank}", found.storage)
        )


def check_global(analyzer: Analyzer, storage: GlobalVariable) -> Iterator[Finding]:
    for found in wrong_ranks_in(analyzer, storage):
        line = analyzer.module.metadata.line_of(found.variable.number)
        related = () if line is None else (Related("its debug info", Span(line)),)
        yield _report(found, Span(analyzer.module.line_of(storage)), related)


def _report(found: WrongRank, span: Span, related: tuple[Related, ...]) -> Finding:
    message = (
        f"the descriptor of {found.variable.name} has rank {found.rank}, "
        f"but its debug info reads the bounds of rank {found.declared}"
    )
    return Finding(RULE.code, RULE.severity, message, span, found.variable.declaration, related)
