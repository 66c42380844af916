"""What a rule says of one field of a descriptor."""

from typing import NamedTuple

from irlens.checks.finding import Related, Rule, Span
from irlens.engine.facts.headers.declarations import Declared


class Complaint(NamedTuple):
    """One field is wrong."""

    rule: Rule
    message: str
    offset: int
    size: int
    field: str  # as a fix names it
    right: int | None = None
    related: tuple[Related, ...] = ()


def declared_as(declared: Declared | None) -> tuple[Related, ...]:
    if declared is None or (declared.source is None and declared.line is None):
        return ()
    span = None if declared.line is None else Span(declared.line)
    return (Related(f"declared as {declared.text}", span, declared.source),)
