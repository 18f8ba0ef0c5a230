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
Aggregator = StrEnum("Aggregator", ["mean", "pool", "lstm"])
Laplacian = StrEnum("Laplacian", ["combinatorial", "symmetric", "random_walk"])


@with_options
def train(
    options: Options,
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", file_okay=False, help="A folder for the model.")],
    start: Annotated[
        str | None, Option("--from", metavar="MODEL|none", help="The model to start from.  [default: the shipped one]")
    ] = None,
    layer: Annotated[Layer | None, Option(help="Another layer than that model's starts a new network.")] = None,
    aggregator: Annotated[Aggregator | None, Option(help="For sage: how neighbours are combined.")] = None,
    sample: Annotated[int | None, Option(min=1, max=64, metavar="N", help="For sage: draw N neighbours.")] = None,
    heads: Annotated[int | None, Option(min=1, metavar="N", help="For gat: attention heads.")] = None,
    order: Annotated[int | None, Option(min=1, max=16, metavar="K", help="For cheb: the polynomial's degree.")] = None,
    laplacian: Annotated[Laplacian | None, Option(help="For spectral: whose eigenbasis to filter in.")] = None,
    pretrain: Annotated[
        Path | None, Option(metavar="DIR", exists=True, help="Unlabelled scans that a new network studies first.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="[default: by the number of documents]")] = None,
    seed: Annotated[int, Option(min=0, max=2**31, metavar="N", help="Also chooses the documents held back.")] = 0,
) -> None:
    """Teach a model your own documents and fields. The same command goes on with a run that was stopped."""
    from layoutgraph.network.folder import ModelFolder

    base = ModelFolder(options.model if start in (None, "none") else start)
    try:
        from layoutgraph.cli.teaching import teach
        from layoutgraph.training.teaching.plan import Plan, changed_architecture
    except ModuleNotFoundError as error:
        raise missing_extra("train", "Training") from error

    details = {"aggregator": aggregator, "sample": sample, "heads": heads, "order": order, "laplacian": laplacian}
    architecture = changed_architecture(base.config.architecture, layer=layer, **details)
    plan = Plan(base, architecture, inherit=start != "none", steps=steps, seed=seed)
    try:
        problems = teach(plan, data, pretrain, output, options)
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the last checkpoint.")
        raise typer.Exit(130) from None
    raise typer.Exit(1 if problems else 0)
