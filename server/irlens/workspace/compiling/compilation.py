"""One run of a compiler, ready to start."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from irlens.llvm.child import OnStart
from irlens.workspace.compiling.languages import Language
from irlens.workspace.inputs import InputError


class CompileError(InputError):
    """A compiler rejected a file. `output` is what it printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True, slots=True)
class Compilation:
    name: str  # for messages
    source: Path
    language: Language
    command: tuple[str, ...]
    directory: Path  # where it runs
    output: Path  # the IR, in a folder of its own, with the optimiser's remarks beside it
    object_file: str | None = None  # what the project itself writes
    obstacle: CompileError | None = None  # why a Fortran module that it uses could not be made

    def ir(self, on_start: OnStart | None = None) -> bytes:
        """The text, of which no file is left. Raises `CompileError`."""
        output = self.run((), on_start)
        try:
            text = output.read_bytes()
            output.unlink()
        except OSError:
            raise CompileError(f"{self.name}: with these flags, the compiler writes no IR") from None
        # flang runs in the scratch folder, whose name must not make the same code differ from run to run.
        return text.replace(b'directory: "%s"' % os.fsencode(output.parent), b'directory: ""')

    def run(self, extra: Sequence[str] = (), on_start: OnStart | None = None) -> Path:
        """Writes `output`. Raises `CompileError`."""
        with self.stream(extra) as process:
            if on_start:
                on_start(process)
            said = process.communicate()[0]
        if process.returncode:
            raise self.failure(said)
        return self.output

    def llvm_flags(self, *options: str) -> list[str]:
        """How this compiler is given options for LLVM, such as `-print-changed`."""
        if self.language == "rust":
            return [f"-Cllvm-args={option}" for option in options]
        return [word for option in options for word in ("-mllvm", option)]

    def failure(self, said: bytes) -> CompileError:
        """The error for a run that printed this and failed."""
        if self.obstacle:
            return self.obstacle
        message = f"{self.name}: {Path(self.command[0]).name} cannot compile it"
        return CompileError(message, said.decode(errors="replace").rstrip())

    @contextmanager
    def stream(self, extra: Sequence[str]) -> Iterator["subprocess.Popen[bytes]"]:
        """The running compiler, whose `stdout` carries all that it prints, errors too. Leaving ends it."""
        environment = os.environ | {"PWD": str(self.directory), "TMPDIR": str(self.output.parent)}
        try:
            process = subprocess.Popen(
                [*self.command, *extra],
                cwd=self.directory,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            raise CompileError(f"{self.name}: cannot run the compiler: {error.filename}: {error.strerror}") from None
        with process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """A driver may have left the work to a child."""
    import psutil  # slow to import, and needed only when a run is cut short

    try:
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    except psutil.Error:
        pass  # It has just ended by itself.
    process.kill()
