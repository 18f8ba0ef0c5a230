"""One model class for all layers: words are pooled into nodes, nodes exchange messages, and words read the result."""

import torch
from torch import Tensor, nn

from layoutgraph.graph.build import WORD_FEATURES, Graph
from layoutgraph.graph.context import NODE_FEATURES
from layoutgraph.graph.edges import EDGE_FEATURES
from layoutgraph.graph.spelling import GRAM_BUCKETS
from layoutgraph.graph.vocabulary import VECTOR_SIZE
from layoutgraph.network.config import Architecture, Scores
from layoutgraph.network.layers import GeometricMessage, LinkScorer, add_up, convolution, convolve, gather
from layoutgraph.schema import COLUMNS, KINDS, LINKS, ROLES

_GRAM_WIDTH, _SUMMARY_WIDTH = 40, 48
# In training, words lose their identity or their word lists this often, so that the layout must carry them too.
_NAMELESS, _UNLISTED = 0.15, 0.15


def _feed_forward(inner: int, hidden: int, outer: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inner, hidden), nn.ReLU(), nn.Linear(hidden, outer))


class WordEncoder(nn.Module):
    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.grams = nn.Embedding(GRAM_BUCKETS, _GRAM_WIDTH)
        nn.init.normal_(self.grams.weight, std=0.05)
        self.project = nn.Linear(2 * _GRAM_WIDTH + VECTOR_SIZE + concepts + WORD_FEATURES, width)

    def forward(self, graph: Graph[Tensor]) -> Tensor:
        shapes, grams = self.grams(graph.grams[:, 0]), graph.grams[:, 1:]
        identity = torch.cat([(self.grams(grams) * (grams > 0)[..., None]).sum(1) / 2, graph.vectors / 2], 1)
        concepts = 2 * graph.concepts
        if self.training:
            identity = identity * (torch.rand_like(identity[:, :1]) > _NAMELESS)
            concepts = concepts * (torch.rand_like(graph.node_features[:, :1]) > _UNLISTED)[graph.word_node]
        return self.project(torch.cat([shapes, identity, concepts, graph.word_features], 1))


class AlongLine(nn.Module):
    """Each word hears the word to its left and the word to its right."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.mix = nn.LayerNorm(width), _feed_forward(3 * width, width, width)

    def forward(self, words: Tensor, beside: Tensor) -> Tensor:
        normed = self.norm(words)
        return words + self.mix(torch.cat([normed, gather(normed, beside).flatten(1)], 1))


class PageSummary(nn.Module):
    """A weighted mean over each page, in which every channel chooses its own nodes."""

    def __init__(self, width: int, out_width: int) -> None:
        super().__init__()
        self.weigh, self.out = nn.Linear(width, 2 * _SUMMARY_WIDTH), nn.Linear(_SUMMARY_WIDTH, out_width)

    def forward(self, nodes: Tensor, pages: Tensor) -> Tensor:
        values, scores = self.weigh(nodes).chunk(2, 1)
        weights = torch.exp(8 * torch.tanh(scores / 8))
        return self.out((pages @ (weights * values)) / (pages @ weights))


class Block(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, connected = architecture.width, architecture.layer != "none" or architecture.geometry
        self.residual = architecture.residual
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(architecture.dropout)
        self.convolution = convolution(architecture)
        self.summary = PageSummary(width, width) if connected else None
        self.geometry = GeometricMessage(width, architecture.edge_width) if architecture.geometry else None
        self.feed_forward = nn.Sequential(nn.LayerNorm(width), _feed_forward(width, 2 * width, width))

    def forward(self, nodes: Tensor, edges: Tensor, graph: Graph[Tensor], pages: Tensor) -> tuple[Tensor, Tensor]:
        if self.summary is not None:
            normed = self.norm(nodes)
            heard = pages.T @ self.summary(normed, pages)
            if self.convolution is not None:
                heard = heard + convolve(self.convolution, normed, graph)
            if self.geometry is not None:
                message, edges = self.geometry(normed, edges, graph.neighbours)
                heard = heard + message
            nodes = self._add(nodes, heard)
        return self._add(nodes, self.feed_forward(nodes)), edges

    def _add(self, nodes: Tensor, update: Tensor) -> Tensor:
        return nodes + self.dropout(update) / 2 if self.residual else self.dropout(update)


class LayoutNetwork(nn.Module):
    def __init__(self, architecture: Architecture, concepts: int, fields: int) -> None:
        super().__init__()
        width, edge_width = architecture.width, architecture.edge_width
        self.words = WordEncoder(width, concepts)
        self.lines_before = nn.ModuleList(AlongLine(width) for _ in range(2))
        self.nodes = nn.Linear(3 * width + NODE_FEATURES, width)
        self.edges = nn.Sequential(_feed_forward(EDGE_FEATURES, 2 * edge_width, edge_width), nn.LayerNorm(edge_width))
        self.blocks = nn.ModuleList(Block(architecture) for _ in range(architecture.depth))
        self.node_norm, self.to_words = nn.LayerNorm(width), nn.Linear(width, width)
        self.line_after = AlongLine(width)
        self.word_out = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU())
        self.links = LinkScorer(width, edge_width, len(LINKS))
        self.word_head = nn.Linear(2 * width, len(ROLES) + len(COLUMNS) + 1)
        self.field_head = nn.Linear(2 * width, fields)
        self.page_head = PageSummary(width, len(KINDS) + 1)
        nn.init.constant_(self.field_head.bias, -4)  # few words are any field

    def encode(self, graph: Graph[Tensor], pages: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The states of words, nodes and edges."""
        words = self.words(graph)
        for layer in self.lines_before:
            words = layer(words, graph.beside)
        sums = add_up(words, graph.word_node, graph.node_ends.shape[0])
        means = sums / (graph.node_ends[:, 1:] - graph.node_ends[:, :1] + 1)
        nodes = self.nodes(torch.cat([means, gather(words, graph.node_ends).flatten(1), graph.node_features], 1))
        edges = self.edges(graph.edge_features)
        for block in self.blocks:
            nodes, edges = block(nodes, edges, graph, pages)
        return words, self.node_norm(nodes), edges

    def forward(self, graph: Graph[Tensor], pages: Tensor) -> Scores[Tensor]:
        """Logits. `pages` is [pages, nodes], with 1 where the node is on the page."""
        words, nodes, edges = self.encode(graph, pages)
        words = self.word_out(self.line_after(words + gather(self.to_words(nodes), graph.word_node), graph.beside))
        roles, columns, joins = self.word_head(words).split([len(ROLES), len(COLUMNS), 1], 1)
        kinds, opens = self.page_head(nodes, pages).split([len(KINDS), 1], 1)
        links = self.links(nodes, edges, graph.neighbours)
        return Scores(roles, self.field_head(words), columns, joins[:, 0], links, kinds, opens[:, 0])

    def probabilities(self, graph: Graph[Tensor]) -> Scores[Tensor]:
        """For one page."""
        logits = self(graph, torch.ones_like(graph.node_features[:, :1]).T)
        exclusive = {"roles", "columns", "kinds"}
        return Scores(*(v.softmax(-1) if name in exclusive else v.sigmoid() for name, v in logits._asdict().items()))
