"""What the tests share."""

import os
from pathlib import Path

from click.testing import CliRunner

from irlens.cli import main
from irlens.settings import Settings

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLES = ROOT / "examples"


def module_of(name):
    """The module in a file, named from the fixtures' folder."""
    from irlens.ir.module import Module

    return Module((FIXTURES / name).read_bytes())


def analyzer_of(name, settings=None):
    from irlens.workspace.surroundings import analyzer_at

    return analyzer_at(FIXTURES / name, module_of(name), settings or Settings())


def line_with(module, text, after=""):
    """The first line, from 0, that holds `text` and does not come before `after`."""
    data = module.buffer.data
    return data.count(b"\n", 0, data.index(text.encode(), data.index(after.encode())))


def run_irlens(*arguments, input=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=input, catch_exceptions=False)


def rounds(quick):
    """How many rounds a seeded property test runs: `make fuzz` asks for more."""
    return max(quick, int(os.environ.get("IRLENS_FUZZ_ROUNDS", 0)))
