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
import score  # noqa: E402

_PROGRAMS = tomllib.loads((_HERE / "programs.toml").read_text())


@click.command(help=__doc__)
@click.argument("programs", nargs=-1, type=click.Choice(list(_PROGRAMS)))
@click.option(
    "--folder",
    default=Path.home() / ".cache" / "irlens-accuracy",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where the programs are built, once. By default ~/.cache/irlens-accuracy.",
)
@click.option("--build-only", is_flag=True, help="Score nothing. The benchmarks of speed use the same IR.")
def main(programs: tuple[str, ...], folder: Path, build_only: bool) -> None:
    names = programs or tuple(_PROGRAMS)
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
