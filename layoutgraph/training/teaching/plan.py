"""What a run of training starts from."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from pydantic import ValidationError

from layoutgraph.errors import SetupError
from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.schema import ValueType

_LAYER_OF = {"aggregator": "sage", "sample": "sage", "heads": "gat", "order": "cheb", "laplacian": "spectral"}


def changed_architecture(architecture: Architecture, **choices: str | int | None) -> Architecture:
    """None leaves a choice as it is."""
    chosen = {name: choice for name, choice in choices.items() if choice is not None}
    try:
        changed = Architecture.model_validate(architecture.model_dump() | chosen)
    except ValidationError as error:
        raise SetupError(error.errors()[0]["msg"].removeprefix("Value error, ")) from error
    for name in chosen:
        if _LAYER_OF.get(name, changed.layer) != changed.layer:
            raise SetupError(f"--{name} needs --layer {_LAYER_OF[name]}")
    return changed


@dataclass(frozen=True)
class Plan:
    """A new network keeps the base's vocabulary, and with `inherit` also learns its fields from it."""

    base: ModelFolder
    architecture: Architecture
    inherit: bool = True
    steps: int | None = None
    seed: int = 0

    @property
    def fields(self) -> dict[str, ValueType]:
        return (self.base.config if self.inherit else ModelConfig()).fields

    @property
    def is_tuning(self) -> bool:
        """Whether the base's weights are trained on, rather than a new network's."""
        return self.inherit and self.architecture == self.base.config.architecture

    def steps_for(self, documents: int) -> int:
        """More documents have more to teach, but less and less of it is new."""
        return self.steps or round(33 * max(10, documents) ** 0.6) + (0 if self.is_tuning else 2000)


def starting_model(plan: Plan, types: Mapping[str, ValueType]) -> TrainableModel:
    torch.manual_seed(plan.seed)
    config = ModelConfig(architecture=plan.architecture, fields=plan.fields | dict(types))
    if not plan.is_tuning:
        return TrainableModel.new(config, plan.base.vocabulary())
    base = TrainableModel.load(plan.base)
    model = TrainableModel.new(config.model_copy(update={"calibration": base.config.calibration}), base.vocabulary)
    weights = base.network.state_dict()
    for name, fresh in model.network.field_head.state_dict(prefix="field_head.").items():
        weights[name] = torch.cat([weights[name], fresh[len(plan.fields) :]])
    model.network.load_state_dict(weights)
    return model
