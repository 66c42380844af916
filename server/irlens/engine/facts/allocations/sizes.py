"""Which instructions of a function allocate, and how many bytes."""

from irlens.engine.facts.allocations.allocation_sites import AllocationSites, Site
from irlens.engine.facts.subject import Subject
from irlens.engine.values.polynomial import Number, Poly
from irlens.ir.values import Instruction


class Sizes:
    def __init__(self, subject: Subject, sites: AllocationSites) -> None:
        self._layout, self._trace, self._sites = subject.unit.layout, subject.trace, sites

    def site(self, instruction: Instruction) -> Site | None:
        return self._sites.site(self._trace, instruction) if instruction.call else None

    def bytes_allocated(self, instruction: Instruction) -> Number | None:
        site = self.site(instruction)
        return site.bytes if site else self.of_slot(instruction)

    def of_slot(self, instruction: Instruction) -> Number | None:
        size = self._layout.size(instruction.source_type) if instruction.source_type else None
        count = self._trace.spelled(instruction, 0) if instruction.operands else 1
        return count * size if size is not None and isinstance(count, (int, Poly)) else None
