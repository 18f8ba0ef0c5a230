"""The loss of each head, summed over a batch and blind to what the labels leave open."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from layoutgraph.network.config import Scores
from layoutgraph.training.examples import UNKNOWN

# A long table has hundreds of easy links and one total, so the heads are weighed by what they are worth.
_HEAD_WEIGHTS = Scores(roles=0.5, fields=1.0, columns=0.5, joins=0.5, links=1.0, kinds=2.0, opens=1.0)
_LINK_WEIGHTS = (0.7, 0.25, 0.15, 0.08)


def _one_of(logits: Tensor, allowed: Tensor) -> Tensor:
    return logits.logsumexp(-1) - logits.masked_fill(allowed == 0, -1e4).logsumexp(-1)


def _yes_or_no(logits: Tensor, targets: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets.float(), (targets != UNKNOWN).float(), reduction="none")


def head_losses(logits: Scores[Tensor], targets: Scores[Tensor], field_weights: Tensor) -> Tensor:
    """One figure a head, in the order of `Scores`."""
    losses = Scores(
        roles=_one_of(logits.roles, targets.roles),
        fields=_yes_or_no(logits.fields, targets.fields) * field_weights,
        columns=_one_of(logits.columns, targets.columns),
        joins=_yes_or_no(logits.joins, targets.joins),
        links=_yes_or_no(logits.links, targets.links) * logits.links.new_tensor(_LINK_WEIGHTS),
        kinds=_one_of(logits.kinds, targets.kinds),
        opens=_yes_or_no(logits.opens, targets.opens),
    )
    return torch.stack([weight * loss.sum() for weight, loss in zip(_HEAD_WEIGHTS, losses, strict=True)])


def field_weights(names: list[str]) -> Tensor:
    """A number or a name is a word or two where an address is ten, and matters no less."""
    return torch.tensor([1.0 if name.endswith(("_address", "_terms")) else 2.5 for name in names])
