"""What a model folder says about itself, and what its network gives back."""

from typing import Generic, Literal, NamedTuple

from pydantic import BaseModel, Field

from layoutgraph.graph.build import FEATURE_VERSION, Array
from layoutgraph.schema import FIELDS, ValueType

FORMAT_VERSION = 1


class Architecture(BaseModel, frozen=True):
    layer: Literal["gcn", "sage", "gat", "cheb", "spectral", "none"] = "sage"
    depth: int = Field(5, ge=1)
    width: int = 128
    edge_width: int = 48
    neighbours: int = Field(24, ge=1, le=256)
    geometry: bool = True  # whether messages know where their neighbour lies
    residual: bool = True
    dropout: float = 0.0


class ModelConfig(BaseModel, frozen=True):
    format: Literal["layoutgraph-model"] = "layoutgraph-model"
    format_version: int = FORMAT_VERSION
    feature_version: int = FEATURE_VERSION
    architecture: Architecture = Architecture()
    fields: dict[str, ValueType] = FIELDS  # in the order of the field head
    # Slope and offset that turn the log-odds of a field's raw score into those of its being right.
    calibration: tuple[float, float] = (1.0, 0.0)
    sha256: dict[str, str] = {}  # of the folder's other files


class Scores(NamedTuple, Generic[Array]):
    """The network's heads: logits in training, probabilities from the runtime."""

    roles: Array  # [words, ROLES], one of them
    fields: Array  # [words, fields], any of them
    columns: Array  # [words, COLUMNS], one of them
    joins: Array  # [words]: continues the phrase of the word to its left
    links: Array  # [nodes, neighbours, LINKS]; for key_value, the neighbour is the node's key
    kinds: Array  # [pages, KINDS], one of them
    opens: Array  # [pages]: is the first page of a document
