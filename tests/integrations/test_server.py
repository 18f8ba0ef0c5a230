import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from fastapi.testclient import TestClient

import layoutgraph
from layoutgraph.document import Document
from layoutgraph.errors import SetupError
from layoutgraph.integrations import server
from tests.commands import serving
from tests.documents import SAMPLE, pdf, text_of

TOKEN = {"Authorization": "Bearer sesame"}
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
FORM_START = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n'


@pytest.fixture(scope="module")
def running():
    with serving("--token", "sesame", "--workers", "2", "--queue", "1", "--max-megabytes", "0.1") as running:
        yield running


@pytest.fixture
def client(running):
    return running[0]


def post(client, content, name="a.pdf", **parameters):
    return client.post("/extract", files={"file": (name, content)}, headers=TOKEN, params=parameters)


def test_it_gives_what_the_api_gives(client):
    expected = layoutgraph.Extractor().extract(SAMPLE, "a.pdf").to_dict()
    assert post(client, SAMPLE.read_bytes()).json() == expected
    assert post(client, SAMPLE.read_bytes(), split=True).json() == [expected]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 422, "empty"),
        (b"%PDF-1.7 and no more", 422, "damaged"),
        (pdf("1", password="secret"), 422, "password"),
        (b"plain text", 415, "PDF"),
        (str(SAMPLE).encode(), 415, "PDF"),
        (bytes(100_001), 413, "0.1 MB"),
        (bytes(2_000_000), 413, "0.1 MB"),
    ],
    ids=["empty", "damaged", "locked", "text", "a path", "just too large", "far too large"],
)
def test_a_bad_file_gets_its_status_and_cause(client, content, status, cause):
    response = post(client, content)
    assert response.status_code == status and cause in response.json()["detail"]


def test_only_an_upload_within_the_limit_is_taken(client):
    assert client.post("/extract", data={"file": str(SAMPLE)}, headers=TOKEN).status_code == 400
    assert client.post("/extract", content=b"no form", headers=TOKEN | FORM).status_code == 400
    unannounced = iter([FORM_START, *[bytes(50_000)] * 10])
    assert client.post("/extract", content=unannounced, headers=TOKEN | FORM).status_code == 413


def test_the_token_guards_extraction_but_not_health_or_openapi(client):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é".encode()}):
        assert client.post("/extract", files={"file": pdf("1")}, headers=headers).status_code == 401
    assert client.get("/health").json() == {"status": "ok"}
    assert "Document" in client.get("/openapi.json").json()["components"]["schemas"]


def test_a_full_queue_answers_503(client):
    with ExitStack() as stalled:
        for _ in range(3):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", client.base_url.port)))
            headers = TOKEN | FORM | {"Host": "localhost", "Content-Length": "999", "Expect": "100-continue"}
            head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            connection.sendall(f"POST /extract HTTP/1.1\r\n{head}\r\n".encode())
            assert b"100 Continue" in connection.recv(100)  # it has its place
        refused = post(client, pdf("1"))
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert client.get("/health").status_code == 200
    assert 200 in (post(client, pdf("1")).status_code for _ in range(20))


def test_200_requests_from_8_clients_each_get_their_own_answer_or_503(client):
    files = {f"N-{number:03}": pdf(f"N-{number:03}") for number in range(200)}
    with ThreadPoolExecutor(8) as clients:
        responses = dict(zip(files, clients.map(lambda file: post(client, file), files.values()), strict=True))
    answered = {mark: response for mark, response in responses.items() if response.status_code != 503}
    assert len(answered) >= 3
    assert all(mark in text_of(Document.from_json(response.content)) for mark, response in answered.items())


def test_it_outlives_its_workers(running):
    client, process = running
    post(client, pdf("1"))
    for worker in psutil.Process(process.pid).children():
        worker.kill()
    assert 200 in (post(client, pdf("1")).status_code for _ in range(2))


def test_a_slow_upload_gets_408(monkeypatch):
    monkeypatch.setattr(server, "UPLOAD_SECONDS", 0)
    with TestClient(server.create_app(workers=1)) as client:
        assert post(client, bytes(2_000_000)).status_code == 408


def test_only_loopback_is_served_without_a_token(monkeypatch):
    monkeypatch.delattr(socket, "create_server")  # so that nothing is opened even if the check fails
    with pytest.raises(SetupError, match="needs a token"):
        server.listen("0.0.0.0", 0, protected=False)
