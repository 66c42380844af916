"""No damage to its input makes a command fail in any way but with a message that names the cause."""

import json
import random
import re

import pytest

from irlens.cli import COMMANDS
from support import rounds, run_irlens
from support.mutation import random_edit, random_swap
from support.reading import SAMPLES

pytestmark = pytest.mark.fuzz

SMALL = [path for path in SAMPLES if path.stat().st_size < 40_000 and b"define " in path.read_bytes()]
USES = {
    "annotate": ["FILE --source-lines", "FILE --function FUNCTION --format json"],
    "show": ["FILE FUNCTION", "FILE SOURCE_LINE"],
    "lift": ["FILE FUNCTION", "FILE FUNCTION --format json", "FILE SOURCE_LINE"],
    "passes": ["LOG FUNCTION", "LOG FUNCTION --ir", "LOG SOURCE_LINE --format json"],
    "diff": ["ORIGINAL FILE", "ORIGINAL FILE FUNCTION --ir", "FILE ORIGINAL FUNCTION --format json"],
    "hover": ["POSITION"],
    "sites": ["FILE --format json"],
    "costs": ["FILE", "FILE --routine FUNCTION", "FILE --format json", "FILE --format sarif"],
    "check": ["FILE ORIGINAL --format sarif", "FILE --format json", "LOG"],
    "types": ["FILE"],
    "cfg": ["FILE FUNCTION"],
    "serve": [],
}
_FAULT = re.compile(r"internal error|irlens failed|\b[A-Z]\w*Error\b")


def damaged(rng, data):
    for _ in range(rng.choice((0, 3, 20, 80))):
        start, end, new = rng.choice((random_swap, random_swap, random_edit))(rng, data)
        data = data[:start] + new + data[end:]
    return data


@pytest.mark.parametrize("seed", range(rounds(4)))
def test_every_command_on_damaged_ir(tmp_path, seed):
    rng = random.Random(f"commands {seed}")
    original = rng.choice(SMALL)
    text = original.read_bytes()
    (file := tmp_path / "a.ll").write_bytes(damaged(rng, text))
    function = rng.choice(re.findall(rb"define [^@\n]*@([\w.$]+)", text) or [b"f"]).decode()
    dumps = [(b"Start", text), (b"SomePass", file.read_bytes()), (b"OtherPass", damaged(rng, text))]
    (log := tmp_path / "a.log").write_bytes(
        b"".join(b"; *** IR Dump After %s on [module] ***\n%s\n" % dump for dump in dumps)
    )
    source = next(iter(re.findall(rb'DIFile\(filename: "([^"]+)', text)), b"a.c").decode()
    line = rng.choice(re.findall(rb"DILocation\(line: (\d+)", text) or [b"1"]).decode()
    words = {"FILE": file, "ORIGINAL": original, "LOG": log, "FUNCTION": function, "SOURCE_LINE": f"{source}:{line}"}
    words["POSITION"] = f"{file}:{rng.randint(1, len(text.splitlines()))}:{rng.randint(1, 60)}"
    for command in COMMANDS:
        for use in USES[command]:
            result = run_irlens(command, *(words.get(word, word) for word in use.split()))
            assert "Usage:" not in result.stderr and not _FAULT.search(result.stderr), (command, use, result.stderr)
            assert result.exit_code in (0, 1) or "irlens: error: " in result.stderr
            if "json" in use:
                assert all(isinstance(json.loads(line), dict) for line in result.stdout.splitlines())


@pytest.mark.parametrize("seed", range(rounds(3)))
def test_check_on_damaged_ir_is_the_same_with_the_cache(tmp_path, monkeypatch, seed):
    rng = random.Random(f"cache {seed}")
    monkeypatch.setenv("IRLENS_CACHE", str(tmp_path / "cache"))
    original = rng.choice(SMALL)
    (file := tmp_path / "a.ll").write_bytes(damaged(rng, original.read_bytes()))
    results = [run_irlens("check", file, original, *flags) for flags in (["--no-cache"], [], [])]
    assert len({(result.exit_code, result.stdout, result.stderr) for result in results}) == 1
    assert not _FAULT.search(results[0].stderr), results[0].stderr


_JUNK = [
    None,
    7,
    "",
    [],
    {},
    [7],
    "\0",
    "a.c",
    "'",
    "@",
    "@a.c",
    "-Xclang",
    "-I",
    "ccache",
    "mpicc",
    "\ud800",
    "x" * 5000,
]


@pytest.mark.parametrize("seed", range(rounds(20)))
def test_a_damaged_compilation_database(tmp_path, monkeypatch, seed):
    """With no compiler on PATH, so that each ends in a message."""
    rng = random.Random(f"database {seed}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    entries = []
    for name in ("a.c", "b.f90"):
        (tmp_path / name).write_text("use b\ninclude 'b.f90'\nmodule b\n")
        words = ["cc", *(word for word in rng.sample(_JUNK, 3) if isinstance(word, str)), name]
        entry = {"directory": ".", "file": name, **rng.choice([{"arguments": words}, {"command": " ".join(words)}])}
        entry[rng.choice([*entry, "output", "output"])] = rng.choice(_JUNK)
        entries.append(entry if rng.random() < 0.9 else rng.choice(_JUNK))
    (tmp_path / "compile_commands.json").write_text(json.dumps(entries))
    for path in ("compile_commands.json", "a.c", "b.f90"):
        result = run_irlens("sites", path)
        assert result.exit_code == 2 and "irlens: error: " in result.stderr and not _FAULT.search(result.stderr)
