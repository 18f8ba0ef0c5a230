"""A laid-out page as the arrays that the network takes."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from layoutgraph.graph import context, edges
from layoutgraph.graph.lines import Layout
from layoutgraph.graph.spectrum import Laplacian, spectrum
from layoutgraph.graph.spelling import SPELLING_FEATURES, spelling
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.text.tokens import fold

# Raise this with any change that would make a trained model misread its input.
FEATURE_VERSION = 1
WORD_FEATURES = SPELLING_FEATURES + context.PLACE_FEATURES + context.ARITHMETIC_FEATURES + context.RECURRENCE_FEATURES

Array = TypeVar("Array")


class Graph(NamedTuple, Generic[Array]):
    """NumPy arrays for the runtime, tensors for training. W counts words, N nodes and K a node's neighbours."""

    grams: Array  # [W, GRAMS]
    vectors: Array  # [W, VECTOR_SIZE]
    concepts: Array  # [W, concepts]
    word_features: Array  # [W, WORD_FEATURES]
    beside: Array  # [W, 2] words
    word_node: Array  # [W] nodes
    node_ends: Array  # [N, 2] words
    node_features: Array  # [N, NODE_FEATURES]
    neighbours: Array  # [N, K] nodes; a node pads its list with itself
    edge_features: Array  # [N, K, EDGE_FEATURES]
    edge_index: Array  # [2, edges] nodes; the sparse graph that the convolutions run on, sorted
    # Empty unless the layer is spectral.
    bands: Array  # [bands, BAND] nodes
    eigenvalues: Array  # [bands, BAND]
    fourier: Array  # [bands, 2, BAND, BAND]: into the eigenbasis, and back


def build_graph(
    layout: Layout, vocabulary: Vocabulary, neighbour_count: int, laplacian: Laplacian | None = None
) -> Graph[np.ndarray]:
    texts = [token.text for token in layout.tokens]
    folded = [fold(text) for text in texts]
    grams, spelt, amounts, wordy = (np.array(column) for column in zip(*map(spelling, texts), strict=True))
    unit = float(np.median(layout.boxes[:, 3] - layout.boxes[:, 1]))
    word_features = [
        spelt,
        context.place_features(layout, unit),
        context.arithmetic_features(layout, amounts, unit),
        context.recurrence_features(layout),
    ]

    ends, boxes = layout.node_ends, layout.node_boxes
    wordy_nodes = np.bincount(layout.node, wordy) >= 0.6 * np.bincount(layout.node)
    neighbours, ranks = edges.find_neighbours(boxes, wordy_nodes, neighbour_count)
    seen: dict[str, int] = {}
    node_texts = np.array([seen.setdefault("".join(folded[a : b + 1]), len(seen)) for a, b in ends.tolist()])
    edge_index = edges.nearest_edges(neighbours, ranks)
    bands, eigenvalues, fourier = spectrum(edge_index, len(boxes), laplacian)
    return Graph(
        grams=grams,
        vectors=np.array([vocabulary.vector(word) for word in folded]),
        concepts=vocabulary.concepts(texts, layout.node.tolist()),
        word_features=np.hstack(word_features),
        beside=layout.beside,
        word_node=layout.node,
        node_ends=ends,
        node_features=context.node_features(layout, boxes, ranks, unit),
        neighbours=neighbours,
        edge_features=edges.edge_features(boxes, neighbours, ranks, node_texts, unit),
        edge_index=edge_index,
        bands=bands,
        eigenvalues=eigenvalues,
        fourier=fourier,
    )
