import csv
import io
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from PIL import Image

import layoutgraph as library
from layoutgraph.cli import main
from layoutgraph.cli.display import progress_line
from layoutgraph.document import Document
from tests.commands import COMMAND, layoutgraph
from tests.documents import SAMPLE, pdf, text_of, write_pdfs


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """The command in this process, in an empty folder: its status, its output and its lines of messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capfd.readouterr()
        return stop.value.code, out, err.splitlines()

    return run


def test_a_pipe_gets_what_the_api_gives(run):
    assert run("extract", SAMPLE) == (0, library.extract(SAMPLE).to_json() + "\n", [])


def test_standard_input_and_a_password_from_the_environment(run, monkeypatch):
    def piped():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pdf("A-7", password="sesame"))))
        return run("extract", "-")

    status, _, [message] = piped()
    assert status == 1 and message.startswith("stdin: ") and "password" in message
    monkeypatch.setenv("LAYOUTGRAPH_PASSWORD", "sesame")
    assert "A-7" in text_of(Document.from_json(piped()[1]))


def test_bad_files_fail_alone_and_reports_cover_resumed_results(run, tmp_path):
    write_pdfs(tmp_path / "in", "a.pdf", "sub/b.pdf")
    (tmp_path / "in/empty.pdf").touch()
    status, out, messages = run("extract", "in", "missing.pdf", "-o", "in/out", "--workers", 1)
    assert (status, out) == (1, "")
    assert messages[0] == "in/empty.pdf: the file is empty" and messages[1].startswith("missing.pdf: ")
    assert messages[2].startswith("2 read, ") and "2 failed" in messages[2]

    (tmp_path / "in/empty.pdf").write_bytes(pdf("mended"))
    formats = ["--format", "csv", "--format", "xlsx", "--format", "html"]
    status, _, [summary] = run("extract", "in", "-o", "in/out", "--workers", 1, *formats)
    assert status == 0 and summary.startswith("3 read (2 in an earlier run)")
    with (tmp_path / "in/out/invoices.csv").open(encoding="utf-8-sig") as table:
        assert [row["source"] for row in csv.DictReader(table)] == ["a.pdf", "empty.pdf", "sub/b.pdf"]
    assert len(list(tmp_path.glob("in/out/index_files/sheet-*.js"))) == 3
    assert {"index.html", "invoices.xlsx", "line_items.csv"} < {path.name for path in tmp_path.glob("in/out/*")}


def test_an_option_that_changes_results_redoes_them(run):
    assert "earlier" not in run("extract", SAMPLE, "-o", "out")[2][0]
    assert "earlier" in run("extract", SAMPLE, "-o", "out")[2][0]
    assert "earlier" not in run("extract", SAMPLE, "-o", "out", "--min-confidence", 0.3)[2][0]


def test_split_results_are_numbered_and_cover_every_page(run, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("A-1", "B-2"))
    assert run("extract", "a.pdf", "--split", "-o", "out")[0] == 0
    paths = sorted(tmp_path.glob("out/*.json"))
    assert paths[0].name == "a.pdf.1.json"
    assert [page.number for path in paths for page in Document.from_json(path.read_bytes()).pages] == [1, 2]


@pytest.mark.parametrize(
    "limit", ["--max-megabytes=0.0001", "--max-pages=1", "--max-words=2", "--max-megapixels=0.001"]
)
def test_each_limit_refuses_with_its_name(run, tmp_path, limit):
    (tmp_path / "a").write_bytes(pdf("1", "2"))
    if "pixels" in limit:
        Image.new("L", (100, 100)).save(tmp_path / "a", "PNG")
    status, _, [message] = run("extract", "a", limit)
    assert status == 1 and limit.split("=")[0] in message


@pytest.mark.parametrize(
    "arguments",
    [
        ["extract", SAMPLE, "--format", "csv"],
        ["extract", SAMPLE, "--ocr", "guess"],
        ["extract", SAMPLE, "--model", "nowhere"],
        ["draw", SAMPLE, "-o", "graph.txt"],
        ["draw", SAMPLE, "-o", "graph.png", "--page", "2"],
    ],
)
def test_wrong_usage_is_one_line_and_status_2(run, arguments):
    status, out, messages = run(*arguments)
    assert (status, out, len(messages)) == (2, "", 1)


def test_a_missing_extra_is_named_before_any_work(run, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "layoutgraph.output.workbook", raising=False)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    status, _, [message] = run("extract", SAMPLE, "-o", "out", "--format", "xlsx")
    assert status == 2 and ".[xlsx]" in message and not (tmp_path / "out").exists()


def test_draw_writes_a_picture_but_never_over_its_input(run, tmp_path):
    assert run("draw", SAMPLE, "-o", "graph.png") == (0, "", [])
    with Image.open(tmp_path / "graph.png") as picture:
        assert picture.height > picture.width > 1000
    assert run("draw", "graph.png", "-o", "./graph.png")[0] == 2
    status, _, [message] = run("draw", "missing.pdf", "-o", "graph.png")
    assert status == 1 and "missing.pdf: " in message


def test_a_file_that_hangs_fails_alone(run, tmp_path):
    os.mkfifo(write_pdfs(tmp_path, "b.pdf") / "a.pdf")  # opening it blocks for ever
    status, out, messages = run("extract", ".", "--workers", 1, "--time-limit", 5)
    assert status == 1 and messages[0] == "a.pdf: not done within the time limit of 5 s"
    assert Document.from_json(out).source == "b.pdf"


def test_a_batch_that_is_interrupted_and_killed_ends_with_every_result_once(tmp_path):
    names = [f"{number:02}.pdf" for number in range(12)]
    scans, out = write_pdfs(tmp_path / "in", *names), tmp_path / "out"
    arguments = ["extract", scans, "-o", out, "--workers", "1"]
    for done, stop, status in [(4, signal.SIGINT, 130), (8, signal.SIGKILL, -9)]:
        os.mkfifo(gate := scans / f"{done:02}-gate.pdf")  # holds the batch there
        with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE) as batch:
            while len(list(out.glob("*.json"))) < done and batch.poll() is None:
                time.sleep(0.05)
            batch.send_signal(stop)
            assert b"Traceback" not in batch.communicate(timeout=60)[1] and batch.returncode == status
        gate.unlink()
    early = (out / "00.pdf.json").stat()
    assert layoutgraph(*arguments).returncode == 0
    assert (out / "00.pdf.json").stat().st_mtime_ns == early.st_mtime_ns
    assert sorted(path.name for path in out.iterdir()) == [".layoutgraph", *(f"{name}.json" for name in names)]
    assert all(name in text_of(Document.from_json((out / f"{name}.json").read_bytes())) for name in names)


def test_a_terminal_gets_a_summary_and_a_bar(tmp_path):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "extract", write_pdfs(tmp_path, "a.pdf", "b.pdf"), "--workers", "1"]
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:  # its end is an error on Linux
            while chunk := terminal.read(4096):
                shown += chunk
    assert b"files a second" in shown and b"b.pdf" in shown and b"2 read" in shown and b"schema_version" not in shown


def test_time_left_follows_the_files_read_in_this_run():
    assert progress_line(done=900, total=1000, timed=10, seconds=20) == "900/1000, 0.50 files a second, 0:03:20 left"


def test_help_imports_nothing_heavy():
    done = layoutgraph("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "extract" in done.stdout and "typer" in imported
    assert not imported & {"numpy", "pydantic", "rich", "PIL", "torch", "onnxruntime"}
