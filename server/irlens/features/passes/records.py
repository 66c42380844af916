"""The JSON of `passes` and `diff`. Its lines count from 1."""

from irlens.features.listings.records import Json, known, source_json
from irlens.features.passes.comparing import Comparison
from irlens.features.passes.differences import Difference
from irlens.features.passes.history import Change


def change_json(change: Change) -> Json:
    return known(
        **{"pass": change.passes[0] if len(change.passes) == 1 else None},
        passes=list(change.passes),
        function=change.function,
        symbol=change.symbol,
        gone=change.is_gone or None,
    ) | {"differences": list(map(_difference_json, change.differences))}


def comparison_json(comparison: Comparison) -> Json:
    found = known(function=comparison.function, symbol=comparison.symbol, only_in=comparison.only_in)
    return found | {"differences": list(map(_difference_json, comparison.differences))}


def _difference_json(difference: Difference) -> Json:
    return known(
        change=difference.change,
        before=difference.before,
        after=difference.after,
        loops=difference.loops or None,
        source=difference.source and source_json(difference.source),
    )
