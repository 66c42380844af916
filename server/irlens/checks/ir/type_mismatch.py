"""A value that is used as another type than it has."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule
from irlens.checks.ir.subject import Subject, report
from irlens.ir.types import FloatType, IntType, PointerType, Type

RULE = Rule(
    "type-mismatch",
    "error",
    "A value is used with another type than it was defined with",
    """\
IR converts nothing by itself. This rule compares integers, floating-point values and pointers; LLVM's verifier
reports the other types.

```llvm
%n = load i32, ptr %p
%size = mul i64 %n, 8    ; %n is i32, but is used as i64
```

Convert the value first, with `sext`, `zext`, `trunc` or another cast.
""",
)

_SCALARS = (IntType, FloatType, PointerType)


def check(subject: Subject) -> Iterator[Finding]:
    definitions = subject.body.definitions
    for user in subject.body.instructions:
        for name, used in zip(user.operands, user.types, strict=True):
            if type(name) is not str:
                continue
            definition = definitions.get(name)
            defined = definition.type if definition else subject.parameters.get(name, used)
            if defined is not used and _differ(defined, used) and name not in subject.repeated:
                origin = Related(
                    f"{name} is defined here", subject.definition(name, definition.line if definition else 0)
                )
                yield report(RULE, f"{name} is {defined}, but is used as {used}", subject.use(user, name), origin)


def _differ(a: Type, b: Type) -> bool:
    """Pointers are left alone: a module's default address spaces can make two spellings one type."""
    both_pointers = isinstance(a, PointerType) and isinstance(b, PointerType)
    return isinstance(a, _SCALARS) and isinstance(b, _SCALARS) and not both_pointers
