"""Sets the garbage collector for a long-lived process whose caches hold a million small objects."""

import gc


def tune_collector() -> None:
    """Call it when the imports are done: what exists by then is never walked again."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 20)
