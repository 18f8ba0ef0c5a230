"""A labelled page as a graph with targets, and several of them as one batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor

from layoutgraph.graph.build import Array, Graph
from layoutgraph.graph.lines import Layout, arrange
from layoutgraph.network.config import Scores
from layoutgraph.network.runtime import Model
from layoutgraph.schema import COLUMNS, KINDS, ROLES
from layoutgraph.text.tokens import tokenize
from layoutgraph.training.labels import Label, LabelledPage

UNKNOWN = -1


class Example(NamedTuple, Generic[Array]):
    """Heads that choose one class have 1 on every class that may be right. The others have 1, 0 or UNKNOWN."""

    graph: Graph[Array]
    targets: Scores[Array]


@dataclass(frozen=True)
class Batch:
    graph: Graph[Tensor]
    targets: Scores[Tensor]
    pages: Tensor  # [pages, nodes]


def _numbers(values: Sequence[int | None]) -> np.ndarray:
    """Equal values get one number from 0, and None gets UNKNOWN."""
    seen: dict[int, int] = {}
    return np.array([UNKNOWN if value is None else seen.setdefault(value, len(seen)) for value in values])


def _link_targets(layout: Layout, labels: Sequence[Label], neighbours: np.ndarray) -> np.ndarray:
    """Two nodes are linked if any of their words are."""
    nodes = [labels[first : last + 1] for first, last in layout.node_ends.tolist()]

    def meet(own: list[set], other: list[set]) -> np.ndarray:
        rows = zip(own, neighbours.tolist(), strict=True)
        return np.array(
            [[not mine.isdisjoint(other[n]) for n in row] if mine else [False] * len(row) for mine, row in rows]
        )

    def present(sets: list[set]) -> np.ndarray:
        return np.array([bool(members) for members in sets])

    entities, rows, columns = (
        [{getattr(label, name) for label in node} - {None} for node in nodes]
        for name in ("entity", "row", "grid_column")
    )
    keys = [{key for label in node for key in label.keys or ()} for node in nodes]
    keys_known = np.array([all(label.keys is not None for label in node) for node in nodes])
    whole = np.array([all(label.entity is not None for label in node) for node in nodes])
    links = [
        (meet(keys, entities), keys_known[:, None]),
        (meet(entities, entities), whole[:, None] | whole[neighbours]),
        (meet(rows, rows), present(rows)[:, None] & present(rows)[neighbours]),
        (meet(columns, columns), present(columns)[:, None] & present(columns)[neighbours]),
    ]
    targets = np.stack([np.where(linked | known, linked, UNKNOWN) for linked, known in links], 2)
    targets[neighbours == np.arange(len(nodes))[:, None]] = UNKNOWN
    return targets


def make_targets(
    layout: Layout, neighbours: np.ndarray, page: LabelledPage, fields: Sequence[str], opens: bool | None
) -> Scores[np.ndarray]:
    labels = [page.labels[token.word] for token in layout.tokens]
    distinct = {label: row for row, label in enumerate(set(labels))}
    rows = [distinct[label] for label in labels]
    roles = [[label.role in (None, role) for role in ROLES] for label in distinct]
    columns = [[column in label.columns for column in COLUMNS] for label in distinct]
    field_values = [[1 if name in one.fields else -(name in one.unsure) for name in fields] for one in distinct]
    entity, before = _numbers([label.entity for label in labels]), layout.beside[:, 0]
    unknown = (before == np.arange(len(labels))) | ((entity == UNKNOWN) & (entity[before] == UNKNOWN))
    return Scores(
        roles=np.array(roles, np.int8)[rows],
        fields=np.array(field_values, np.int8)[rows],
        columns=np.array(columns, np.int8)[rows],
        joins=np.where(unknown, UNKNOWN, entity == entity[before]).astype(np.int8),
        links=_link_targets(layout, labels, neighbours).astype(np.int8),
        kinds=np.array([[page.kind in (None, kind) for kind in KINDS]], np.int8),
        opens=np.array([UNKNOWN if opens is None else opens], np.int8),
    )


def make_example(page: LabelledPage, model: Model, opens: bool | None = None) -> Example[np.ndarray]:
    """`page` must have words. `opens` says whether it is the first page of its document."""
    layout = arrange(tokenize(page.page))
    graph = model.config.architecture.graph_of(layout, model.vocabulary)
    return Example(graph, make_targets(layout, graph.neighbours, page, list(model.config.fields), opens))


def collate(examples: Sequence[Example[np.ndarray]], device: torch.device) -> Batch:
    """Several pages as one graph without edges between them."""
    shifted, words, nodes = [], 0, 0
    for graph, _ in examples:
        word_indices = {name: getattr(graph, name) + words for name in ("beside", "node_ends")}
        node_indices = {
            name: getattr(graph, name) + nodes for name in ("word_node", "neighbours", "edge_index", "bands")
        }
        shifted.append(graph._replace(**word_indices, **node_indices))
        words, nodes = words + len(graph.grams), nodes + len(graph.neighbours)

    def joined(parts: Sequence[np.ndarray], axis: int = 0) -> Tensor:
        return torch.from_numpy(np.concatenate(parts, axis)).to(device)

    arrays = zip(Graph._fields, zip(*shifted, strict=True), strict=True)
    sizes = torch.tensor([len(graph.neighbours) for graph in shifted])
    return Batch(
        graph=Graph(*(joined(parts, axis=int(name == "edge_index")) for name, parts in arrays)),
        targets=Scores(*map(joined, zip(*(example.targets for example in examples), strict=True))),
        pages=torch.eye(len(examples)).repeat_interleave(sizes, 1).to(device),
    )
