"""The graph layers."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import GATv2Conv, GCNConv, SAGEConv

from layoutgraph.network.config import Architecture

_MESSAGE_WIDTH = 64


def gather(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[index]`, with a backward pass that is several times faster on a CPU."""
    return rows.index_select(0, index.flatten()).unflatten(0, index.shape)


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
        self.gate = nn.Linear(edge_width, _MESSAGE_WIDTH, bias=False)
        self.value = nn.Linear(width, _MESSAGE_WIDTH)
        self.out = nn.Linear(_MESSAGE_WIDTH + edge_width, width)

    def forward(self, nodes: Tensor, edges: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        """The message to each node, and the edges' new state."""
        news = self.update(nodes, edges, neighbours)
        gated = (self.gate(news) * gather(self.value(nodes), neighbours)).sum(1)
        return self.out(torch.cat([gated, news.sum(1)], 1) / 4), torch.add(edges, news, alpha=0.5)
