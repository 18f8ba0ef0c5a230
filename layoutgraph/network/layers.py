"""The graph layers."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import GATv2Conv, GCNConv, SAGEConv

from layoutgraph.network.config import Architecture

_LINK_WIDTH, _REVISION_WIDTH = 96, 32


def gather(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[index]`, with a backward pass that is several times faster on a CPU."""
    return rows.index_select(0, index.flatten()).unflatten(0, index.shape)


def add_up(rows: Tensor, index: Tensor, count: int) -> Tensor:
    """`count` rows, each the sum of the `rows` whose `index` names it."""
    return rows.new_zeros(count, rows.shape[1]).scatter_add(0, index[:, None].expand_as(rows), rows)


def convolution(architecture: Architecture) -> nn.Module:
    width = architecture.width
    match architecture.layer:
        case "gcn":
            return GCNConv(width, width)
        case "sage":
            return SAGEConv(width, width)
        case "gat":
            return GATv2Conv(width, width // 4, heads=4)
    raise ValueError(architecture.layer)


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
