"""The files of a model folder. None is a pickle, so loading a model runs no code from it."""

import json
from hashlib import sha256
from pathlib import Path

from layoutgraph.errors import ModelError
from layoutgraph.graph.build import FEATURE_VERSION
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.network.config import FORMAT_VERSION, ModelConfig

SHIPPED = Path(__file__).parent.parent / "weights"
CONFIG, NETWORK, VOCABULARY, WEIGHTS = "model.json", "network.onnx", "vocabulary.npz", "weights.safetensors"


class ModelFolder:
    def __init__(self, path: Path | str | None = None) -> None:
        self.path = Path(path) if path else SHIPPED
        self.config = self._read_config()

    def error(self, cause: str) -> ModelError:
        return ModelError(f"model {self.path}: {cause}")

    def _read_config(self) -> ModelConfig:
        try:
            stored = json.loads((self.path / CONFIG).read_bytes())
            if not isinstance(stored, dict) or stored.get("format") != ModelConfig().format:
                raise self.error("not a layoutgraph model")
            if (stored.get("format_version"), stored.get("feature_version")) != (FORMAT_VERSION, FEATURE_VERSION):
                raise self.error("made by a newer layoutgraph; upgrade to use it")
            return ModelConfig.model_validate(stored)
        except OSError as error:
            raise self.error(f"not a model folder ({CONFIG}: {error.strerror})") from error
        except ValueError as error:
            raise self.error(f"{CONFIG} is damaged") from error

    def read(self, name: str) -> bytes:
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise self.error(f"{name}: {error.strerror}") from error
        if sha256(content).hexdigest() != self.config.sha256.get(name):
            raise self.error(f"{name} is damaged (its checksum differs from the one in {CONFIG})")
        return content

    def vocabulary(self) -> Vocabulary:
        try:
            return Vocabulary.from_bytes(self.read(VOCABULARY))
        except (ValueError, KeyError) as error:
            raise self.error(f"{VOCABULARY} is no vocabulary") from error


def write_folder(path: Path, config: ModelConfig, files: dict[str, bytes]) -> None:
    """Write `files`, and `config` with their checksums. No old file is replaced until all new ones are on the disk."""
    checksums = config.sha256 | {name: sha256(content).hexdigest() for name, content in files.items()}
    files = files | {CONFIG: config.model_copy(update={"sha256": checksums}).model_dump_json(indent=1).encode() + b"\n"}
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / f"{name}.part").write_bytes(content)
    for name in files:
        (path / f"{name}.part").replace(path / name)
