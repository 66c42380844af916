"""`irlens show` on a log: each version under the name of the pass that made it."""

from collections.abc import Callable, Iterable, Iterator

from irlens.features.passes.history import author_of, name_of
from irlens.features.passes.logs import Dump
from irlens.features.passes.versions import Follower
from irlens.features.passes.views import View


def shown_versions(follower: Follower, dumps: Iterable[Dump], show: Callable[[View], str]) -> Iterator[str]:
    for step in follower.transitions(dumps):
        before, after = step.before, step.after
        if after is None:
            if before and before.instructions:
                yield f"; After {step.passes[-1]}, {name_of(before)} is no longer defined."
        elif before and before.has_same_code(after):
            continue
        elif not step.passes:
            yield f"; At the start\n{show(after)}"
        elif after.code:
            yield f"; After {author_of(step.passes)}\n{show(after)}"
        else:
            yield f"; After {author_of(step.passes)}, no instruction in {name_of(after)} comes from {follower.wanted}."
