"""The `synthesize` command."""

from pathlib import Path
from typing import Annotated

import typer

from layoutgraph.errors import missing_extra


def synthesize(
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="Folder to write to.")],
    count: Annotated[int, typer.Option(min=1, help="How many documents.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the first document; the others count up from it.")] = 0,
    issuer: Annotated[int | None, typer.Option(min=0, help="Give all documents this one seller and layout.")] = None,
) -> None:
    """Write made-up invoices as PDFs, each with its labels in a JSON file of the same name."""
    try:
        from layoutgraph.training.synthetic import generate, write
    except ModuleNotFoundError as error:
        raise missing_extra("train", "Generating invoices") from error

    output.mkdir(parents=True, exist_ok=True)
    prefix = "synthetic" if issuer is None else f"issuer-{issuer}"
    for number in range(seed, seed + count):
        write(generate(number, issuer=issuer, noise=False), output / f"{prefix}-{number:06}.pdf")
    typer.echo(f"Wrote {count} labelled {'document' if count == 1 else 'documents'} to {output}", err=True)
