"""Scores irlens on real programs. docs/accuracy.md gives the method and the figures."""

import json
import os
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

_HERE = Path(__file__).resolve().parent
sys.path.append(str(_HERE.parents[1] / "tests"))  # answers are compared as the tests compare them

import corpus  # noqa: E402
import running  # noqa: E402
import score  # noqa: E402

_PROGRAMS = tomllib.loads((_HERE / "programs.toml").read_text())
_RUNNABLE = tomllib.loads((_HERE / "runnable.toml").read_text())


@click.command(help=__doc__)
@click.argument("programs", nargs=-1, type=click.Choice(list(_PROGRAMS | _RUNNABLE)))
@click.option(
    "--folder",
    default=Path.home() / ".cache" / "irlens-accuracy",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where the programs are built, once. By default ~/.cache/irlens-accuracy.",
)
@click.option("--build-only", is_flag=True, help="Score nothing. The benchmarks of speed use the same IR.")
@click.option(
    "--runs", type=click.Choice(["O0", "O2", "O3"]), help="Read and run whole programs at this level instead."
)
def main(programs: tuple[str, ...], folder: Path, build_only: bool, runs: str | None) -> None:
    known = _RUNNABLE if runs else _PROGRAMS
    names = programs or tuple(known)
    if others := [name for name in names if name not in known]:
        raise click.UsageError(f"{others[0]} is scored only {'without' if runs else 'with'} --runs")
    if runs:
        for name in names:
            for row in running.figures(name, _PROGRAMS.get(name, {}) | _RUNNABLE[name], folder / name, runs):
                click.echo(row)
        return
    for name in names:
        corpus.build(_PROGRAMS[name], folder / name)
    if build_only:
        return
    files = [file for name in names for file in sorted((folder / name).glob("*.ll"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = [outcome for found in pool.map(score.outcomes, files) for outcome in found]
    click.echo("\n".join(score.table(outcomes)))

    builds = [sorted((folder / name).glob(f"*.{level}.ll")) for name in names for level in ("O0", "O2")]
    alarms = [alarm for build in builds for alarm in score.alarms(build)]
    click.echo(f"\nWarnings and errors on the unchanged programs: {len(alarms)}")
    for alarm in alarms:
        click.echo("{file}:{line}: {code}: {message}".format(**alarm))

    misses = folder / "misses.jsonl"
    misses.write_text("".join(json.dumps(each) + "\n" for each in outcomes if each["verdict"] != "right"))
    click.echo(f"Each question that was missed, with irlens's answer, is in {misses}", err=True)


main()
