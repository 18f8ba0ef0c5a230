"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from layoutgraph.cli import draw, evaluate, extract, serve, synthesize, train
from layoutgraph.errors import LayoutGraphError, ModelError, SetupError
from layoutgraph.output.messages import say

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they can print local variables: passwords, a document's text
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for _command in (extract.extract, draw.draw, serve.serve, train.train, evaluate.evaluate, synthesize.synthesize):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"layoutgraph {version('layoutgraph')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Scanned invoices to structure: offline, on a CPU, without templates."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="layoutgraph")
    except (LayoutGraphError, OSError) as error:
        say(f"layoutgraph: {error}")
        sys.exit(2 if isinstance(error, SetupError | ModelError) else 1)
