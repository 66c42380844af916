"""Asks irlens a built program's questions, as a user would, and counts the verdicts."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from judge import Record, verdict

Outcome = dict[str, Any]


def irlens(*arguments: object) -> str:
    command = [str(Path(sys.executable).with_name("irlens")), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode not in (0, 1):
        raise click.ClickException(f"{' '.join(command)} failed\n{done.stderr[-2000:]}")
    return done.stdout


def records_of(*arguments: object) -> list[Record]:
    return [json.loads(line) for line in irlens(*arguments, "--format", "json").splitlines()]


def alarms(files: list[Path]) -> list[Record]:
    return [found for found in records_of("check", *files) if found["severity"] in ("warning", "error")]


def outcomes(file: Path) -> list[Outcome]:
    questions = json.loads(file.with_suffix(".json").read_text())
    build = file.suffixes[-2][1:]
    judged = (_faults if build == "faulty" else _answers)(file, questions) if questions else ()
    return [{**outcome, "program": file.parent.name, "file": file.name, "build": build} for outcome in judged]


def _answers(file: Path, questions: list[Outcome]) -> Iterator[Outcome]:
    records = {record["line"]: record for record in records_of("annotate", file)}
    for question in questions:
        got = [records[line] for line in question["lines"] if line in records]
        yield {**question, "got": got, "verdict": verdict(question["measure"], got, question["want"])}


def _faults(file: Path, questions: list[Outcome]) -> Iterator[Outcome]:
    raised = [alarm for alarm in alarms([file]) if alarm["code"].startswith("descriptor-")]
    for question in questions:
        first, last = question["want"]["span"]
        got = [alarm for alarm in raised if first <= alarm["line"] <= last]
        yield {**question, "got": got, "verdict": "right" if got else "silent"}


def table(found: list[Outcome]) -> Iterator[str]:
    """In Markdown: each measure for all programs together, then for each one."""
    counts: dict[tuple[str, str], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for outcome in found:
        counts[outcome["measure"], outcome["build"]][outcome["program"]][outcome["verdict"]] += 1
    yield "| measure | build | program | asked | right | wrong | silent |"
    yield "|---|---|---|--:|--:|--:|--:|"
    for (measure, build), programs in sorted(counts.items()):
        together = {"all": sum(programs.values(), Counter())} if len(programs) > 1 else {}
        for program, count in (together | programs).items():
            shares = (f"{count[kind] / count.total():.1%}" for kind in ("right", "wrong", "silent"))
            yield f"| {measure} | {build} | {program} | {count.total():,} | {' | '.join(shares)} |"
