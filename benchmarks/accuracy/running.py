"""Builds whole programs as a user would. Counts the hints in their loops that read as source, and runs them to see
which names and statements are true."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import readable
from corpus import Program, run, unpacked
from score import irlens, records_of

from support.compiling import LLVM
from support.witness.runs import ASKED_OF, tally, witnessed

_DRIVERS = Path(__file__).resolve().with_name("drivers")
_COMPILERS = {"c": f"clang-{LLVM}", "c++": f"clang++-{LLVM}", "fortran": f"flang-{LLVM}"}


def figures(name: str, program: Program, folder: Path, level: str) -> Iterator[str]:
    root, sources = unpacked(program, folder)
    files = _modules(program, root, sources, folder / f"run-{level}", level)
    is_fortran = program["language"] == "fortran"
    text = "\n".join(source.read_text(errors="replace") for source in sources)
    words = set(re.findall(r"\w+", text.lower() if is_fortran else text))
    outcomes = (each for file in files for each in readable.outcomes(file, irlens("annotate", file), words, is_fortran))
    yield _row(f"{name} hints", Counter(outcome["verdict"] for outcome in outcomes))
    if "driver" in program or "script" in program:
        linker = [
            _COMPILERS[program["language"]],
            *map(str, files[0].parent.glob("driver.o")),
            *program.get("link", []),
        ]
        arguments = [str(_DRIVERS / program["script"])] if "script" in program else []
        probes = witnessed({file: records_of("annotate", file) for file in files}, linker, arguments)
        yield from (_row(f"{name} {key}", tally(probes, key)) for key in ASKED_OF)


def _row(label: str, verdicts: Counter[str]) -> str:
    shares = (f"{100 * count / verdicts.total():.2f}% {verdict}" for verdict, count in verdicts.most_common())
    return f"{label:22}{verdicts.total():7}  {', '.join(shares)}"


def _modules(program: Program, root: Path, sources: list[Path], folder: Path, level: str) -> list[Path]:
    """The program's IR. Its driver is compiled beside it, and is not scored."""
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [_COMPILERS[program["language"]], f"-{level}", "-g", "-w", *program.get("flags", [])]
        command += ["-cpp", "-module-dir", str(folder)] if program["language"] == "fortran" else []
        for source in sources:
            output = folder / "-".join(source.relative_to(root).with_suffix(".ll").parts[-3:])
            run([*command, "-S", "-emit-llvm", str(source), "-o", str(output)], cwd=root)
        if "driver" in program:
            run([*command, "-c", str(_DRIVERS / program["driver"]), "-o", str(folder / "driver.o")], cwd=root)
        (folder / "complete").touch()
    return sorted(folder.glob("*.ll"))
