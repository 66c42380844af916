"""`irlens serve`."""

import click


@click.command()
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Accepted because editors add it; there is no other way."
)
def command() -> None:
    """Run the language server on standard input and output.

    An editor starts this for you.
    """
    from irlens.lsp.main import serve  # The protocol's types take half a second to import: not for `--help`.

    serve()
