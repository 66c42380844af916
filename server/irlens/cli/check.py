"""`irlens check`."""

import fnmatch
import json
from collections import Counter
from difflib import get_close_matches
from functools import partial
from pathlib import Path

import click

from irlens.checks.interfaces.wording import counted
from irlens.checks.ir.llvm_verifier import REJECTED, UNAVAILABLE
from irlens.checks.run import LEVELS, RULES
from irlens.checks.silencing import listed_codes
from irlens.cli import check_baseline, common
from irlens.cli.batch import Batch
from irlens.cli.check_gaps import edited_sources, gaps_in
from irlens.cli.check_places import main_place, notes
from irlens.cli.check_sarif import sarif_log
from irlens.cli.check_text import json_record, text_lines
from irlens.settings import Allocator, Settings
from irlens.workspace.cache.modules import checked_once, linked_once
from irlens.workspace.cache.store import Store, default_store
from irlens.workspace.checking import Checked, Linked, Report, reports
from irlens.workspace.inputs import Input, InputError

_NOUNS = {"error": "error", "warning": "warning", "information": "note", "hint": "hint"}


def _levels(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    # An editor fades unused and unreachable code. Printed, it would bury the rest, as compilers leave much of it.
    levels = {code: "off" for code, rule in RULES.items() if rule.severity == "hint"}
    for value in values:
        code, _, level = value.partition("=")
        codes = fnmatch.filter(RULES, code)
        if not codes:
            raise click.BadParameter(_no_such_rule(code))
        if level not in LEVELS:
            raise click.BadParameter(f"{value!r} is not CODE=LEVEL, where LEVEL is one of {', '.join(LEVELS)}")
        levels |= dict.fromkeys(codes, level)
    return levels


def _no_such_rule(code: str) -> str:
    near = get_close_matches(code, RULES, n=1)
    advice = f"did you mean {near[0]}?" if near else f"the rules are {', '.join(sorted(RULES))}"
    return f"there is no rule {code!r}; {advice}"


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@common.format_option("text", "json", "sarif")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="CODE=LEVEL",
    callback=_levels,
    help=f"Report a rule at another level: {', '.join(LEVELS)}. CODE may have a *. May be repeated.",
)
@click.option("--baseline", type=Path, metavar="FILE", help="Leave out the findings that FILE lists.")
@click.option("--write-baseline", type=Path, metavar="FILE", help="List the findings in FILE, and print none.")
@click.option("--llvm-as", metavar="PROGRAM", help="Verify text with this llvm-as, not with the LLVM in irlens.")
@click.option("--no-cache", is_flag=True, help="Analyse every module, and neither read nor write the cache.")
@common.allocator_option
@common.source_map_option
def command(
    paths: tuple[str, ...],
    output_format: str,
    rules: dict[str, str],
    baseline: Path | None,
    write_baseline: Path | None,
    llvm_as: str | None,
    no_cache: bool,
    allocators: tuple[Allocator, ...],
    source_map: dict[str, str],
) -> None:
    """Report mismatched descriptors, interfaces and sizes, and IR that LLVM rejects.

    A PATH is IR text, bitcode, an object or archive built with -g -flto, a folder of these, a source file, a
    compile_commands.json, or - for standard input. Modules that are named together are also checked against each
    other.

    A comment `irlens: ignore[CODE]` on a line of the source or the IR silences that rule there.

    The exit status is 1 after a warning or an error, and 2 if some of the work could not be done.
    """
    if baseline and write_baseline:
        raise click.UsageError("--baseline and --write-baseline cannot be used together")
    accepted = check_baseline.read(baseline) if baseline else Counter()
    if write_baseline:
        check_baseline.require_replaceable(write_baseline)
    batch = Batch(paths)
    settings = Settings(rules=rules, allocators=allocators, source_map=source_map, llvm_as=llvm_as)
    found, modules, linked = _check(batch, settings, None if no_cache else default_store())
    edited = edited_sources(modules, source_map)
    gaps = gaps_in([checked for _, checked in modules], linked, batch.native, len(edited))
    if write_baseline:
        if batch.failed:
            raise common.Failure(f"{write_baseline}: not written, as it would lack what could not be checked")
        check_baseline.write(write_baseline, found)
        common.note(f"wrote {counted(len(found), 'finding')} to {write_baseline}")
        _note_changed_sources(found, edited)
        return
    new = check_baseline.without(accepted, found)
    _print(new, output_format, batch, gaps)
    _note_changed_sources(new, edited)
    _note_misspelt_comments(new)
    if modules and output_format == "text":
        click.echo("; ".join([_summary(new, len(modules), len(found) - len(new)), *gaps]), err=True)
    elif gaps:
        common.note("; ".join(gaps))
    if batch.failed:
        raise SystemExit(common.INCOMPLETE)
    if any(report.finding.severity in ("warning", "error") for report in new):
        raise SystemExit(common.FINDINGS)


