"""The graph layers."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import Aggregation, ChebConv, GATv2Conv, GCNConv, SAGEConv

from layoutgraph.graph.build import Graph
from layoutgraph.network.config import Architecture

_LINK_WIDTH, _REVISION_WIDTH = 96, 32
_FILTER_WIDTH = 16
_LSTM_SAMPLE = 6


def gather(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[index]`, with a backward pass that is several times faster on a CPU."""
    return rows.index_select(0, index.flatten()).unflatten(0, index.shape)


def add_up(rows: Tensor, index: Tensor, count: int) -> Tensor:
    """`count` rows, each the sum of the `rows` whose `index` names it."""
    return rows.new_zeros(count, rows.shape[1]).scatter_add(0, index[:, None].expand_as(rows), rows)


def sample_neighbours(edge_index: Tensor, count: int, size: int, *, at_random: bool) -> Tensor:
    """[count, size]: each node's neighbours, drawn with replacement or else evenly spread. A lone node gets itself."""
    nodes = torch.arange(count, device=edge_index.device)
    # One more entry a node, so that there is something to look up on a page without edges.
    sources, targets = torch.cat([edge_index, nodes.expand(2, -1)], 1)
    degrees = add_up(torch.ones_like(sources)[:, None], sources, count) - 1
    shares = torch.rand(count, size) if at_random else (torch.arange(size) + 0.5) / size
    drawn = degrees.cumsum(0) - degrees + (shares.to(nodes.device) * degrees).long()
    return gather(targets, torch.where(degrees > 0, drawn, edge_index.shape[1] + nodes[:, None]))


class SampleLSTM(Aggregation):
    """PyG's LSTM aggregator doesn't export. With as many neighbours for every node, it is a loop of fixed length."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.cell, self.size = nn.LSTMCell(width, width), size

    def forward(self, messages: Tensor, *_: object, **__: object) -> Tensor:
        steps = messages.unflatten(0, (-1, self.size)).unbind(1)
        state = torch.zeros_like(steps[0]), torch.zeros_like(steps[0])
        for step in steps:
            state = self.cell(step, state)
        return state[0]


class SampledSAGE(nn.Module):
    """GraphSAGE on a fixed number of neighbours, drawn anew in each training step."""

    def __init__(self, sage: SAGEConv, size: int) -> None:
        super().__init__()
        self.sage, self.size = sage, size

    def forward(self, nodes: Tensor, edge_index: Tensor) -> Tensor:
        sources = sample_neighbours(edge_index, nodes.shape[0], self.size, at_random=self.training)
        targets = torch.arange(nodes.shape[0], device=nodes.device)[:, None].expand_as(sources)
        return self.sage(nodes, torch.stack([sources, targets]).flatten(1))


class SpectralConv(nn.Module):
    """Scales each eigenvector by a smooth function of its eigenvalue, one a channel, so it fits any page's basis."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.curve = nn.Sequential(nn.Linear(1, _FILTER_WIDTH), nn.Tanh(), nn.Linear(_FILTER_WIDTH, width))
        self.out = nn.Linear(width, width)

    def response(self, eigenvalues: Tensor) -> Tensor:
        return self.curve(3 * eigenvalues.log1p()[..., None] - 2)

    def forward(self, nodes: Tensor, bands: Tensor, eigenvalues: Tensor, fourier: Tensor) -> Tensor:
        filtered = fourier[:, 1] @ (self.response(eigenvalues) * (fourier[:, 0] @ gather(nodes, bands)))
        return self.out(add_up(filtered.flatten(0, 1), bands.flatten(), nodes.shape[0]))


def _sage(architecture: Architecture) -> nn.Module:
    width, size = architecture.width, architecture.sample
    if architecture.aggregator == "lstm":
        size = size or _LSTM_SAMPLE
        sage = SAGEConv(width, width, SampleLSTM(width, size))
    elif architecture.aggregator == "pool":
        sage = SAGEConv(width, width, "max", project=True)
    else:
        sage = SAGEConv(width, width)
    return SampledSAGE(sage, size) if size else sage


