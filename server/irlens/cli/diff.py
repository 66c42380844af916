"""`irlens diff`."""

import click

from irlens.cli import common, compiling
from irlens.cli.inputs import open_analyzer, report_faults
from irlens.features.navigation.wanted import Wanted
from irlens.features.passes.comparing import Comparison, compare
from irlens.features.passes.records import comparison_json
from irlens.settings import Allocator, Settings


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.argument("what", required=False)
@click.option("--ir", "in_ir", is_flag=True, help="Compare instructions, not lifted statements.")
@common.format_option("text", "json")
@common.allocator_option
def command(
    first: str, second: str, what: str | None, in_ir: bool, output_format: str, allocators: tuple[Allocator, ...]
) -> None:
    """Say how the statements of two modules differ, as from two compilers or two levels.

    WHAT is a symbol, a name in the source, or SOURCE:LINE. Without it, all functions are compared. As for diff(1), the
    status is 1 if something differs. Of two -O options, the first is for A and the second for B.
    """
    wanted = None if what is None else Wanted.parse(what)
    levels, settings = compiling.levels(), Settings(allocators=allocators)
    analyzers = [open_analyzer(first, settings, levels[:1]), open_analyzer(second, settings, levels[-1:])]
    for path, analyzer in zip((first, second), analyzers, strict=True):
        if analyzer.module.is_log:
            raise common.Failure(f"{path}: a log holds many modules; `irlens passes` compares those")
    is_found = differs = False
    for comparison in compare(analyzers[0], analyzers[1], wanted, in_ir):
        is_found = True
        if comparison.differences or comparison.only_in:
            differs = True
            if output_format == "json":
                click.echo(common.json_line(comparison_json(comparison)))
            else:
                common.echo(_text(comparison, first, second))
    if wanted and not is_found:
        raise common.Failure(f"{first}, {second}: {wanted.why_absent}")
    report_faults(f"{first}, {second}", [fault for analyzer in analyzers for fault in analyzer.faults])
    raise SystemExit(common.FINDINGS if differs else 0)


def _text(comparison: Comparison, first: str, second: str) -> str:
    where = {None: "", "first": f" only in {first}", "second": f" only in {second}"}[comparison.only_in]
    return "\n  ".join([f"{comparison.function}:{where}", *(each.text for each in comparison.differences)])
