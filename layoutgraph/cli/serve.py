"""`layoutgraph serve`."""

from typing import Annotated

import typer

from layoutgraph.cli.shared import TimeLimit, Workers, with_options
from layoutgraph.options import Options
from layoutgraph.output.messages import say
from layoutgraph.workers import TIME_LIMIT


@with_options
def serve(
    options: Options,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs --token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None, typer.Option(envvar="LAYOUTGRAPH_TOKEN", metavar="T", help="The bearer token to demand.")
    ] = None,
    queue: Annotated[int, typer.Option(min=0, metavar="N", help="Requests that may wait; more get a 503.")] = 16,
    workers: Workers = None,
    time_limit: TimeLimit = TIME_LIMIT,
) -> None:
    """Extract over HTTP: POST a file to /extract."""
    from layoutgraph.integrations.server import create_app, listen, run

    with listen(host, port, protected=bool(token)) as listener:
        app = create_app(options, token=token, workers=workers, queue=queue, time_limit=time_limit)
        say(f"Listening on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        run(app, listener)
