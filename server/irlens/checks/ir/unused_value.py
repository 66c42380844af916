"""An instruction that could be deleted."""

from collections.abc import Iterator
from dataclasses import replace

from irlens.checks.finding import Finding, Rule
from irlens.checks.ir.subject import Subject, report
from irlens.ir.module import Module
from irlens.ir.values import Instruction
from irlens.syntax.keywords import OPCODES, TERMINATORS

RULE = Rule(
    "unused-value",
    "hint",
    "An instruction has no side effects, and nothing uses its result",
    """\
The instruction is shown faded, as deleting it changes nothing. A call counts only if its attributes promise that it
returns, does not throw and writes no memory. A value that debug info refers to counts as used.

```llvm
%twice = shl i32 %n, 1    ; never used
ret i32 %n
```
""",
)

_WITH_EFFECTS = {"store", "fence", "cmpxchg", "atomicrmw", "call", "va_arg", "landingpad", "catchpad", "cleanuppad"}
_PURE = OPCODES - TERMINATORS - _WITH_EFFECTS


def check(subject: Subject) -> Iterator[Finding]:
    body = subject.body
    if subject.module.is_log or body.errors or subject.repeated or not subject.function.is_closed:
        return
    used = {name for _, name in subject.uses}
    if not used <= body.definitions.keys() | subject.parameters.keys():  # One may be a slip for an unused one.
        return
    for name in body.definitions.keys() - used:
        instruction = body.definitions[name]
        if _is_pure(subject.module, instruction) and body.flow.is_reachable(subject.homes[instruction]):
            yield replace(report(RULE, f"{name} is never used", subject.line(instruction)), faded=True)


def _is_pure(module: Module, instruction: Instruction) -> bool:
    if instruction.opcode != "call" or not instruction.call:
        return instruction.opcode in _PURE and not {"volatile", "atomic"}.intersection(instruction.flags)
    callee = module.function(instruction.call.callee) if isinstance(instruction.call.callee, str) else None
    attributes = {
        **module.attributes(callee.attributes if callee else {}),
        **module.attributes(instruction.call.attributes),
    }
    writes = "write" in attributes.get("memory", "write")
    return "nounwind" in attributes and "willreturn" in attributes and not writes and not instruction.call.bundles
