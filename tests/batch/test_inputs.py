from pathlib import Path

from layoutgraph.batch.inputs import Input, find_inputs
from tests.documents import write_pdfs


def names(paths, output, piped=None):
    inputs, failures = find_inputs(paths, output, piped)
    assert not failures
    return [item.name for item in inputs]


def test_folders_are_mirrored_without_the_output_or_hidden_and_foreign_files(tmp_path):
    write_pdfs(tmp_path, "b.PDF", "a.pdf", "sub/c.png", "out/d.png", "._a.pdf", ".git/e.pdf", "notes.txt")
    assert names([tmp_path], tmp_path / "sub" / ".." / "out") == ["a.pdf", "b.PDF", "sub/c.png"]


def test_a_file_given_twice_is_read_once(tmp_path):
    write_pdfs(tmp_path, "sub/a.pdf")
    assert names([tmp_path, tmp_path / "sub", tmp_path / "sub/../sub/a.pdf"], Path("out")) == ["sub/a.pdf"]


def test_namesakes_get_distinct_names(tmp_path):
    write_pdfs(tmp_path, "x/jan/a.pdf", "y/jan/a.pdf", "feb/a.pdf", "feb/b.pdf", "z/stdin")
    paths = [tmp_path / name for name in ("x/jan", "y/jan", "feb", "z/stdin")]
    expected = ["stdin", "x/jan/a.pdf", "y/jan/a.pdf", "feb/a.pdf", "b.pdf", "z/stdin"]
    assert names(paths, Path("out"), Input("stdin", b"")) == expected


def test_without_a_result_folder_a_name_is_the_path(tmp_path):
    assert names([write_pdfs(tmp_path, "a.pdf")], None) == [str(tmp_path / "a.pdf")]


def test_an_empty_folder_is_a_failure(tmp_path):
    assert find_inputs([tmp_path]) == ([], [(str(tmp_path), "the folder holds no PDFs or images")])
