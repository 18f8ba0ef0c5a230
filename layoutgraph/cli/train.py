"""`layoutgraph train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from layoutgraph.cli.evaluate import Data
from layoutgraph.cli.shared import with_options
from layoutgraph.errors import missing_extra
from layoutgraph.options import Options
from layoutgraph.output.messages import say

Layer = StrEnum("Layer", ["gcn", "sage", "gat", "cheb", "spectral"])


@with_options
def train(
    options: Options,
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", file_okay=False, help="A folder for the model.")],
    start: Annotated[
        str | None, Option("--from", metavar="MODEL|none", help="The model to start from.  [default: the shipped one]")
    ] = None,
    layer: Annotated[Layer | None, Option(help="Another layer than that model's starts a new network.")] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="[default: by the number of documents]")] = None,
    seed: Annotated[int, Option(min=0, max=2**31, metavar="N", help="Also chooses the documents held back.")] = 0,
) -> None:
    """Teach a model your own documents and fields. The same command goes on with a run that was stopped."""
    from layoutgraph.network.folder import ModelFolder

    base = ModelFolder(options.model if start in (None, "none") else start)
    try:
        from layoutgraph.cli.teaching import teach
        from layoutgraph.training.teaching.course import Plan
    except ModuleNotFoundError as error:
        raise missing_extra("train", "Training") from error

    plan = Plan(base, {"layer": layer}, inherit=start != "none", steps=steps, seed=seed)
    try:
        problems = teach(plan, data, output, options)
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the last checkpoint.")
        raise typer.Exit(130) from None
    raise typer.Exit(1 if problems else 0)
