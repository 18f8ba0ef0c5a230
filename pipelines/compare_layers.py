"""Print the table of docs/network.md: `python pipelines/compare_layers.py FUNSD_FOLDER`.

Each cell is one short run of a narrow network from scratch, scored on a quarter of FUNSD's training pages.
"""

import argparse
from pathlib import Path
from typing import Any

import torch
from funsd import entity_example, hold_out, read_forms, tally_entities, train

from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.loop import Schedule

NARROW: dict[str, Any] = {"width": 64, "edge_width": 24, "depth": 4}
LAYERS: dict[str, dict[str, Any]] = {
    "no convolution": {"layer": "none"},
    "gcn": {"layer": "gcn"},
    "sage, mean": {"layer": "sage"},
    "sage, pool": {"layer": "sage", "aggregator": "pool"},
    "sage, lstm": {"layer": "sage", "aggregator": "lstm"},
    "gat": {"layer": "gat"},
    "cheb": {"layer": "cheb"},
    "spectral": {"layer": "spectral"},
}
DEPTHS = 2, 6, 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=110)
    arguments = parser.parse_args()
    forms, held_out = hold_out(read_forms(arguments.data / "train"), every=4)
    vocabulary = ModelFolder().vocabulary()

    def cells(**choices: Any) -> str:
        torch.manual_seed(0)
        model = TrainableModel.new(ModelConfig(architecture=Architecture(**NARROW | choices)), vocabulary)
        train(model, forms, Schedule(arguments.steps, rate=1e-2), [entity_example])
        labels, links = tally_entities(held_out, model)
        return f"{100 * labels.f1():.1f} | {100 * links.f1(links.best_threshold()):.1f}"

    print("| network | label | link | with geometry: label | link |\n| --- | --- | --- | --- | --- |")
    for name, choices in LAYERS.items():
        print(f"| {name} | {cells(**choices, geometry=False)} | {cells(**choices)} |", flush=True)
    for residual in (True, False):
        for depth in DEPTHS:
            figures = cells(layer="gcn", depth=depth, residual=residual, geometry=False)
            print(f"| gcn, depth {depth}{'' if residual else ', no residuals'} | {figures} | | |", flush=True)


if __name__ == "__main__":
    main()
