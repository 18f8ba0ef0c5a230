"""The HTTP service. Files are read in worker processes, so that none can bring the server down."""

import asyncio
import ipaddress
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any

from layoutgraph.batch.inputs import Input
from layoutgraph.batch.task import Extraction, Result
from layoutgraph.document import Document
from layoutgraph.errors import InputError, LayoutGraphError, LimitError, SetupError, UnsupportedFileError, missing_extra
from layoutgraph.extractor import Extractor
from layoutgraph.options import Options
from layoutgraph.workers import TIME_LIMIT, WorkerPool, attempt, available_cores

try:
    import uvicorn
    from fastapi import Depends, FastAPI, HTTPException, Request, Response
    from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
    from starlette.datastructures import UploadFile
    from starlette.requests import ClientDisconnect
    from starlette.types import Message
except ImportError as error:
    raise missing_extra("serve", "layoutgraph serve") from error

UPLOAD_SECONDS = 120.0  # a stalled upload must not keep its place in the queue
_FORM_OVERHEAD = 2**14  # bytes around the file, in a multipart body
_STATUSES = {LimitError: 413, UnsupportedFileError: 415, InputError: 422, LayoutGraphError: 500}  # the first that fits
_RESPONSES: dict[int | str, dict[str, Any]] = {
    400: {"description": "The body is not a form with one file, named `file`."},
    401: {"description": "The bearer token is missing or wrong."},
    408: {"description": "The upload took too long."},
    413: {"description": "The file is past a limit."},
    415: {"description": "The file is neither a PDF nor an image."},
    422: {"description": "The file is empty, damaged or locked."},
    500: {"description": "The file crashed its worker, or ran past the time limit."},
    503: {"description": "The queue is full. Try again."},
}
_FORM = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}
_UPLOAD = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}}


def create_app(
    options: Options = Options(),  # noqa: B008 (frozen)
    *,
    token: str | None = None,
    workers: int | None = None,
    queue: int = 16,
    time_limit: float = TIME_LIMIT,
) -> FastAPI:
    desk = _Desk(options, workers or available_cores(), queue, time_limit)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        desk.close()

    async def authorise(
        given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    ) -> None:
        if token and not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
            raise HTTPException(401, "the bearer token is missing or wrong", {"WWW-Authenticate": "Bearer"})

    # FastAPI's documentation pages load their scripts from another site, so only /openapi.json is served.
    app = FastAPI(title="layoutgraph", version=version("layoutgraph"), docs_url=None, redoc_url=None, lifespan=lifespan)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    # The form is no parameter, as FastAPI would take in the whole body before the token and the queue were checked.
    @app.post(
        "/extract",
        dependencies=[Depends(authorise)],
        response_model=Document | list[Document],
        responses=_RESPONSES,
        openapi_extra=_UPLOAD,
    )
    async def extract(request: Request, split: bool = False) -> Response:
        """The result for one PDF or image. With `split`, a list: a result for each invoice in it."""
        with desk.place():
            result = await desk.read(await _upload(request, options.limits.megabytes), split)
        if isinstance(result, LayoutGraphError):
            raise HTTPException(next(code for kind, code in _STATUSES.items() if isinstance(result, kind)), str(result))
        body = ",".join(document.to_json() for document in result)
        return Response(f"[{body}]" if split else body, media_type="application/json")

    return app


def listen(host: str, port: int, *, protected: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (protected or ipaddress.ip_address(address[0]).is_loopback):
            raise SetupError(f"serving on {host} needs a token: pass --token, or set LAYOUTGRAPH_TOKEN")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise SetupError(f"can't listen on {host}, port {port}: {error}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


@dataclass(frozen=True)
class _Task:
    extractor: Extractor

    def __call__(self, job: tuple[Input, bool]) -> list[Document]:
        item, split = job
        return Extraction(self.extractor, split)(item)


class _Desk:
    """The workers and the queue in front of them. Only the event loop's thread touches the count."""

    def __init__(self, options: Options, workers: int, queue: int, time_limit: float) -> None:
        def pool(size: int, threads: int) -> WorkerPool:
            return WorkerPool(_Task(Extractor(**vars(options) | {"threads": threads})), size, time_limit)

        self._busy_pool = pool(workers, threads=1)
        # A request that finds the server idle gets all the cores.
        self._idle_pool = pool(1, threads=workers) if workers > 1 else self._busy_pool
        self._threads = ThreadPoolExecutor(workers)
        self._places = workers + queue
        self._taken = 0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._taken >= self._places:
            raise HTTPException(503, "the queue is full: try again", {"Retry-After": "1"})
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    async def read(self, item: Input, split: bool) -> Result:
        pool = self._idle_pool if self._taken == 1 else self._busy_pool
        return await asyncio.wrap_future(self._threads.submit(attempt, pool.run, (item, split)))

    def close(self) -> None:
        self._busy_pool.close()
        self._idle_pool.close()
        self._threads.shutdown()


async def _upload(request: Request, megabytes: float) -> Input:
    received = 0

    def check(size: int) -> None:
        if size > megabytes * 1e6 + _FORM_OVERHEAD:
            raise HTTPException(413, f"the upload is larger than the limit of {megabytes:g} MB")

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check(received)  # a chunked body announces no length
        return message

    check(int(request.headers.get("content-length", 0)))
    try:
        async with asyncio.timeout(UPLOAD_SECONDS), Request(request.scope, receive).form(max_files=1) as form:
            if not isinstance(file := form.get("file"), UploadFile):
                raise HTTPException(400, "send the document itself, as the multipart form field 'file'")
            return Input(file.filename or "upload", await file.read())
    except TimeoutError:
        raise HTTPException(408, f"the upload took more than {UPLOAD_SECONDS:g} s") from None
    except (ClientDisconnect, ValueError):
        raise HTTPException(400, "the form is cut short or malformed") from None
