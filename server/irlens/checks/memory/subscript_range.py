"""A constant subscript outside constant bounds."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Rule, Span
from irlens.checks.memory.overruns import Overruns
from irlens.debuginfo.scopes import Variable
from irlens.debuginfo.spelling import declare
from irlens.debuginfo.types import Member
from irlens.engine.facts.analyzer import Analyzer
from irlens.engine.facts.questions import Questions
from irlens.engine.places.accesses import place_of_access
from irlens.engine.places.paths import Subscripts
from irlens.engine.places.places import Place
from irlens.engine.values.symbols import Kind
from irlens.ir.module import Function
from irlens.ir.values import Instruction

RULE = Rule(
    "subscript-range",
    "warning",
    "A constant subscript lies outside constant declared bounds",
    """\
The element is really read or written: an address one past the end is no fault.

```c
int counts[4];
counts[4] = 0;    // this writes counts[4], but subscript 4 is outside the bounds 0 to 3
```

Flexible arrays, arrays at the end of a struct that is reached through a pointer, and a Fortran dummy whose last extent
is 1 may be longer than they say, and are exempt. Where the compiler has folded the subscripts into one offset, as
flang always does, only an offset outside the whole array can be seen. flang 19's debug info has false bounds, so
its output is not checked.
""",
)


def check(analyzer: Analyzer, function: Function) -> Iterator[Finding]:
    if b"getelementptr" not in function.text or not analyzer.info.present or analyzer.info.is_old_flang:
        return
    suspects = list(Overruns(analyzer.unit, function).accesses())
    questions = analyzer.facts(function).questions if suspects else None
    reported = set()
    for access in suspects:
        finding = _check_access(questions, access) if questions else None
        if finding and (key := (finding.source, finding.message.partition(" but ")[2])) not in reported:
            reported.add(key)  # `a[4]++` reads and writes
            yield finding


def _check_access(questions: Questions, access: Instruction) -> Finding | None:
    point = questions.trace.points.get(access)
    place = place_of_access(questions.resolver, point)[0] if point and point.is_live else None
    if place is None or place.ties or place.root.is_inferred or place.path.rest != 0:
        return None
    for at, step in enumerate(place.path.steps):
        if isinstance(step, Subscripts) and step.beyond is not None and not _is_assumed_size(place, at, step):
            value, axis = step.values[step.beyond], step.shape.axes[step.beyond]
            if not (isinstance(value, int) and isinstance(axis.lower, int) and isinstance(axis.extent, int)):
                continue
            unit, namer = questions.unit, questions.namer(point)
            message = (
                f"this {'reads' if access.opcode == 'load' else 'writes'} {namer.expression(place)}, "
                f"but subscript {value} is outside the bounds {axis.lower} to {axis.lower + axis.extent - 1}"
            )
            span = Span(unit.module.line_of(questions.trace.function) + access.line)
            owner = place.path.steps[at - 1] if at else place.root.variable
            subject = f"subscript {value}" + (f" of {owner.name}" if isinstance(owner, (Member, Variable)) else "")
            source = unit.info.location(access.dbg)
            return Finding(RULE.code, RULE.severity, message, span, source, _declared(place, at), subject=subject)
    return None


def _is_assumed_size(place: Place, at: int, step: Subscripts) -> bool:
    """`X(1)` is how FORTRAN 66 wrote `X(*)`."""
    variable, axes = place.root.variable, step.shape.axes
    is_dummy = at == 0 and (place.root.origin.base.kind is Kind.PARAMETER or bool(variable and variable.argument))
    return place.root.type.language == "fortran" and is_dummy and step.beyond == len(axes) - 1 and axes[-1].extent == 1


def _declared(place: Place, at: int) -> tuple[Related, ...]:
    owner = place.path.steps[at - 1] if at else None
    if isinstance(owner, Member):
        record = next((each.record for each in place.path.enclosing if each.member is owner), None)
        name, type, where = owner.name, owner.type, record.declaration if record else None
    elif (variable := place.root.variable) and variable.type:
        name, type, where = variable.name, variable.type, variable.declaration
    else:
        return ()
    return (Related(f"declared as {declare(type, name)}", source=where),) if where else ()
