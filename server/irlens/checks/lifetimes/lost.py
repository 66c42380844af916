"""Words for an access through a null or freed address whose descriptor is not a Fortran variable's."""

from collections.abc import Iterator

from irlens.checks.finding import Finding, Related, Span
from irlens.checks.lifetimes import dangling, unallocated
from irlens.engine.facts.faults.lost_data import lost_data
from irlens.engine.facts.faults.study import Study


def check(study: Study) -> Iterator[Finding]:
    for found in lost_data(study):
        first, locate = study.unit.module.line_of(study.trace.function), study.unit.info.location
        name, verb = found.name or "the array", "writes" if found.access.opcode == "store" else "reads"
        if found.freed:
            rule, message = dangling.RULE, f"this {verb} {found.name or 'an array'} after it is deallocated"
        else:
            state = "associated" if found.is_pointer else "allocated"
            rule, message = unallocated.RULE, f"{name} is not {state} here, but this {verb} it"
        notes = (("the null base address is read here", found.read), ("deallocated here", found.freed))
        related = [Related(text, Span(first + each.line), locate(each.dbg)) for text, each in notes if each]
        if found.variable and found.variable.declaration:
            related.append(Related(f"{found.variable.name} is declared here", source=found.variable.declaration))
        source = locate(found.access.dbg)
        span = Span(first + found.access.line)
        yield Finding(rule.code, rule.severity, message, span, source, tuple(related), subject=found.name or "")
