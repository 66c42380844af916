"""Decides how each source file is compiled, and makes the Fortran modules that they use."""

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from pathlib import Path

from irlens.workspace.compiling import commands, parts
from irlens.workspace.compiling.compilation import Compilation, CompileError
from irlens.workspace.compiling.compilers import choose
from irlens.workspace.compiling.database import Database, Entry, databases_near
from irlens.workspace.compiling.flags import object_file, project_flags, user_flags
from irlens.workspace.compiling.fortran_modules import ModuleGraph
from irlens.workspace.compiling.languages import DATABASE, Language, is_database, is_header, language_of
from irlens.workspace.inputs import InputError
from irlens.workspace.parallel import cores

# Is told how many Fortran files have had their modules made, and how many must.
OnProgress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Options:
    flags: tuple[str, ...] = ()  # they follow the project's own, so `-O2` overrides its level
    database: Path | None = None  # the file or its folder, where it is not near the source
    folders: tuple[Path, ...] = ()  # where else to look for one
    with_remarks: bool = True  # They cost the compiler time, and the disk more room than the IR.


@dataclass(slots=True)
class Plan:
    compilations: list[Compilation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the user should know of the choices made
    errors: list[InputError] = field(default_factory=list)


def plan(
    paths: Iterable[str], scratch: Path, options: Options, on_progress: OnProgress = lambda _done, _total: None
) -> Plan:
    """`paths` are source files and databases. `scratch` must last as long as the compilations are used."""
    return _Planner(scratch, options).plan(paths, on_progress)


def compilation_of(source: str, scratch: Path, options: Options) -> tuple[Compilation, list[str]]:
    """One source file's compilation, and the notes. For CUDA, that of the device's code. Raises `InputError`."""
    made = plan([source], scratch, options)
    if made.errors:
        raise made.errors[0]
    return made.compilations[0], made.notes


class _Planner:
    def __init__(self, scratch: Path, options: Options) -> None:
        self._scratch = scratch.resolve()
        self._options = options
        self._result = Plan()
        self._databases: dict[Path, Database] = {}
        self._wanted: dict[Entry, str] = {}  # with its name
        self._neighbours: dict[Entry, None] = {}  # the Fortran files that may define a module
        self._guessed: dict[str, list[str]] = defaultdict(list)  # by compiler, the files that have no entry
        self._replaced: dict[tuple[str, str], set[str]] = defaultdict(set)  # by both compilers, the flags left out

    def plan(self, paths: Iterable[str], on_progress: OnProgress) -> Plan:
        for path in dict.fromkeys(paths):
            try:
                self._add_project(path) if is_database(path) else self._add_source(path)
            except InputError as error:
                self._result.errors.append(error)
        fortran = [entry for entry in self._wanted if entry.language == "fortran"]
        needs = ModuleGraph(filter(_is_readable, self._neighbours)).ordered(filter(_is_readable, fortran))
        ready: dict[Entry, Compilation] = {}
        for entry in needs | self._wanted:
            name = self._wanted.get(entry) or _shown(entry.file)
            try:
                ready[entry] = self._compilation(entry, name, [ready[e] for e in needs.get(entry, ()) if e in ready])
            except InputError as error:
                self._result.errors.append(InputError(f"{name}: {error}"))
        _make_modules(ready, {e: [other for other in needs[e] if other in ready] for e in needs}, on_progress)
        for entry in filter(ready.__contains__, self._wanted):
            self._result.compilations.append(ready[entry])
            if commands.is_for_gpu(entry.language, ready[entry].command) and not self._names_a_side(ready[entry]):
                self._result.compilations.append(self._compilation(entry, f"{ready[entry].name} (host)", on_host=True))
        self._add_notes()
        return self._result

    def _add_project(self, path: str) -> None:
        database = self._database(Path(path))
        if not database.entries:
            raise InputError(f"{path}: lists no file in C, C++, CUDA, HIP or Fortran")
        if database.foreign:
            self._result.notes.append(f"{path}: passed over {database.foreign} in other languages")
        # A library that is built both static and shared lists each file twice, for the same code.
        distinct: dict[object, Entry] = {}
        copies = Counter(entry.file for entry in database.entries)
        for entry in database.entries:
            distinct.setdefault((entry.file, _macros(entry) if copies[entry.file] > 1 else None), entry)
        seen = Counter[Path]()
        for entry in distinct.values():
            seen[entry.file] += 1
            self._wanted[entry] = _shown(entry.file) + (f" ({seen[entry.file]})" if seen[entry.file] > 1 else "")
        self._neighbours |= dict.fromkeys(entry for entry in distinct.values() if entry.language == "fortran")

    def _add_source(self, path: str) -> None:
        source, language = Path(path), language_of(path)
        if not language and not is_header(path):
            raise InputError(f"{path}: not a source file in C, C++, CUDA, HIP, Fortran or Rust")
        if not os.path.isfile(source):
            raise InputError(f"{path}: no such file or directory")
        if language == "rust":
            root = parts.crate_root(source).absolute()
            self._wanted[Entry(root, Path.cwd(), language)] = path if root == source.absolute() else _shown(root)
            return
        chosen = self._options.database
        places = (
            [chosen / DATABASE if chosen.is_dir() else chosen]
            if chosen
            else databases_near(source, self._options.folders)
        )
        others: list[Entry] = []
        for database in map(self._database, places):
            others += database.entries
            if entry := database.entry(source):
                break
        else:
            if not language:
                self._add_header(path, others)
                return
            entry = self._unlisted(path, language, others)
            others += _siblings(source) if language == "fortran" else []
        self._wanted[entry] = path
        if language == "fortran":
            self._neighbours |= dict.fromkeys(other for other in others if other.language == "fortran")

    def _add_header(self, path: str, listed: Sequence[Entry]) -> None:
        header = Path(path)
        entry = parts.includer(header, listed or _siblings(header))
        if not entry:
            raise InputError(f"{path}: a header, and no file that includes it was found; name one in its place")
        self._wanted[entry] = _shown(entry.file)
        self._result.notes.append(f"compiling {_shown(entry.file)}, which includes {path}")

    def _unlisted(self, path: str, language: Language, listed: Sequence[Entry]) -> Entry:
        """A unity build lists only the files that include the real ones, and they have their flags."""
        source = Path(path).absolute()
        alike = (entry for entry in listed if entry.language == language)
        if unit := parts.includer(source, alike, directly=True):
            self._result.notes.append(f"compiling {path} with the command of {_shown(unit.file)}, which includes it")
            return replace(unit, file=source)
        return Entry(source, Path.cwd(), language)

    def _database(self, path: Path) -> Database:
        if path not in self._databases:
            self._databases[path] = Database(path)
        return self._databases[path]

    def _compilation(
        self, entry: Entry, name: str, modules: Sequence[Compilation] = (), on_host: bool = False
    ) -> Compilation:
        if not os.path.isfile(entry.file):
            raise InputError("no such file; if the build generates it, build first")
        choice = choose(entry)
        flags = project_flags(entry, choice)
        if choice.replaced:
            self._replaced[Path(choice.program).name, choice.replaced].update(flags.refused)
        elif not entry.command and entry in self._wanted and not on_host:
            self._guessed[Path(choice.program).name].append(name)
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        output, user, directory = folder / f"{entry.file.stem}.ll", self._options.flags, entry.directory
        if entry.language == "fortran":
            # flang looks for modules in the working folder first, where the build may have left gfortran's.
            directory, found = folder, [each.output.parent for each in modules]
            arguments = commands.flang_arguments(entry, flags.words, user_flags(user), output, found)
        elif entry.language == "rust":
            arguments = commands.rustc_arguments(entry, user, output)
        else:
            side = commands.HOST_ONLY[:1] if on_host else ()
            arguments = commands.clang_arguments(entry, flags.words, [*user_flags(user), *side], output)
        remarks = commands.remark_arguments(output) if self._options.with_remarks and entry.language != "rust" else []
        command = (choice.program, *remarks, *arguments)
        return Compilation(name, entry.file, entry.language, command, directory, output, object_file(entry))

    def _names_a_side(self, device: Compilation) -> bool:
        words = (*self._options.flags, *(word for word in device.command if word in commands.HOST_ONLY))
        return any(word in commands.HOST_ONLY + commands.DEVICE_ONLY for word in words)

    def _add_notes(self) -> None:
        for program, names in self._guessed.items():
            others = f" and {len(names) - 1} more" if names[1:] else ""
            why = "" if program.startswith("rustc") else f", as no {DATABASE} has a command for it"
            self._result.notes.append(f"compiling {names[0]}{others} with {program}{why}")
        for (program, own), refused in self._replaced.items():
            without = f", and without {' '.join(sorted(refused))}" if refused else ""
            self._result.notes.append(f"compiling with {program} in place of {own}{without}")


def _make_modules(ready: dict[Entry, Compilation], needs: dict[Entry, list[Entry]], on_progress: OnProgress) -> None:
    """Has flang write the module files that others use, on all cores. A failure is left with those that use them."""
    definers = {other for others in needs.values() for other in others}
    sorter = TopologicalSorter({entry: needs[entry] for entry in definers})
    sorter.prepare()
    failures: dict[Entry, CompileError] = {}
    running: dict[Future[Path], Entry] = {}
    pool = ThreadPoolExecutor(cores())
    try:
        done = 0
        while sorter.is_active():
            on_progress(done, len(definers))
            for entry in sorter.get_ready():
                making = replace(ready[entry], command=commands.for_modules_only(ready[entry].command))
                running[pool.submit(making.run)] = entry
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                entry = running.pop(future)
                try:
                    future.result()
                except CompileError as error:
                    failures[entry] = error
                sorter.done(entry)
                done += 1
    finally:
        pool.shutdown(cancel_futures=True)
    first_causes = {entry for entry in failures if not any(other in failures for other in needs[entry])}
    for entry in filter(ready.__contains__, needs):
        if cause := next((other for other in needs[entry] if other in first_causes), None):
            message = f"{ready[entry].name}: it uses a module of {ready[cause].name}, which does not compile"
            ready[entry] = replace(ready[entry], obstacle=CompileError(message, failures[cause].output))


def _siblings(source: Path) -> list[Entry]:
    files = sorted(source.absolute().parent.iterdir())
    return [Entry(file, Path.cwd(), language) for file in files if (language := language_of(file))]


def _is_readable(entry: Entry) -> bool:
    """An entry whose command is not is reported if it is compiled."""
    try:
        return entry.arguments is not None
    except InputError:
        return False


def _macros(entry: Entry) -> frozenset[str]:
    words = entry.arguments if _is_readable(entry) else ()
    return frozenset(word for word in words if word.startswith("-D") and not word.endswith(("_EXPORTS", "PIC")))


def _shown(file: Path) -> str:
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
