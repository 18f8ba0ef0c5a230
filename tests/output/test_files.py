import errno
import os

import pytest

from layoutgraph.output.files import OutputError, write_atomically


def test_a_full_disk_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    (path := tmp_path / "a.json").write_text("old")
    with pytest.raises(OutputError, match=r"a\.json: No space left"), write_atomically(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_file_appears_only_when_whole(tmp_path):
    with write_atomically(path := tmp_path / "new" / "a.json") as file:
        file.write(b"whole")
        assert not path.exists()
    assert path.read_text() == "whole"