def _check(
    batch: Batch, settings: Settings, store: Store | None
) -> tuple[list[Report], list[tuple[Input, Checked]], Linked]:
    done = list(batch.map(partial(checked_once, settings=settings, store=store), "Checking"))
    results = [(each, checked) for each, (checked, _) in done]
    for each, checked in results:
        for fault in checked.faults:
            batch.fail(f"{each.name}: internal error in {fault}")
        if all(settings.rules.get(rule.code) != "off" for rule in (REJECTED, UNAVAILABLE)):
            for finding in (finding for finding in checked.findings if finding.code == UNAVAILABLE.code):
                batch.fail(f"{each.name}: {finding.message}; to go without, add --rule {REJECTED.code}=off")
    if bare := sum(each.is_bitcode and checked.lacks_debug_info for each, checked in results):
        common.note(f"no debug info in {counted(bare, 'object')}; build with -g to have types compared")
    try:
        linked = linked_once([(each, unit) for each, (_, unit) in done], settings, store)
        found = list(reports(results, linked, settings))
    except InputError as error:  # A file went away between its two readings.
        raise common.Failure(str(error)) from None
    for fault in linked.faults:
        batch.fail(f"internal error in {fault}")
    return found, results, linked


def _print(found: list[Report], output_format: str, batch: Batch, gaps: list[str]) -> None:
    if output_format == "sarif":
        click.echo(json.dumps(sarif_log(found, batch.errors, gaps), indent=2))
        return
    for report in found:
        click.echo(common.json_line(json_record(report)) if output_format == "json" else "\n".join(text_lines(report)))


def _note_changed_sources(found: list[Report], edited: list[str]) -> None:
    places = (place for report in found for place in (main_place(report), *(place for place, _ in notes(report))))
    named = dict.fromkeys(place.path for place in places if place.is_changed)
    for path in named:
        common.note(
            f"{path} has changed since the build, so it is not quoted and its comments silence nothing; build it again"
        )
    if rest := [path for path in edited if path not in named]:
        more = f" (and {len(rest) - 1} more)" if rest[1:] else ""
        common.note(f"{rest[0]}{more} has changed since the build, so the edits were not checked; build it again")


def _note_misspelt_comments(found: list[Report]) -> None:
    places = (place for report in found for place in (main_place(report), *(place for place, _ in notes(report)[:1])))
    for place in dict.fromkeys(places):
        for code in (code for code in listed_codes(place.text or "") if code not in RULES):
            common.note(f"{place.path}:{place.line}: in this `irlens: ignore`, {_no_such_rule(code)}")


def _summary(found: list[Report], modules: int, accepted: int) -> str:
    counts = Counter[str](report.finding.severity for report in found)
    totals = ", ".join(counted(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity])
    return f"Checked {counted(modules, 'module')}: {totals or 'no findings'}" + (
        f" ({accepted} more in the baseline)" if accepted else ""
    )
