"""The checker's plan, driven step by step in this process."""

import itertools
import math
import random

import pytest
from lsp_samples import GRID, WRONG_MESH, functions

from irlens.settings import Settings
from irlens.workspace.background import checkup as checkups
from irlens.workspace.background import top_level
from irlens.workspace.background.catalogue import Catalogue
from irlens.workspace.background.messages import Configure, Edit, Focus, Log, Open, Report
from support import rounds

BROKEN = "  ret i32 %gone\n"


@pytest.fixture(autouse=True)
def without_pauses_or_llvm(monkeypatch):
    monkeypatch.setattr(checkups, "_TYPING_PAUSE", 0)
    monkeypatch.setattr(checkups, "_REPORT_INTERVAL", 0)
    monkeypatch.setattr(checkups, "VERIFIED_AS_TYPED", -1)


class Run:
    def __init__(self, text):
        self.text, self.sent, self.revisions = text.encode(), [], itertools.count(1)
        opened = Open("a", 0, None, self.text)
        self.checkup = checkups.Checkup(
            opened, Configure(Settings(), ()), Catalogue(), self.sent.append, self.sent.append
        )

    def edit(self, start, end, new):
        self.text = self.text[:start] + new + self.text[end:]
        self.checkup.edit(Edit("a", next(self.revisions), start, end, new))

    def step(self):
        due, step = self.checkup.next_step()
        if due < math.inf:
            step()
        assert not [message for message in self.sent if isinstance(message, Log)]
        return due < math.inf

    def next_report(self):
        self.sent.clear()
        while not self.reports():
            assert self.step()
        return self.reports()[0]

    def settled(self):
        while self.step():
            pass
        return self.reports()[-1].findings

    def reports(self):
        return [message for message in self.sent if isinstance(message, Report)]


def lines_of(findings):
    return [finding.span.line for finding in findings if finding.severity == "error"]


def test_what_is_in_view_is_checked_first():
    run = Run(functions(50, BROKEN))
    run.checkup.focus(Focus("a", 90, 92))
    assert lines_of(run.next_report().findings) == [91]
    assert len(lines_of(run.settled())) == 50


def test_an_edit_goes_before_the_rest_of_the_first_pass():
    run = Run(functions(50))
    run.next_report()
    at = run.text.rindex(b"%sum")
    run.edit(at, at + 4, b"%gone")
    report = run.next_report()
    assert (report.revision, lines_of(report.findings)) == (1, [198])


def test_findings_stand_while_everything_is_checked_again():
    run = Run(functions(50, BROKEN))
    before = lines_of(run.settled())
    run.edit(0, 0, b"@g = global i32 0\n")
    assert lines_of(run.next_report().findings) == [line + 1 for line in before]


def checked_after_editing(text, name, monkeypatch):
    run = Run(text)
    run.settled()
    checked = []
    monkeypatch.setattr(
        "irlens.workspace.background.functions.check_function", lambda _, function: checked.append(function.name)
    )
    at = run.text.index(b"  ret", run.text.index(f"{name}(".encode()))
    run.edit(at, at, b"\n")
    run.settled()
    return checked


def test_an_edit_in_a_body_checks_that_function_and_its_callers_alone(monkeypatch):
    text = functions(20) + "define i32 @caller() {\n  %r = call i32 @f3(i32 1)\n  ret i32 %r\n}\n"
    assert checked_after_editing(text, "@f3", monkeypatch) == ["@f3", "@caller"]


def test_an_edit_in_a_body_checks_the_openmp_regions_that_it_forks(monkeypatch):
    text = (
        "define void @s() {\n  call void @fork(ptr @s..omp_par)\n  ret void\n}\n"
        "define void @s..omp_par() {\n  ret void\n}\ndeclare void @fork(ptr)\n"
    )
    assert checked_after_editing(text + functions(3), "@s", monkeypatch) == ["@s", "@s..omp_par"]


def test_a_large_file_is_left_to_llvm_only_on_request():
    run = Run(functions(1))
    run.settled()
    assert run.checkup.next_step() == (math.inf, None)
    run.checkup.request_verification()
    assert run.checkup.next_step()[1].__name__ == "_start_verifier"


def test_an_edit_may_come_in_the_midst_of_checking_the_top_level(monkeypatch):
    monkeypatch.setattr(top_level, "_STEP", 0)
    text = GRID + "@p = global ptr @gone\n"
    run = Run(text)
    while not run.checkup._top_level._work:
        assert run.step()
    run.edit(0, 0, b"@q = global ptr @lost\n")
    assert lines_of(run.settled()) == [0, text.count("\n")]


@pytest.mark.fuzz
@pytest.mark.parametrize("seed", range(rounds(8)))
def test_after_any_edits_the_findings_are_those_of_a_fresh_open(seed, monkeypatch):
    monkeypatch.setattr(top_level, "_STEP", 0.02 * (seed % 2))
    chance = random.Random(seed)
    run = Run(chance.choice([GRID, WRONG_MESH]))
    for _ in range(12):
        starts = [0, *itertools.accumulate(map(len, run.text.splitlines(keepends=True)))]
        code = run.text[: run.text.find(b"\n!0 =")].count(b"\n")
        line, other = chance.randrange(code if chance.random() < 0.8 else len(starts) - 1), chance.randrange(code)
        start, end = starts[line : line + 2]
        inside = chance.randrange(start, end)
        copied = run.text[starts[other] : starts[other + 1]]
        run.edit(
            *chance.choice(
                [(start, end, b""), (start, start, copied), (inside, inside + 1, b"7"), (inside, inside, b"\n")]
            )
        )
        for _ in range(chance.choice([0, 2, 30, 1000])):
            run.step()
        if chance.random() < 0.4:
            assert run.settled() == Run(run.text.decode()).settled()
