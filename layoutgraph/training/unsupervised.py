"""GraphSAGE's objective, which needs no labels: nodes that meet on a short random walk get like states."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, normalize

from layoutgraph.network.layers import gather, sample_neighbours
from layoutgraph.network.model import LayoutNetwork
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.examples import Batch, make_example
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.training.loop import Schedule, Trainer
from layoutgraph.words import PageWords

_WALK_LENGTH, _NEGATIVES, _PAGES_A_STEP = 2, 5, 8
_SHARPNESS = 5  # turns a cosine into a logit


def neighbourhood_loss(network: LayoutNetwork, batch: Batch) -> Tensor:
    """An `Objective`. Negatives come from the node's own page, or it would be enough to tell pages apart."""
    states = normalize(network.encode(batch.graph, batch.pages)[1])
    count, edge_index = len(states), batch.graph.edge_index
    walk = [torch.arange(count, device=states.device)]
    for _ in range(_WALK_LENGTH):
        walk.append(sample_neighbours(edge_index, count, 1, at_random=True)[walk[-1], 0])
    popularity = torch.bincount(edge_index[0], minlength=count).clamp(min=1) ** 0.75
    drawn = torch.multinomial(batch.pages * popularity, count * _NEGATIVES, replacement=True)
    negatives = drawn.unflatten(1, (count, _NEGATIVES))[batch.pages.argmax(0), walk[0]]

    def likeness(others: Tensor) -> Tensor:
        return _SHARPNESS * (gather(states, others) * states[:, None]).sum(2)

    return -torch.stack([logsigmoid(likeness(torch.stack(walk[1:], 1))).sum(), logsigmoid(-likeness(negatives)).sum()])


def pretrain(model: TrainableModel, pages: Sequence[PageWords], schedule: Schedule) -> None:
    """Train all of `model` but its heads, in place, on pages without labels. At least one must have words."""
    unlabelled = [LabelledPage(page, [Label(None)] * len(page.words), None) for page in pages if page.words]
    rng = Random(schedule.seed)
    Trainer(model, schedule, neighbourhood_loss).run(
        lambda _: [make_example(page, model) for page in rng.choices(unlabelled, k=_PAGES_A_STEP)]
    )
