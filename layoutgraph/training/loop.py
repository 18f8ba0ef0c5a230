"""The training loop: schedule, weight averaging, validation, checkpoints and resuming."""

import logging
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from layoutgraph.network.config import Scores
from layoutgraph.network.model import LayoutNetwork
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.examples import Batch, Example, collate
from layoutgraph.training.loss import field_weights, head_losses
from layoutgraph.training.optimiser import make_optimisers

log = logging.getLogger(__name__)

Draw = Callable[[int], Sequence[Example[np.ndarray]]]  # the examples of a step, given its number
Validate = Callable[[TrainableModel], float]  # higher is better
Objective = Callable[[LayoutNetwork, Batch], Tensor]  # one or more losses, summed over the batch

_NODES_AT_ONCE = 300  # more than this falls out of a CPU's cache, and is slower


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float = 4e-3
    weight_decay: float = 0.05
    check_every: int = 250  # steps between validations and checkpoints
    seed: int = 0

    def rate_at(self, step: int) -> float:
        """A short rise, a plateau, and a straight fall over the second half."""
        rise, fall = (step + 1) / min(100, 1 + self.steps / 20), 2 * (1 - step / self.steps)
        return self.rate * min(1, rise, 0.02 + fall)


def supervised(model: TrainableModel) -> Objective:
    weights = field_weights(list(model.config.fields))

    def objective(network: LayoutNetwork, batch: Batch) -> Tensor:
        logits: Scores[Tensor] = network(batch.graph, batch.pages)
        return head_losses(logits, batch.targets, weights.to(batch.pages.device))

    return objective


def _in_parts(examples: Sequence[Example[np.ndarray]], nodes_at_once: float) -> Iterator[list[Example[np.ndarray]]]:
    part: list[Example[np.ndarray]] = []
    for example in examples:
        part.append(example)
        if sum(len(member.graph.neighbours) for member in part) >= nodes_at_once:
            yield part
            part = []
    if part:
        yield part


class Trainer:
    """Trains `model` in place. It ends with the averaged weights that validated best."""

    def __init__(self, model: TrainableModel, schedule: Schedule, objective: Objective | None = None) -> None:
        self.model, self.schedule, self.objective = model, schedule, objective or supervised(model)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = model.network.to(self.device)
        self.optimisers = make_optimisers(self.network, schedule.rate, schedule.weight_decay)
        self.averaged, self.best = deepcopy(self.network), deepcopy(self.network)
        self.step, self.best_score = 0, -float("inf")

    def run(
        self,
        draw: Draw,
        validate: Validate | None = None,
        checkpoint: Path | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> float:
        """Train to the end of the schedule, from `checkpoint` if it exists, and return the best validation score."""
        if checkpoint and checkpoint.exists():
            self._restore(checkpoint)
        torch.set_flush_denormal(True)  # tiny gradients slow a CPU down many times over
        losses = []
        while self.step < self.schedule.steps:
            losses.append(self._learn(draw(self.step)))
            self.step += 1
            if progress:
                progress(self.step)
            if self.step % self.schedule.check_every == 0 or self.step == self.schedule.steps:
                score = validate(replace(self.model, network=self.averaged)) if validate else 0.0
                log.info("step %d: losses %s, validation %.3f", self.step, np.mean(losses, 0).round(2), score)
                losses.clear()
                if score >= self.best_score:
                    self.best_score = score
                    self.best.load_state_dict(self.averaged.state_dict())
                if checkpoint:
                    self._store(checkpoint)
        torch.set_flush_denormal(False)
        self.network.load_state_dict(self.best.state_dict())
        return self.best_score

    def _learn(self, examples: Sequence[Example[np.ndarray]]) -> np.ndarray:
        torch.manual_seed(self.schedule.seed * 1_000_003 + self.step)
        self.network.train().zero_grad()
        losses = []
        for part in _in_parts(examples, _NODES_AT_ONCE if self.device.type == "cpu" else float("inf")):
            loss = self.objective(self.network, collate(part, self.device)) / len(examples)
            loss.sum().backward()
            losses.append(loss.detach().cpu().numpy())
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 50, foreach=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.schedule.rate_at(self.step)
            optimiser.step()
        with torch.no_grad():
            for mean, weight in zip(self.averaged.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(weight, max(0.005, 12 / (12 + self.step)))
        return np.sum(losses, 0)

    def _stateful(self) -> list[Any]:
        return [self.network, self.averaged, self.best, *self.optimisers]

    def _store(self, checkpoint: Path) -> None:
        states = [part.state_dict() for part in self._stateful()]
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save([self.step, self.best_score, states], unfinished := checkpoint.with_suffix(".part"))
        unfinished.replace(checkpoint)

    def _restore(self, checkpoint: Path) -> None:
        self.step, self.best_score, states = torch.load(checkpoint, self.device, weights_only=True)
        for part, state in zip(self._stateful(), states, strict=True):
            part.load_state_dict(state)
        log.info("resuming after step %d", self.step)
