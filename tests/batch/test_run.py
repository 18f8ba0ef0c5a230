import errno
import hashlib
import itertools
import os
from pathlib import Path

import pytest

from layoutgraph.batch.inputs import find_inputs
from layoutgraph.batch.run import run_batch
from layoutgraph.batch.store import ResultStore
from layoutgraph.document import Document
from layoutgraph.output.files import PART_SUFFIX, OutputError
from tests.documents import result, write_pdfs


@pytest.fixture
def scans(tmp_path):
    return write_pdfs(tmp_path / "scans", "a.pdf", "sub/b.pdf")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def run(scans, out, model="one", parts=1, **settings):
    """Each input's fate. The results bear the model's name as their number."""

    def engine(items):
        for item in items:
            sha256 = hashlib.sha256(item.content.read_bytes()).hexdigest()
            yield item, [result(item.source, number=model, sha256=sha256)] * parts

    steps = run_batch(find_inputs([scans], out)[0], engine, ResultStore(out, model, **settings))
    return {s.item.name: "resumed" if s.resumed else "read" if isinstance(s.result, list) else s.result for s in steps}


def results(out):
    return sorted(path.relative_to(out).as_posix() for path in out.rglob("*.json"))


def test_only_what_changed_is_redone(scans, out):
    assert run(scans, out) == {"a.pdf": "read", "sub/b.pdf": "read"}
    assert results(out) == ["a.pdf.json", "sub/b.pdf.json"]
    assert set(run(scans, out).values()) == {"resumed"}
    for spoil in (scans / "a.pdf", out / "a.pdf.json"):
        spoil.write_bytes(b"changed")
        assert run(scans, out) == {"a.pdf": "read", "sub/b.pdf": "resumed"}
    (out / "a.pdf.json").unlink()
    assert run(scans, out)["a.pdf"] == "read"
    assert set(run(scans, out, overwrite=True).values()) == {"read"}
    assert set(run(scans, out, model="two").values()) == {"read"}


def test_a_result_corrected_by_hand_is_kept(scans, out):
    run(scans, out)
    (path := out / "a.pdf.json").write_text(path.read_text().replace("-1234.50", "7.00"))
    assert run(scans, out)["a.pdf"] == "resumed" and "7.00" in path.read_text()


def test_splitting_numbers_the_results_and_removes_stale_ones(scans, out):
    run(scans / "a.pdf", out)
    run(scans / "a.pdf", out, split=True, parts=3)
    assert results(out) == ["a.pdf.1.json", "a.pdf.2.json", "a.pdf.3.json"]
    run(scans / "a.pdf", out, model="two", split=True)
    assert results(out) == ["a.pdf.1.json"]


def test_a_namesake_in_a_later_run_does_not_replace_a_result(scans, out, tmp_path):
    run(scans, out)
    before = (out / "a.pdf.json").read_bytes()
    (other := tmp_path / "a.pdf").write_bytes(b"another invoice")
    assert "would replace that of" in str(run(other, out)["a.pdf"])
    assert (out / "a.pdf.json").read_bytes() == before
    assert run(other, out, overwrite=True) == {"a.pdf": "read"}


def test_what_a_killed_run_left_is_removed(scans, out):
    run(scans, out)
    for folder in (out, out / ".layoutgraph"):
        (folder / f".half{PART_SUFFIX}").touch()
    run(scans, out)
    assert not list(out.rglob(f"*{PART_SUFFIX}"))


def test_a_moved_folder_is_resumed(scans, out, tmp_path):
    run(scans, out)
    assert set(run(scans.rename(tmp_path / "moved"), out).values()) == {"resumed"}


@pytest.mark.parametrize("writes", range(6))
def test_a_disk_that_fills_at_any_write_leaves_nothing_to_be_mistaken(scans, out, monkeypatch, writes):
    run(scans, out)
    count, replace = itertools.count(), Path.replace

    def filling(part, path):
        if next(count) == writes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(part, path)

    monkeypatch.setattr(Path, "replace", filling)
    with pytest.raises(OutputError, match="No space left"):
        run(scans, out, model="two")
    assert not list(out.rglob(f"*{PART_SUFFIX}"))
    run(scans, out)
    numbers = [Document.from_json(path.read_bytes()).fields["invoice_number"].value for path in out.rglob("*.json")]
    assert numbers == ["one", "one"]


def test_a_name_too_long_for_a_result_fails_alone(scans, out):
    (scans / (long := "a" * 250 + ".pdf")).write_bytes(b"x")
    fates = run(scans, out)
    assert "too long" in str(fates.pop(long)) and set(fates.values()) == {"read"}
