"""A name that nothing defines."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice

from irlens.checks.finding import Finding, Fix, Rule, Span
from irlens.checks.ir.declaration import declaration
from irlens.checks.ir.phi_fixes import for_lost_block
from irlens.checks.ir.scope import values_before, values_on_edge
from irlens.checks.ir.subject import Subject, report
from irlens.checks.spans import span_between, span_of
from irlens.ir.module import Module
from irlens.ir.types import PointerType
from irlens.ir.values import Instruction
from irlens.pausing import give_way
from irlens.syntax.entities import Entity, EntityKind
from irlens.syntax.mentions import Mention, Role, mentions
from irlens.syntax.names import NAME, canonical_name, decode

RULE = Rule(
    "undefined-name",
    "error",
    "A value, block, global, type, comdat or metadata node is used but not defined",
    """\
Each name is reported once in a function, at its first use. The quick fixes correct its spelling everywhere in that
function, or add a `declare` that matches the call, with its calling convention and the attributes that decide how
values are passed. For a block that only phis still name, they drop or relabel those entries.

```llvm
%total = add i32 %a, %b
ret i32 %totl    ; the value %totl is not defined
```

An intrinsic needs no declaration: LLVM supplies it.
""",
)

_NOUNS = {
    Role.VALUE: "value",
    Role.BLOCK: "block",
    Role.TYPE: "type",
    Role.GLOBAL: "global",
    Role.COMDAT: "comdat",
    Role.METADATA: "metadata node",
}
_KINDS = {
    Role.TYPE: (EntityKind.TYPE,),
    Role.COMDAT: (EntityKind.COMDAT,),
    Role.GLOBAL: (EntityKind.DEFINE, EntityKind.DECLARE, EntityKind.GLOBAL, EntityKind.ALIAS),
}
_NAME_OR_TEXT = re.compile(rf'([%@$](?<![-\w.$]\$){NAME})|"[^"]*+"|;[^\n]*+'.encode())
_WITH_SUGGESTIONS = 10  # findings in one function, as each compares the name with all others
_MOST_COMPARED = 5000


def check(subject: Subject) -> Iterator[Finding]:
    module, body = subject.module, subject.body
    known = {name for name, _ in subject.definitions}
    suspects = {name for _, name in subject.uses if name not in known}
    suspects.update(label for i in body.instructions for label in i.labels if label not in body.by_label)
    if subject.function.error:  # Some of its parameters may be unread.
        suspects = set()
    outer = set() if subject.is_excerpt else _unknown_in(module, subject.function.text, known)
    outer.update(() if subject.is_excerpt else (f"!{number}" for number in subject.missing_nodes))
    if not (suspects or outer):
        return
    groups: dict[tuple[str, Role], list[Mention]] = {}
    for mention in _mentions_of(module, subject.function.entity, suspects | outer):
        is_local = mention.role in (Role.VALUE, Role.BLOCK)
        if not mention.owner and mention.name in (suspects if is_local else outer):
            groups.setdefault((mention.name, mention.role), []).append(mention)
    for count, uses in enumerate(groups.values()):
        instruction = body.at_line(module.buffer.line_of(uses[0].token.start) - subject.first)
        if not (instruction and instruction.error):
            candidates = _candidates(subject, uses[0], instruction) if count < _WITH_SUGGESTIONS else ()
            is_lost = uses[0].role is Role.BLOCK and count < _WITH_SUGGESTIONS
            entries = for_lost_block(subject, uses[0].name) if is_lost else ()
            candidates = _under_other_sigil(subject, uses[0], instruction) or candidates
            yield _finding(module, uses, candidates, _declaration(subject, uses[0], instruction), *entries)


def check_top_level(module: Module, missing_nodes: list[int]) -> Iterator[Finding]:
    reported: set[str] = set()
    for entity in module.entities(EntityKind.DECLARE, EntityKind.GLOBAL, EntityKind.ALIAS, EntityKind.TYPE):
        give_way()
        unknown = _unknown_in(module, module.buffer.slice(entity.start, entity.end), set()) - reported
        for mention in _mentions_of(module, entity, unknown):
            if mention.role in _KINDS and mention.name not in reported:
                reported.add(mention.name)
                yield _finding(
                    module, [mention], _names(module, mention.role) if len(reported) <= _WITH_SUGGESTIONS else ()
                )
    for number in missing_nodes:
        for token in module.occurrences(f"!{number}"):
            holder = module.entity_at(module.buffer.line_of(token.start))
            if holder and holder.kind is not EntityKind.DEFINE:
                yield report(RULE, _message(token.name, Role.METADATA), span_between(module, token.start, token.end))
                break


def _unknown_in(module: Module, text: bytes, local: set[str]) -> set[str]:
    written = {decode(name) for name in set(_NAME_OR_TEXT.findall(text)) if name} - local
    names = set(map(canonical_name, written)) - local
    return {name for name in names if not (module.definitions(name) or name.startswith("@llvm."))}


def _mentions_of(module: Module, entity: Entity, names: set[str]) -> Iterator[Mention]:
    tokens = (token for name in names for token in module.occurrences(name, entity.start, entity.end))
    for line in sorted({module.buffer.line_of(token.start) for token in tokens}):
        yield from (m for m in mentions(module.buffer, line, line) if m.name in names and not m.is_definition)


def _message(name: str, role: Role) -> str:
    return f"the {_NOUNS[role]} {name} is not defined"


def _finding(module: Module, uses: list[Mention], candidates: Iterable[str], *others: Fix | None) -> Finding:
    name, spans = uses[0].name, [span_of(module, use) for use in uses]
    # Numbers that look alike have nothing to do with each other.
    similar = () if name[1:].isdigit() else (it for it in candidates if abs(len(it) - len(name)) <= 3)
    compared = list(islice(similar, _MOST_COMPARED))
    close = [it for it in compared if it[1:] == name[1:]] or get_close_matches(name, compared, cutoff=0.7)
    fixes = [Fix(f"Change to {it}", tuple((span, it) for span in spans)) for it in close]
    message = _message(name, uses[0].role) + (f"; did you mean {close[0]}?" if close else "")
    made = {fix.replacements for fix in fixes}
    return report(RULE, message, spans[0], fixes=(*fixes, *(it for it in others if it and it.replacements not in made)))


def _names(module: Module, role: Role) -> Iterator[str]:
    return (entity.name for entity in module.entities(*_KINDS[role])) if role in _KINDS else iter(())


def _candidates(subject: Subject, use: Mention, instruction: Instruction | None) -> Iterable[str]:
    if use.role is Role.BLOCK:
        return subject.body.by_label
    if use.role is not Role.VALUE or instruction is None:
        return _names(subject.module, use.role)
    block, wanted = subject.homes[instruction], None
    values = values_before(subject.function, block, instruction.line)
    if use.name in instruction.operands:
        index = instruction.operands.index(use.name)
        wanted = instruction.types[index]
        if instruction.opcode == "phi" and (source := subject.body.by_label.get(instruction.labels[index])):
            values = values_on_edge(subject.function, source, block)
    return (name for name, t in values if wanted in (None, t))


def _under_other_sigil(subject: Subject, use: Mention, instruction: Instruction | None) -> list[str]:
    """`@f` for `%f`, and the reverse."""
    if instruction is None or use.role not in (Role.VALUE, Role.GLOBAL):
        return []
    if use.role is Role.VALUE:
        uses = zip(instruction.operands, instruction.types, strict=True)
        is_address = all(isinstance(t, PointerType) for name, t in uses if name == use.name)
        return [name] if is_address and subject.module.definitions(name := "@" + use.name[1:]) else []
    if (local := "%" + use.name[1:]) not in subject.parameters and local not in subject.body.definitions:
        return []
    values = values_before(subject.function, subject.homes[instruction], instruction.line)
    return [name for name, _ in values if name == local]


def _declaration(subject: Subject, use: Mention, instruction: Instruction | None) -> Fix | None:
    if not (instruction and instruction.call and instruction.call.callee == use.name and use.role is Role.GLOBAL):
        return None
    last = subject.module.last_line_of(subject.function)
    end = len(subject.module.buffer.line(last))
    text = declaration(instruction, instruction.call)
    return Fix(f"Add {text}", ((Span(last, end, end), f"\n\n{text}"),))
