"""Labels in place of a network's scores: what the decoder makes of them is the most that a model could reach."""

from collections.abc import Sequence

import numpy as np

from layoutgraph.graph.build import Graph
from layoutgraph.graph.lines import arrange
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.network.config import ModelConfig, Scores
from layoutgraph.reading import ReadPage
from layoutgraph.text.tokens import tokenize
from layoutgraph.training.examples import UNKNOWN, make_targets
from layoutgraph.training.labels import LabelledPage


def _first_allowed(allowed: np.ndarray) -> np.ndarray:
    return np.eye(allowed.shape[1], dtype=np.float32)[allowed.argmax(1)]


def _last_allowed(allowed: np.ndarray) -> np.ndarray:
    return _first_allowed(allowed[:, ::-1])[:, ::-1]


class Oracle:
    """A `Model` for one document: it answers for `pages`, in their order."""

    def __init__(self, pages: Sequence[LabelledPage], vocabulary: Vocabulary) -> None:
        self.config, self.vocabulary = ModelConfig(), vocabulary
        self.pages = [ReadPage.of_words(number, page.page) for number, page in enumerate(pages, 1)]
        self._unscored = ((index, page) for index, page in enumerate(pages) if page.page.words)

    def score(self, graph: Graph[np.ndarray]) -> Scores[np.ndarray]:
        index, page = next(self._unscored)
        targets = make_targets(
            arrange(tokenize(page.page)), graph.neighbours, page, list(self.config.fields), index == 0
        )
        same_node = graph.word_node == graph.word_node[graph.beside[:, 0]]
        return Scores(
            roles=_first_allowed(targets.roles),
            fields=(targets.fields == 1).astype(np.float32),
            # What may be outside any table is; what is only known to be in an item's row is none of its cells.
            columns=np.where(targets.columns[:, :1], _first_allowed(targets.columns), _last_allowed(targets.columns)),
            joins=np.where(targets.joins == UNKNOWN, same_node, targets.joins).astype(np.float32),
            links=np.where(targets.links == UNKNOWN, 0.3, targets.links).astype(np.float32),
            kinds=_first_allowed(targets.kinds),
            opens=targets.opens.astype(np.float32),
        )
