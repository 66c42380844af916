"""The manual's examples are what the commands print."""

import re
import shlex

import pytest

from support import ROOT, run_irlens

PAGES = "".join((ROOT / "docs" / name).read_text() for name in ("commands.md", "costs.md"))
PAGES = "".join((ROOT / "docs" / f"{name}.md").read_text() for name in ("commands", "lift", "passes"))
SESSIONS = re.findall(r"```console\n\$ irlens (.*)\n((?s:.*?))```", PAGES)


@pytest.mark.parametrize(("command", "output"), SESSIONS, ids=[command.split()[0] for command, _ in SESSIONS])
def test_an_example_is_current(monkeypatch, command, output):
    monkeypatch.chdir(ROOT)
    assert run_irlens(*shlex.split(command)).stdout == output