def convolution(architecture: Architecture) -> nn.Module | None:
    width = architecture.width
    match architecture.layer:
        case "gcn":
            return GCNConv(width, width)
        case "sage":
            return _sage(architecture)
        case "gat":
            return GATv2Conv(width, width // architecture.heads, architecture.heads)
        case "cheb":
            return ChebConv(width, width, K=architecture.order + 1)
        case "spectral":
            return SpectralConv(width)
        case "none":
            return None


def convolve(layer: nn.Module, nodes: Tensor, graph: Graph[Tensor]) -> Tensor:
    if isinstance(layer, SpectralConv):
        return layer(nodes, graph.bands, graph.eigenvalues, graph.fourier)
    return layer(nodes, graph.edge_index)


class EdgeUpdate(nn.Module):
    """What an edge makes of its own state and of the nodes at its two ends."""

    def __init__(self, width: int, edge_width: int, out_width: int) -> None:
        super().__init__()
        self.edge = nn.Linear(edge_width, out_width, bias=False)
        self.node = nn.Linear(width, out_width)
        self.neighbour = nn.Linear(width, out_width, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> Tensor:
        mixed = self.edge(edges).add_(gather(self.neighbour(nodes), neighbours)).add_(self.node(nodes)[:, None])
        return torch.relu_(mixed)


class GeometricMessage(nn.Module):
    """The sum of a node's neighbours, each gated by the edge to it: plain convolutions can't tell left from below."""

    def __init__(self, width: int, edge_width: int) -> None:
        super().__init__()
        self.update = EdgeUpdate(width, edge_width, edge_width)
        self.change = nn.Linear(edge_width, edge_width, bias=False)
        self.value = nn.Linear(width, edge_width)
        self.out = nn.Linear(2 * edge_width, width)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        """The message to each node, and the edges' new state."""
        news = self.update(nodes, edges, neighbours)
        gated = (news * gather(self.value(nodes), neighbours)).sum(1)
        return self.out(torch.cat([gated, news.sum(1)], 1) / 4), self.change(news).add_(edges)


class LinkScorer(nn.Module):
    """Scores every edge, then revises each score knowing its rivals at both ends and the edge that runs back."""

    def __init__(self, width: int, edge_width: int, kinds: int) -> None:
        super().__init__()
        self.update = EdgeUpdate(width, edge_width, _LINK_WIDTH)
        self.first_head, self.second_head = nn.Linear(_LINK_WIDTH, kinds), nn.Linear(_REVISION_WIDTH, kinds)
        self.own, self.rivals = nn.Linear(_LINK_WIDTH, _REVISION_WIDTH), nn.Linear(5 * kinds, _REVISION_WIDTH)
        nn.init.constant_(self.first_head.bias, -3)  # few edges are links

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> Tensor:
        count, slots = neighbours.shape
        itself = torch.arange(count, device=nodes.device)[:, None]
        states = self.update(nodes, edges, neighbours)
        first = self.first_head(states)
        chances = first.sigmoid() * (neighbours != itself)[..., None]
        mutual, slot_back = (gather(neighbours, neighbours) == itself[..., None]).float().max(2)
        back = gather(chances.flatten(0, 1), neighbours * slots + slot_back) * mutual[..., None]
        leaving = chances.sum(1, keepdim=True) - chances
        arriving = gather(add_up(chances.flatten(0, 1), neighbours.flatten(), count), neighbours) - chances
        behind_best = (first - first.amax(1, keepdim=True)) / 8
        rivals = 2 * torch.cat([chances, back, leaving.log1p(), arriving.log1p(), behind_best], 2)
        return first + self.second_head(torch.relu_(self.own(states).add_(self.rivals(rivals))))
