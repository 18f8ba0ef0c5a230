"""Run an exported network with ONNX Runtime."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import onnxruntime

from layoutgraph.graph.build import Graph
from layoutgraph.graph.lines import Layout, arrange
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.network.config import ModelConfig, Scores
from layoutgraph.network.folder import CONFIG, NETWORK, ModelFolder
from layoutgraph.text.tokens import tokenize
from layoutgraph.words import PageWords


class Model(Protocol):
    """A network with what belongs to it: the exported one here, or one in training."""

    config: ModelConfig
    vocabulary: Vocabulary

    def score(self, graph: Graph[np.ndarray]) -> Scores[np.ndarray]: ...


@dataclass(frozen=True)
class ScoredPage:
    layout: Layout
    neighbours: np.ndarray
    scores: Scores[np.ndarray]


def score_page(page: PageWords, model: Model) -> ScoredPage | None:
    """None for a page without text."""
    tokens = tokenize(page)
    if not tokens:
        return None
    layout = arrange(tokens)
    graph = model.config.architecture.graph_of(layout, model.vocabulary)
    return ScoredPage(layout, graph.neighbours, model.score(graph))


class ExportedModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.config, self.vocabulary = folder.config, folder.vocabulary()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a page's graph is too small to gain from more
        options.log_severity_level = 4
        network = folder.read(NETWORK)
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise folder.error(f"{NETWORK} is no network that this version can run") from error
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        if not set(self._inputs) <= set(Graph._fields) or len(self._session.get_outputs()) != len(Scores._fields):
            raise folder.error(f"{NETWORK} is not a layoutgraph network")
        if Scores(*self._session.get_outputs()).fields.shape[-1] != len(self.config.fields):
            raise folder.error(f"{NETWORK} doesn't fit the fields in {CONFIG}")

    def score(self, graph: Graph[np.ndarray]) -> Scores[np.ndarray]:
        return Scores(*self._session.run(None, {name: getattr(graph, name) for name in self._inputs}))
