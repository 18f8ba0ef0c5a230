"""What a model folder says about itself, and what its network gives back."""

from typing import Generic, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from layoutgraph.graph.build import FEATURE_VERSION, Array, Graph, build_graph
from layoutgraph.graph.lines import Layout
from layoutgraph.graph.spectrum import Laplacian
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.schema import FIELDS, ValueType

FORMAT_VERSION = 1

Layer = Literal["gcn", "sage", "gat", "cheb", "spectral", "none"]


class Architecture(BaseModel, frozen=True):
    layer: Layer = "sage"
    depth: int = Field(default=5, ge=1)
    width: int = 128
    edge_width: int = 48
    neighbours: int = Field(default=24, ge=1, le=256)
    geometry: bool = True  # whether messages know where their neighbour lies
    residual: bool = True
    dropout: float = 0.0
    aggregator: Literal["mean", "pool", "lstm"] = "mean"  # sage
    sample: int | None = Field(default=None, ge=1, le=64)  # sage: hear this many drawn neighbours, rather than all
    heads: int = Field(default=4, ge=1)  # gat
    order: int = Field(default=2, ge=1)  # cheb: the polynomial's degree, and so its reach in hops
    laplacian: Laplacian = "symmetric"  # spectral

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.layer == "gat" and self.width % self.heads:
            raise ValueError(f"a width of {self.width} can't be shared among {self.heads} heads")
        return self

    def graph_of(self, layout: Layout, vocabulary: Vocabulary) -> Graph[np.ndarray]:
        """The page as this architecture takes it."""
        return build_graph(layout, vocabulary, self.neighbours, self.laplacian if self.layer == "spectral" else None)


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
