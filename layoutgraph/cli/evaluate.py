"""`layoutgraph evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from layoutgraph.cli.shared import with_options
from layoutgraph.options import Options
from layoutgraph.output.messages import say

Data = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Folders of documents with values.csv, label files, corrected results or corrections.json; or such files.",
    ),
]


@with_options
def evaluate(options: Options, data: Data) -> None:
    """Compare what a model reads with labels: each error, then the accuracy of each field."""
    from layoutgraph.cli.accuracy import print_accuracies, print_faults
    from layoutgraph.cli.labelled import read_dataset
    from layoutgraph.network.folder import ModelFolder
    from layoutgraph.network.runtime import ExportedModel
    from layoutgraph.training.corpus import measure
    from layoutgraph.training.dataset import find_dataset

    model = ExportedModel(ModelFolder(options.model))
    dataset = find_dataset(data, model.config.fields, options.locale)
    if unknown := [name for name in dataset.types if name not in model.config.fields]:
        say(f"The model doesn't know {', '.join(unknown)}: `train` teaches new fields, and --model names the result.")
    report = measure(model, read_dataset(dataset, options), options)
    print_faults(report)
    print_accuracies({"accuracy": report}, dataset.types)
    raise typer.Exit(1 if dataset.problems else 0)
