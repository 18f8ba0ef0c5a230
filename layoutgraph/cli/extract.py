"""`layoutgraph extract`."""

from contextlib import closing
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from layoutgraph.cli.shared import STDIN, TimeLimit, Workers, make_extractor, read_stdin, with_options
from layoutgraph.errors import SetupError
from layoutgraph.options import Options
from layoutgraph.output.messages import say
from layoutgraph.workers import TIME_LIMIT, available_cores


class Format(StrEnum):
    json = "json"
    csv = "csv"
    xlsx = "xlsx"
    html = "html"


@with_options
def extract(
    options: Options,
    paths: Annotated[
        list[Path], typer.Argument(metavar="INPUT", readable=False, help="Files, folders, or - for standard input.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="A folder for the results.")
    ] = None,
    formats: Annotated[
        list[Format] | None,
        typer.Option("--format", metavar="json|csv|xlsx|html", help="What to write beside the JSON. May be repeated."),
    ] = None,
    split: Annotated[bool, typer.Option("--split", help="A file may hold several invoices.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Redo files that already have a result.")] = False,
    workers: Workers = None,
    time_limit: TimeLimit = TIME_LIMIT,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster; local starts one.")] = None,
) -> None:
    """Read invoices: fields, line items, tables and graph.

    With -o, a.pdf gives DIR/a.pdf.json, and a run that was stopped goes on where it was. Without it, a terminal gets a
    summary and a pipe gets JSON, a document a line.
    """
    extras = sorted(set(formats or []) - {Format.json})
    if extras and output is None:
        raise SetupError(f"--format {extras[0]} writes files: name a folder for them with -o")

    from layoutgraph.batch.inputs import Input, find_inputs
    from layoutgraph.batch.local import Local
    from layoutgraph.batch.reports import Reports, check_formats
    from layoutgraph.batch.run import Engine, Tally, run_batch
    from layoutgraph.batch.store import ResultStore
    from layoutgraph.batch.task import Extraction
    from layoutgraph.cli.display import Display, say_summary

    check_formats(extras)
    piped = Input("stdin", read_stdin(options.limits)) if STDIN in paths else None
    inputs, failures = find_inputs([path for path in paths if path != STDIN], output, piped)
    cores = workers or available_cores()
    task = Extraction(make_extractor(options, threads=1 if ray else max(1, cores // max(1, len(inputs)))), split)
    local = Local(cores, time_limit, in_process=len(inputs) == 1 and time_limit == TIME_LIMIT)
    engine: Engine = partial(local.run, task)
    if ray:
        from layoutgraph.integrations.ray_data import RayEngine

        engine = RayEngine(ray, task, workers, time_limit)
    store = ResultStore(output, task.extractor.fingerprint, split=split, overwrite=overwrite) if output else None
    tally = Tally(failures=failures)
    display = Display(len(inputs), options, show_results=store is None, as_json=Format.json in (formats or []))
    try:
        with display, closing(run_batch(inputs, engine, store)) as steps:
            display.failed(failures)
            for step in steps:
                tally.count(step)
                display.show(step)
        if store:
            reports = Reports(store, [item for item in inputs if item.name in tally.read], options, local)
            unshown = reports.write(extras, tally.failures)
            display.failed(unshown)
            tally.failures += unshown
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here." if store and not overwrite else "Stopped.")
        raise typer.Exit(130) from None
    say_summary(tally, output)
    raise typer.Exit(1 if tally.failures else 0)
