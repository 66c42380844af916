"""Commands and their output formats. A command is imported only when it runs, so that each starts quickly."""

from importlib import import_module
from typing import cast

import click

from irlens.cli.endings import clear_ending
from irlens.workspace.collector import tune_collector

COMMANDS = {
    "annotate": "Print IR with its source names as trailing comments.",
    "show": "Print the IR of one routine or one source line.",
    "lift": "Print what one routine or one source line does, in its own language.",
    "passes": "List the passes that changed one routine or one source line.",
    "diff": "Say how two modules differ, in the terms of their source.",
    "hover": "Print what an editor shows at a position.",
    "sites": "List every allocation: where, what and how many.",
    "costs": "List what source lines cost unseen: temporaries, copies, and loops left scalar.",
    "check": "Report mismatched descriptors, interfaces and sizes.",
    "types": "List a module's types, or print one type's layout.",
    "cfg": "Print a function's control-flow graph.",
    "serve": "Run the language server on standard input and output.",
}
DEVELOPER_COMMANDS = ("state",)


class _LazyGroup(click.Group):
    """Finds the command NAME as `irlens.cli.NAME.command`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with clear_ending():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with clear_ending():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS and cmd_name not in DEVELOPER_COMMANDS:
            return None
        command = cast(click.Command, import_module(f"{__name__}.{cmd_name}").command)
        command.name = cmd_name
        if cmd_name != "serve":
            import_module(f"{__name__}.compiling").add_options(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if "--" in rest:
            rest = import_module(f"{__name__}.compiling").without_compiler_flags(ctx, rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group("irlens", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="irlens", message="irlens %(version)s")
def main() -> None:
    """Show the source hiding in LLVM IR.

    Give a command IR from `clang -g -S -emit-llvm`, or the source file itself: `irlens show grid.c:20 -O2`.
    """
    tune_collector()
