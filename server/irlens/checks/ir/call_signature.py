"""A direct call whose types are not the callee's."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.ir.subject import Subject, report
from irlens.ir.module import Function
from irlens.ir.types import FunctionType, PointerType, Type
from irlens.ir.values import Instruction

RULE = Rule(
    "call-signature",
    "warning",
    "A call disagrees with the signature of the function that it calls",
    """\
LLVM accepts a call with other types than the callee has, but running it is undefined behaviour on most targets, and
the optimiser will not inline it.

```llvm
declare double @sqrt(double)

%r = call double @sqrt(float %x)    ; argument 1 is float, but @sqrt takes double
```

A C function without a prototype, declared as `(...)`, may be called with anything. Fortran is left to the rules on
interfaces, which compare source types.
""",
)


def check(subject: Subject) -> Iterator[Finding]:
    module = subject.module
    if module.is_log:  # A pass may change a signature between two dumps.
        return
    for instruction in subject.body.instructions:
        name = instruction.call.callee if instruction.call else None
        # LLVM upgrades the calls of an intrinsic whose signature has changed, and its verifier checks the rest.
        if not isinstance(name, str) or name.startswith(("%", "@llvm.")):
            continue
        callee = module.function(name)
        if callee and not callee.error and (message := _disagreement(instruction, callee)):
            header = Related(f"the signature of {name}", Span(module.line_of(callee)))
            yield report(RULE, message, subject.use(instruction, name), header)


def _disagreement(call: Instruction, callee: Function) -> str | None:
    name, wanted, given = callee.name, len(callee.parameters), len(call.types)
    if callee.variadic and not wanted:
        return None
    if _differ(call.type, callee.result):
        return f"this call expects {call.type}, but {name} returns {callee.result}"
    if given < wanted or (given > wanted and not callee.variadic):
        least = "at least " if callee.variadic else ""
        return f"{name} takes {least}{wanted} argument{'' if wanted == 1 else 's'}, but this call passes {given}"
    for number, (t, parameter) in enumerate(zip(call.types, callee.parameters, strict=False), 1):
        if _differ(t, parameter.type):
            return f"argument {number} is {t}, but {name} takes {parameter.type}"
    signature = call.call.signature if call.call else None
    if callee.variadic and not (isinstance(signature, FunctionType) and signature.variadic):
        return f"{name} is variadic, so the call must spell out its type, with the `...`"
    return None


def _differ(a: Type, b: Type) -> bool:
    if isinstance(a, PointerType) and isinstance(b, PointerType):
        return a.address_space != b.address_space
    return a is not b
