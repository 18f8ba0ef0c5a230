"""The examples in the manual, run as they stand."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import jsonschema
import pyarrow.parquet
import pytest

import layoutgraph
from tests.commands import serving
from tests.documents import ROOT, SAMPLE


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    for folder in ("assets", "pipelines"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def run_examples(page):
    """The names that its Python left behind, and what its shell commands printed."""
    names, printed = {}, ""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for language, code in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.M | re.S):
        if language == "python":
            exec(code, names)
            continue
        with ExitStack() as stack:
            if (address := "127.0.0.1:8000") in code:
                client, _ = stack.enter_context(serving("--workers", "1"))
                code = code.replace(address, f"127.0.0.1:{client.base_url.port}")
            printed += subprocess.run(["sh", "-ec", code], stdout=subprocess.PIPE, text=True, check=True).stdout
    return names, printed


def test_the_command_line():
    _, printed = run_examples("cli.md")
    assert "Alderfen" in printed and "Alderfen" in Path("result.json").read_text(encoding="utf-8")
    assert all(Path(name).exists() for name in ("out/invoices.xlsx", "out/index.html", "graph.png"))


def test_the_api(capsys):
    names, _ = run_examples("api.md")
    assert "Alderfen" in capsys.readouterr().out and names["outcome"].error
    assert names["document"].pages[0].text_source == "given"


def test_the_published_schema_is_current_and_fits_a_result():
    names, _ = run_examples("result.md")
    published = json.loads((ROOT / "docs/result.schema.json").read_text())
    assert published == names["schema"], "write it anew, as docs/result.md shows"
    jsonschema.validate(layoutgraph.extract(SAMPLE).to_dict(), published)


def test_the_integrations():
    names, printed = run_examples("integrations.md")
    assert "Alderfen" in names["documents"][0].content
    [row] = pyarrow.parquet.read_table("parquet").to_pylist()
    expected = layoutgraph.extract(SAMPLE).to_dict() | {"source": ""}
    assert json.loads(printed) | {"source": ""} == json.loads(row["documents"][0]) | {"source": ""} == expected
