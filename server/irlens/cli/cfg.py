"""`irlens cfg`."""

import click

from irlens.cli import common
from irlens.cli.inputs import open_analyzer
from irlens.engine.facts.analyzer import Analyzer
from irlens.features.navigation.cfg import as_dot, as_mermaid, graph
from irlens.features.navigation.lookup import functions_named, inlined_into, is_named

_MOST_NAMED = 5


@click.command()
@click.argument("file")
@click.argument("function")
@common.format_option("dot", "mermaid")
def command(file: str, function: str, output_format: str) -> None:
    """Print a function's control-flow graph.

    FUNCTION is a symbol or a name in the source. Edges that close a loop are dashed.
    """
    analyzer = open_analyzer(file)
    found = functions_named(analyzer, function)
    if not found:
        raise common.Failure(f"{file}: {_why_absent(analyzer, function)}")
    symbols = list(dict.fromkeys(each.name for each in found))
    if len(symbols) > 1:
        raise common.Failure(
            f"{file}: {len(symbols)} functions are named {function}; give a symbol: {_listed(symbols)}"
        )
    if len(found) > 1:
        common.note(f"{symbols[0]} is defined {len(found)} times; this is the last")
    write = as_dot if output_format == "dot" else as_mermaid
    common.echo(write(graph(analyzer.module, found[-1])))


def _why_absent(analyzer: Analyzer, name: str) -> str:
    if hosts := list(dict.fromkeys(host.name for host in inlined_into(analyzer, name))):
        return f"{name} has no graph of its own: it exists only inlined, in {_listed(hosts)}"
    if any(is_named(analyzer, function, name.removeprefix("@")) for function in analyzer.module.functions()):
        return f"{name} is only declared here, so it has no graph"
    return f"no function named {name} is defined"


def _listed(symbols: list[str]) -> str:
    return ", ".join(symbols[:_MOST_NAMED]) + (", …" if symbols[_MOST_NAMED:] else "")
