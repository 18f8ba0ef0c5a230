"""Muon for the hidden matrices and AdamW for the rest."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates. torch's own works in bfloat16, which most CPUs only emulate, slowly."""

    def __init__(self, matrices: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay, "momentum": 0.9})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape: dict[torch.Size, list[tuple[Tensor, Tensor]]] = defaultdict(list)
            for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
                mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
                mean.lerp_(matrix.grad, 1 - group["momentum"])
                by_shape[matrix.shape].append((matrix, matrix.grad.lerp(mean, group["momentum"])))
            for shape, pairs in by_shape.items():
                updates = _orthogonalise(torch.stack([direction for _, direction in pairs]))
                for (matrix, _), update in zip(pairs, updates, strict=True):
                    # Scaled to the size of an AdamW update, so that one learning rate serves both.
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.add_(update, alpha=-0.2 * group["lr"] * max(shape) ** 0.5)


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Push all singular values towards 1 by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalise(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(4):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445
        )
    return matrices


def make_optimisers(network: nn.Module, rate: float, weight_decay: float) -> list[torch.optim.Optimizer]:
    hidden: list[nn.Parameter] = []
    others: list[nn.Parameter] = []
    for name, parameter in network.named_parameters():
        is_hidden = parameter.ndim == 2 and "head" not in name and "grams" not in name
        (hidden if is_hidden else others).append(parameter)
    adam = torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=weight_decay / 4, fused=True)
    return [Muon(hidden, rate, weight_decay), adam]
