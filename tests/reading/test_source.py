import hashlib
from io import BytesIO, StringIO

import numpy as np
import pytest

from layoutgraph.errors import InputError, LimitError, UnsupportedFileError
from layoutgraph.options import Limits
from layoutgraph.reading import load


def test_paths_bytes_and_streams_give_one_hash(tmp_path):
    path = tmp_path / "Reçu [1].pdf"
    path.write_bytes(b"content")
    loaded = [load(source, Limits()) for source in (path, str(path), b"content", BytesIO(b"content"))]
    assert [each.name for each in loaded] == [str(path), str(path), "<bytes>", "<stream>"]
    assert {each.sha256 for each in loaded} == {hashlib.sha256(b"content").hexdigest()}


def test_a_missing_file_gives_the_cause_without_its_name(tmp_path):
    with pytest.raises(InputError, match=r"^cannot be read: no such file or directory$"):
        load(tmp_path / "gone.pdf", Limits())


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        (b"", InputError, "empty"),
        (StringIO("text"), InputError, "binary mode"),
        (42, UnsupportedFileError, "not int"),
        (np.zeros(5), UnsupportedFileError, "not an image"),
        (np.zeros((5, 5, 7), np.uint8), UnsupportedFileError, "not an image"),
    ],
)
def test_what_is_no_document_is_refused(source, error, cause):
    with pytest.raises(error, match=cause):
        load(source, Limits())


def test_an_endless_stream_stops_at_the_limit():
    class Endless:
        def read(self, size):
            return bytes(size)

    with pytest.raises(LimitError, match="--max-megabytes"):
        load(Endless(), Limits(megabytes=1))
