"""One sentence on all that became of a loop of the source."""

from typing import Literal, NamedTuple

from irlens.engine.facts.model import Loop, SourceLoop
from irlens.features.common.phrases import loop_shape

_MOST_VERSIONS = 3
_MOST_ACCESSES = 2


class Verdict(NamedTuple):
    kind: Literal["dead-vector-loop", "scalar-loop", "vector-loop"]
    text: str
    why: str | None = None
    cure: str | None = None


def verdict(whole: SourceLoop, working: Loop, reason: str | None) -> Verdict:
    """`working` has its accesses, and `reason` is the compiler's for not vectorising it."""
    versions = list(whole.versions.values())
    dead = next((each for each in versions if each.dead), None)
    main = list(dict.fromkeys(_version(each) for each in versions if not each.dead and each.role != "remainder"))
    listed = "; ".join(main[:_MOST_VERSIONS] + ["…"] * (len(main) > _MOST_VERSIONS)) or _version(working)
    if working.role == "vector":
        has_rest = any(each.role == "remainder" and not each.dead for each in versions)
        return Verdict("vector-loop", f"vectorised: {listed}" + "; a scalar loop does the rest" * has_rest)
    if dead and whole.is_innermost:
        return Verdict(
            "dead-vector-loop",
            f"the vector loop never runs, as it needs {dead.guard}; all the work is done by a {listed}",
            "The vectoriser bets that an unknown stride is 1, but a descriptor's stride is in bytes.",
            "Declare the array contiguous, or give it an explicit shape.",
        )
    if not whole.is_innermost:
        return Verdict("scalar-loop", listed)
    reason = reason and reason.removeprefix("not vectorized: ")
    return Verdict("scalar-loop", f"not vectorised: {listed}" + "".join(f"; {each}" for each in (reason, *_hindrances(working)) if each))


def _version(loop: Loop) -> str:
    return loop_shape(loop) + (f", if {loop.guard}" if loop.guard else "")


def _hindrances(loop: Loop) -> list[str]:
    """What the loop's own accesses show. An unrolled loop has several for each array, and the first speaks for all."""
    found = []
    for pattern in ("indirect", "strided"):
        names = list(dict.fromkeys(access.array or access.expr for access in loop.accesses if access.pattern == pattern))
        if names:
            found.append(f"{pattern} access to {', '.join(names[:_MOST_ACCESSES])}" + ", …" * (len(names) > _MOST_ACCESSES))
    return found
