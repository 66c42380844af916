"""The part of a hover that leads to the source: the line, and the calls that it was inlined through."""

from collections.abc import Iterator

from irlens.debuginfo.info import DebugInfo
from irlens.debuginfo.locations import Location
from irlens.features.common.abbreviations import short_function
from irlens.features.common.markup import WIDTH, Link, Section, Text, shorten
from irlens.features.common.sources import CHANGED, Sources, place
from irlens.features.common.subjects import frames


def link(location: Location, sources: Sources, prefix: str = "", quoted: bool = True) -> Link:
    source = sources.line(location)
    label = place(location)
    if not source:
        return Link(prefix, f"{label} {CHANGED}" if sources.is_changed(location) else label, None)
    return Link(prefix, label, f"{source.uri}#L{location.line}", shorten(source.text.strip(), WIDTH) if quoted else "")


def declared_at(location: Location | None, sources: Sources, quoted: bool = False) -> Iterator[Section]:
    if location and location.line:
        yield link(location, sources, "declared at ", quoted)


def call_chain(info: DebugInfo, dbg: int | None, sources: Sources, in_full: bool = False) -> Iterator[Section]:
    """Innermost first. Unless `in_full`, frames in system headers shrink to the one that the user's code called."""
    chain = [(location, is_system) for number, is_system in frames(info, dbg) if (location := info.location(number))]
    skipped = 0 if in_full else next((at for at, (_, is_system) in enumerate(chain) if not is_system), 0)
    for at, (location, _) in enumerate(chain[skipped:], skipped):
        name = short_function(location.function or "a function")
        prefix = f"inlined into {name} at " if at > skipped else f"in {name} at " if at + 1 < len(chain) else ""
        if location.line:
            yield link(location, sources, prefix)
        else:
            yield Link(prefix, f"{place(location).removesuffix(':0')}, on no one line", None)
    if skipped:
        called = short_function(chain[skipped - 1][0].function or "a function")
        yield Text(f"inside {called}, inlined from a system header ({place(chain[0][0])})")
