"""One sentence on all that became of a loop of the source."""

from typing import Literal, NamedTuple

from irlens.engine.facts.model import Access, Loop, SourceLoop
from irlens.features.common.phrases import loop_shape

_MOST_VERSIONS = 3
_MOST_ARRAYS = 3
_CONTIGUOUS = "Declare the array contiguous, or give it an explicit shape."


class Verdict(NamedTuple):
    kind: Literal["dead-vector-loop", "scalar-loop", "vector-loop"]
    text: str
    why: str | None = None
    cure: str | None = None


def verdict(whole: SourceLoop, working: Loop, reason: str | None) -> Verdict:
    """`working` has its accesses, and `reason` is the compiler's for not vectorising it."""
    versions = list(whole.versions.values())
    dead = next((each for each in versions if each.dead), None)
    live = [each for each in versions if not each.dead]
    main = [each for each in live if each.role != "remainder" and not each.is_epilogue] or [working]
    texts = list(dict.fromkeys(map(_version, sorted(main, key=lambda each: each.role != working.role))))
    listed = "; ".join(texts[:_MOST_VERSIONS] + ["…"] * (len(texts) > _MOST_VERSIONS))
    if working.role == "vector":
        rest = [f"a vector loop of width {each.width}" for each in live if each.is_epilogue][:1]
        rest += ["a scalar loop"] * any(each.role == "remainder" for each in live)
        return Verdict("vector-loop", listed + f"; the rest in {' and '.join(rest)}" * bool(rest))
    if dead and whole.is_innermost:
        return Verdict(
            "dead-vector-loop",
            f"the vector loop never runs, as it needs {dead.guard}; all the work is done by a {listed}",
            "The vectoriser bets that an unknown stride is 1, but a descriptor's stride is in bytes.",
            _CONTIGUOUS,
        )
    hindrances = _hindrances(working.accesses)
    text = "; ".join(filter(None, [listed, reason and reason.removeprefix("not vectorized: "), *hindrances]))
    if any(each.has_unknown_stride for each in working.accesses):
        return Verdict("scalar-loop", text, "An assumed-shape or pointer array may have gaps.", _CONTIGUOUS)
    return Verdict("scalar-loop", text)


def _version(loop: Loop) -> str:
    return loop_shape(loop) + (f", if {loop.guard}" if loop.guard else "")


def _hindrances(accesses: list[Access]) -> list[str]:
    """An unrolled loop has several accesses to each array, so only the array is named."""
    arrays: dict[str, dict[str, None]] = {}
    for each in accesses:
        if each.array and each.pattern in ("indirect", "strided"):
            what = "unknown stride of" if each.has_unknown_stride else f"{each.pattern} access to"
            arrays.setdefault(what, {})[each.array] = None
    return [
        f"{what} {', '.join(list(names)[:_MOST_ARRAYS])}" + ", …" * (len(names) > _MOST_ARRAYS)
        for what, names in arrays.items()
    ]
