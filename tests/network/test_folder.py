import json
import shutil

import pytest

from layoutgraph import Extractor
from layoutgraph.errors import ModelError
from layoutgraph.network.folder import CONFIG, NETWORK, SHIPPED, VOCABULARY, ModelFolder, write_folder


def edit_config(folder, **changes):
    (folder / CONFIG).write_text(json.dumps(json.loads((folder / CONFIG).read_text()) | changes))


def replace_with_right_checksum(folder, name):
    write_folder(folder, ModelFolder(folder).config, {name: b"something else"})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "not a model folder"),
        (lambda folder: (folder / CONFIG).write_text("{"), "model.json is damaged"),
        (lambda folder: (folder / CONFIG).write_text('{"model_type": "bert"}'), "not a layoutgraph model"),
        (lambda folder: edit_config(folder, format_version=2), "newer layoutgraph"),
        (lambda folder: edit_config(folder, fields={"total": "amount"}), "doesn't fit"),
        (lambda folder: (folder / NETWORK).write_bytes(b"cut short"), "network.onnx is damaged"),
        (lambda folder: (folder / VOCABULARY).unlink(), "vocabulary.npz"),
        (lambda folder: replace_with_right_checksum(folder, NETWORK), "no network"),
        (lambda folder: replace_with_right_checksum(folder, VOCABULARY), "no vocabulary"),
    ],
)
def test_a_bad_model_folder_gets_a_clear_error(tmp_path, damage, cause):
    damage(folder := shutil.copytree(SHIPPED, tmp_path / "model"))
    with pytest.raises(ModelError, match=cause):
        Extractor(model=folder)


def test_the_shipped_network_holds_no_paths():
    assert b".py" + b'", line' not in ModelFolder().read(NETWORK)
