"""Who calls a function, and whom it calls, within one module. A call through an alias counts for its target."""

from irlens.checks.finding import Span
from irlens.checks.ir.subject import Subject
from irlens.checks.spans import span_between
from irlens.features.navigation.symbols import function_named
from irlens.ir.module import Function, Module
from irlens.syntax.entities import EntityKind
from irlens.syntax.tokens import Token


def callers(module: Module, function: Function) -> dict[Function, list[Span]]:
    if not function.name:  # Its header is broken.
        return {}
    aliases = [e.name for e in module.entities(EntityKind.ALIAS) if module.alias_target(e.name) == function.name]
    found: dict[Function, list[Span]] = {}
    for token in sorted((t for name in (function.name, *aliases) for t in module.occurrences(name)), key=_start):
        span = span_between(module, token.start, token.end)
        is_called = module.buffer.slice(token.end, token.end + 8).lstrip().startswith(b"(")
        caller = module.function_at(span.line) if is_called else None
        # Its header has the name before a parenthesis too.
        if caller and not (caller.name == token.name and module.line_of(caller) == span.line):
            found.setdefault(caller, []).append(span)
    return found


def _start(token: Token) -> int:
    return token.start


def callees(module: Module, function: Function) -> dict[Function, list[Span]]:
    subject = Subject(module, function)
    found: dict[Function, list[Span]] = {}
    for instruction in subject.body.instructions:
        name = instruction.call.callee if instruction.call else None
        if not isinstance(name, str) or name[0] != "@":
            continue
        if callee := function_named(module, module.alias_target(name) or name, subject.first):
            found.setdefault(callee, []).append(subject.use(instruction, name))
    return found
