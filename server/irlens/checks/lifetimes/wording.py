"""Puts the faults that summaries show into words, each cause once, with its story."""

from collections.abc import Iterator
from dataclasses import replace

from irlens.checks.finding import Finding, Related, Span
from irlens.checks.lifetimes import absent, allocated, constant, dangling, unallocated
from irlens.checks.memory import shape_mismatch, subscript_range
from irlens.debuginfo.locations import Location
from irlens.engine.facts.faults.terms import Linear
from irlens.engine.facts.summaries.outcomes import Fault, Outcome
from irlens.engine.facts.summaries.states import Event

_RULES = {
    **{"unallocated": unallocated.RULE, "allocated": allocated.RULE, "absent": absent.RULE},
    **{"dangling": dangling.RULE, "outlives": dangling.RULE, "constant": constant.RULE, "bounds": subscript_range.RULE},
}
_DOES = {
    **{"read": "reads it", "write": "writes it", "size": "asks for its size or bounds"},
    **{"deallocate": "deallocates it", "allocate": "allocates it again"},
}
_STORY = {
    "allocated": "{} is allocated here",
    "deallocated": "{} is deallocated here",
    "nullified": "{} is set to unallocated or null here",
    "associated": "{} is associated here",
    "moved": "the allocation of {} is moved here",
    "found null": "this test finds that {} is not there",
    "found allocated": "this test finds that {} is there",
    "declared": "{} starts unallocated",
    "never allocated": "{} is declared here, and nothing in the program allocates it",
    "called": "by this call of {}",
    "used": "{} is used here",
}


def findings(file: str, outcomes: list[Outcome]) -> Iterator[Finding]:
    found = [(outcome, fault, _blamed(fault)) for outcome in outcomes for fault in outcome.faults]
    lines = {(_line(source), fault.trouble) for _, fault, source in found if _line(source) == _line(fault.source)}
    seen: set[object] = set()
    for outcome, fault, source in found:
        rule = shape_mismatch.RULE if fault.limit and fault.limit.kind == "extent" else _RULES[fault.trouble]
        is_callees_own = _line(source) != _line(fault.source) and (_line(fault.source), fault.trouble) in lines
        keys: set[object] = {(rule.code, _line(source) or fault.line, fault.name)}
        if fault.causes and fault.trouble != "bounds":
            keys.add((rule.code, fault.causes[-1], fault.name))
        if not is_callees_own and not keys & seen:
            seen |= keys
            story = (*fault.causes, *(fault.need.story[1:] if fault.need and fault.callee else ()))
            related = tuple(dict.fromkeys(_related(file, event) for event in story if event.source or event.line))
            subject = fault.name.text if fault.name else f"{_dummy(fault)} of {fault.callee}"
            yield Finding(
                rule.code, rule.severity, _message(outcome, fault), Span(fault.line), source, related, subject=subject
            )


def _line(source: Location | None) -> tuple[str, int] | None:
    return (source.file, source.line) if source else None


def _frames(source: Location | None) -> list[Location]:
    """The outermost comes first."""
    frames = []
    while source:
        frames.append(source)
        source = source.inlined_at
    return frames[::-1]


def _blamed(fault: Fault) -> Location | None:
    """In inlined code, the line of the innermost procedure that has both the cause and the use."""
    frames, cause = _frames(fault.source), fault.causes[-1] if fault.causes else None
    if len(frames) < 2 or fault.trouble == "outlives" or (cause and cause.what == "never allocated"):
        return fault.source
    shared = zip(frames[:-1], _frames(cause.source if cause else None)[:-1], strict=False)
    return replace(frames[sum(ours == theirs for ours, theirs in shared)], inlined_at=None)


def _related(file: str, event: Event) -> Related:
    span = None if event.line is None else Span(event.line)
    text = _STORY[event.what].format(event.name or "it")
    return Related(text, span, event.source, None if event.file == file or span is None else event.file)


def _dummy(fault: Fault) -> str:
    """As the callee has it."""
    need = fault.need
    return need.name.text if need and need.name else "an argument"


def _message(outcome: Outcome, fault: Fault) -> str:
    name, does = fault.name.text if fault.name else None, f"{fault.callee or 'this'} {_DOES[fault.verb]}"
    here = "on the loop's second trip" if fault.is_second_trip else "here"
    name = name or (_dummy(fault) if fault.callee else "the array")
    match fault.trouble:
        case "unallocated":
            state = "associated" if fault.name and fault.name.is_pointer else "allocated"
            is_never = bool(fault.causes) and fault.causes[0].what == "never allocated"
            return (
                f"{name} is never {state} in this program, but {does}"
                if is_never
                else f"{name} is not {state} {here}, but {does}"
            )
        case "allocated":
            return f"{name} is already allocated {here}, but {does}"
        case "dangling":
            return f"the target of {name} is gone {here}, but {does}"
        case "outlives":
            target = fault.causes[-1].name or "a local variable"
            return f"{name} points to {target}, which is gone once {outcome.body.summary.name} returns"
        case "absent":
            return (
                f"this call leaves out {name}, but {does}" if not fault.causes else f"{name} is absent here, but {does}"
            )
        case "constant":
            return f"this call passes a constant for {name}, but {does}"
    return _out_of_bounds(outcome, fault, name)


def _out_of_bounds(outcome: Outcome, fault: Fault, name: str) -> str:
    assert fault.limit and fault.bounds
    (dimension, kind, value), (lower, upper) = fault.limit, fault.bounds
    if kind != "subscript":
        lower, upper = Linear(1), upper.plus(lower, -1).plus(Linear(1))
    where = f" in dimension {dimension + 1}" if fault.rank > 1 else ""
    first, last, asked = map(outcome.text, (lower, upper, value))
    user, verb, above = fault.callee or "this", "writes" if fault.verb == "write" else "reads", value.beyond(upper) or 0
    if kind == "extent":
        if last is None or asked is None:
            length = f"{abs(above)} {'longer' if above > 0 else 'shorter'}"
            return f"{user} combines {name} with an array that is {length}{where}"
        return f"{name} has extent {last}{where}, but {user} combines it with an array of extent {asked}"
    if first is None or last is None or asked is None:
        distance = f"{above} above its upper" if above > 0 else f"{lower.beyond(value)} below its lower"
        return f"{user} {verb} {name} at a subscript that is {distance} bound{where}"
    if kind == "position":
        return f"{name} has extent {last}{where}, but {user} {verb} its element number {asked}"
    return f"{name} has the bounds {first} to {last}{where}, but {user} {verb} it at subscript {asked}"
