"""Reading labelled documents for `train` and `evaluate`, with word of what goes wrong."""

from dataclasses import replace
from pathlib import Path

from layoutgraph.cli.progress import progress
from layoutgraph.errors import DataError
from layoutgraph.options import Options
from layoutgraph.output.messages import say
from layoutgraph.training.corpus import LabelledDocument
from layoutgraph.training.dataset import Dataset
from layoutgraph.workers import available_cores


def read_dataset(dataset: Dataset, options: Options, cache: Path | None = None) -> list[LabelledDocument]:
    total, known = len(dataset.truths), len(dataset.problems)
    for problem in dataset.problems:
        say(problem)
    with progress("Reading", total) as advance:
        documents = dataset.read(replace(options, threads=max(1, available_cores() // total)), cache, advance)
    for problem in dataset.problems[known:]:
        say(problem)
    if not documents:
        raise DataError("none of the documents could be read")
    return documents
