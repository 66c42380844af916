"""What irlens's own rules found in a document's functions, and which of those an edit has left to be checked again."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from irlens.checks.finding import Finding
from irlens.checks.interfaces import Procedure, Unit, assemble, summarize_function, summarize_globals
from irlens.checks.run import check_function
from irlens.syntax.entities import Entity, EntityKind
from irlens.workspace.background.shifting import Shift
from irlens.workspace.documents import Document

_CALLER_DEPTH = 2  # as deep as the engine reads callees


class Functions:
    def __init__(self, document: Document) -> None:
        self._document, self._module = document, document.module
        self._of_function: dict[Entity, list[Finding]] = {}
        self._earlier: list[Finding] = []  # from before everything became stale; they stand until their turn comes
        self._pieces: dict[Entity, Procedure] = {}
        self._changed: dict[
            str, int
        ] = {}  # whose callers are still to be found, and how many calls from an edit those are

    @cached_property
    def _pending(self) -> dict[Entity, None]:
        """The last is next."""
        return dict.fromkeys(reversed(list(self._module.entities(EntityKind.DEFINE, EntityKind.DECLARE))))

    @property
    def are_stale(self) -> bool:
        return bool(self._pending or self._changed)

    @property
    def progress(self) -> tuple[int, int]:
        """Functions that are checked, and all."""
        return len(self._pieces), len(self._pieces) + len(self._pending)

    def findings(self) -> list[Finding]:
        self._earlier = [each for each in self._earlier if self._module.entity_at(each.span.line) in self._pending]
        return [*self._earlier, *chain.from_iterable(self._of_function.values())]

    def edit(self, shift: Shift, is_in_body: bool) -> None:
        if is_in_body and (edited := self._module.entity_at(shift.first)):
            self._changed[edited.name] = 1
            self._mark_regions(edited)
            self._mark(edited)
        else:
            self.mark_all()
        self._earlier = shift.findings(self._earlier)
        for entity, findings in self._of_function.items():
            self._of_function[entity] = shift.findings(findings)
            if len(self._of_function[entity]) < len(findings):
                self._mark(entity)

    def mark_all(self) -> None:
        self._earlier += chain.from_iterable(self._of_function.values())
        self._of_function, self._pieces, self._changed = {}, {}, {}
        self.__dict__.pop("_pending", None)

    def prefer(self, entities: Iterable[Entity]) -> None:
        """Puts these first, in this order, where they are stale."""
        for entity in reversed(list(entities)):
            if entity in self._pending:
                self._mark(entity)

    def check_next(self) -> bool:
        """Checks the next one, and tells whether its findings may have changed."""
        if not self._pending:
            self._mark_callers()
            return False
        entity, _ = self._pending.popitem()
        function, analyzer = self._module.function_of(entity), self._document.analyzer
        assert function
        before = self._of_function.pop(entity, [])
        if function.is_definition and (found := check_function(analyzer, function)):
            self._of_function[entity] = found
        self._pieces[entity] = summarize_function(analyzer, function)
        return bool(self._earlier) or before != self._of_function.get(entity, [])

    def unit(self) -> Unit:
        """For the cross-file index. No function may be stale."""
        module, document = self._module, self._document
        pieces = [(each, self._pieces[each.entity]) for each in module.functions() if each.entity in self._pieces]
        return assemble(document.file, module, summarize_globals(document.analyzer), pieces)

    def _mark(self, entity: Entity) -> None:
        self._pieces.pop(entity, None)
        self._pending.pop(entity, None)
        self._pending[entity] = None

    def _mark_regions(self, parent: Entity) -> None:
        """What is known in one of flang's OpenMP regions comes from the function that forks it."""
        prefix = f"{parent.name}..omp_par"
        if self._module.buffer.data.find(prefix.encode(), parent.start, parent.limit) >= 0:
            for entity in self._module.entities(EntityKind.DEFINE):
                if entity.name.startswith(prefix):
                    self._mark(entity)

    def _mark_callers(self) -> None:
        """What is known of a call may come from the callee's body. One search of the text is one step."""
        name, depth = self._changed.popitem()
        for entity in self._mentioning(name):
            if entity.name != name:
                self._mark(entity)
                if depth < _CALLER_DEPTH:
                    self._changed.setdefault(entity.name, depth + 1)

    def _mentioning(self, name: str) -> Iterable[Entity]:
        for token in self._module.occurrences(name) if name else ():
            entity = self._module.entity_at(self._module.buffer.line_of(token.start))
            if entity and entity.kind is EntityKind.DEFINE:
                yield entity
