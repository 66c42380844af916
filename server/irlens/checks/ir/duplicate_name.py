"""A name that is defined twice."""

from collections.abc import Iterator
from itertools import islice

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.ir.excerpt import nodes_in_order
from irlens.checks.ir.subject import Subject, report
from irlens.checks.spans import name_span, span_between
from irlens.ir.local_names import is_numbered
from irlens.ir.module import Module
from irlens.syntax.entities import NODE_START, Entity, EntityKind

RULE = Rule(
    "duplicate-name",
    "error",
    "A name is defined more than once",
    """\
The parameters, values and blocks of a function share one set of names, and so do the functions and variables of a
module. A function cannot be both declared and defined. Types, comdats and metadata nodes each have a set of their own.

```llvm
%x = load i32, ptr %p
%x = add i32 %x, 1    ; %x is already defined
```

An unnamed parameter, block or result takes the next number, so it can clash with a number that is written out.
""",
)

_MAY_REPEAT = (EntityKind.ATTRIBUTES, EntityKind.NAMED_METADATA, EntityKind.OTHER)


def check(subject: Subject) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for name, line in subject.definitions if subject.repeated else ():
        if name in first:
            original = subject.definition(name, first[name])
            reason = _why_taken(subject, name, original) if is_numbered(name) else ""
            yield _finding(name, subject.definition(name, line), original, reason)
        first.setdefault(name, line)


def _why_taken(subject: Subject, name: str, first: Span) -> str:
    block = subject.body.by_label.get(name)
    if block and not block.is_labelled and subject.first + block.line == first.line:
        holder = "the block after a terminator has no label" if block.index else "the entry block has no label"
    elif first.start is not None:
        return f"; give one of them a number that is free, such as %{subject.free_number}, and then renumber"
    elif name in subject.parameters:
        holder = "a parameter has no name"
    elif instruction := subject.body.definitions.get(name):
        holder = f"the result of an earlier {instruction.opcode} has no name"
    else:
        return ""
    return f": {holder}, so it takes that number"


def check_top_level(module: Module) -> Iterator[Finding]:
    first: dict[str, Entity] = {}
    for entity in module.entities():
        if entity.name and entity.kind not in _MAY_REPEAT and first.setdefault(entity.name, entity) is not entity:
            yield _finding(entity.name, name_span(module, entity), name_span(module, first[entity.name]))
    yield from _repeated_nodes(module)


def _repeated_nodes(module: Module) -> list[Finding]:
    in_order, later, found = nodes_in_order(module), set[int](), []
    for match in islice(NODE_START.scan(module.buffer.data, 0, len(module.buffer)), in_order, None):
        number = int(match[2])
        if number < in_order or number in later:
            found.append(
                report(RULE, f"!{number} is already defined", span_between(module, match.start(1), match.end(2)))
            )
        later.add(number)
    return found


def _finding(name: str, span: Span, first: Span, reason: str = "") -> Finding:
    return report(RULE, f"{name} is already defined{reason}", span, Related("the first definition", first))
