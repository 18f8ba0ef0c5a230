import subprocess
import time
from contextlib import suppress

import psutil

from layoutgraph.document import Document
from layoutgraph.integrations.ray_data import ExtractBatch
from tests.commands import COMMAND, layoutgraph
from tests.documents import pdf, text_of, write_pdfs


def test_a_bad_file_is_an_error_row():
    extract = ExtractBatch()
    good, bad = extract({"path": ["a.pdf", "b.pdf"], "bytes": [pdf("A-1"), b"text"], "year": [1, 2]}).to_pylist()
    document = Document.from_json(good.pop("documents")[0])
    assert document.source == "a.pdf" and "A-1" in text_of(document)
    assert good == {"path": "a.pdf", "year": 1, "error": None}
    assert bad["documents"] == [] and "PDF" in bad["error"]


def busy_actor(batch):
    """The process of an actor that has begun to read, if there is one."""
    for process in psutil.Process(batch.pid).children(recursive=True):
        with suppress(psutil.Error):
            if "layoutgraph.workers" in " ".join(process.cmdline()):
                return process.parent()
    return None


def test_a_local_ray_gives_the_same_files_although_an_actor_is_killed(tmp_path):
    scans = write_pdfs(tmp_path / "in", *(f"{number}.pdf" for number in range(8)), "sub/a.pdf")
    (scans / "empty.pdf").touch()
    (scans / "text.pdf").write_text("text")
    plain = layoutgraph("extract", scans, "-o", tmp_path / "plain", "--workers", 1, text=True)
    command = [*COMMAND, "extract", scans, "-o", tmp_path / "ray", "--workers", "1", "--ray", "local"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as batch:
        while not (actor := busy_actor(batch)):
            assert batch.poll() is None, batch.stderr.read()
            time.sleep(0.2)
        processes = [psutil.Process(batch.pid), *psutil.Process(batch.pid).children(recursive=True)]
        sockets = [socket for process in processes for socket in connections(process)]
        actor.kill()
        out, messages = batch.communicate(timeout=600)

    def results(name):
        return {path.relative_to(tmp_path / name): path.read_bytes() for path in (tmp_path / name).rglob("*.json")}

    assert len(results("ray")) == 9 and results("ray") == results("plain")
    assert (batch.returncode, out) == (1, "")
    assert {line for line in plain.stderr.splitlines() if line.startswith(str(scans))} < set(messages.splitlines())
    assert {socket.laddr.ip.removeprefix("::ffff:") for socket in sockets} - {"::1"} == {"127.0.0.1"}


def connections(process):
    with suppress(psutil.Error):
        return process.net_connections()
    return []
