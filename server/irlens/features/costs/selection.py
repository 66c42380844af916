"""Narrows the costs to some source files or routines, before any function is analysed."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from irlens.debuginfo.demangle import source_name
from irlens.debuginfo.locations import Location
from irlens.debuginfo.stamps import whole_path
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.common.abbreviations import short_function
from irlens.features.navigation.lookup import may_mention
from irlens.ir.module import Function


@dataclass(frozen=True, slots=True)
class Selection:
    """A file is given by the end of its path. A routine is one that a line is written in, or was inlined into."""

    files: tuple[str, ...] = ()
    routines: tuple[str, ...] = ()

    def may_be_in(self, module: bytes) -> bool:
        return not self.files or any(may_mention(module, file) for file in self.files)

    def functions(self, analyzer: Analyzer) -> list[Function]:
        """Those with debug info that have code from the selection."""
        info = analyzer.info
        found = [each for each in analyzer.module.functions() if each.is_definition and each.dbg is not None]
        if not self.files and not self.routines:
            return found
        return [
            function
            for function in found
            if any(map(self.has, filter(None, map(info.location, {each.dbg for each in function.body.instructions}))))
        ]

    def has(self, location: Location) -> bool:
        return self._has_file(location) and self._has_routine(location)

    def _has_file(self, location: Location) -> bool:
        own = PurePosixPath(whole_path(location.file, location.directory)).parts
        given = (PurePosixPath(file.replace("\\", "/")).parts for file in self.files)
        ends = (tuple(part for part in parts if part != "..") for parts in given)
        return not self.files or any(own[-len(end) :] == end for end in ends)

    def _has_routine(self, location: Location) -> bool:
        frame: Location | None = location
        while frame and self.routines:
            own = (frame.function or "").lower()
            names = {own, own.partition("<")[0], routine_name(frame.function or "", "fortran").lower()}
            if any(
                routine.lower().rpartition("::")[2] in {name.rpartition("::")[2] for name in names}
                for routine in self.routines
            ):
                return True
            frame = frame.inlined_at
        return not self.routines


def routine_name(name: str, language: str) -> str:
    """flang moves the body of a parallel region to `name..omp_par`, and ends an external routine's name in `_`."""
    return source_name(name.partition("..")[0]).removesuffix("_") if language == "fortran" else short_function(name)
