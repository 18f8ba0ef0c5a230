"""A network in torch with its configuration and vocabulary: load it, run it, and save it with its ONNX export."""

import logging
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.export import Dim

from layoutgraph.graph.build import Graph
from layoutgraph.graph.lines import arrange
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.network.config import ModelConfig, Scores
from layoutgraph.network.folder import NETWORK, VOCABULARY, WEIGHTS, ModelFolder, write_folder
from layoutgraph.network.model import LayoutNetwork
from layoutgraph.text.tokens import Token


class _OnePage(nn.Module):
    def __init__(self, network: LayoutNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, arrays: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        return tuple(self.network.probabilities(Graph(*arrays)))


@dataclass
class TrainableModel:
    config: ModelConfig
    vocabulary: Vocabulary
    network: LayoutNetwork

    @classmethod
    def new(cls, config: ModelConfig, vocabulary: Vocabulary) -> Self:
        return cls(config, vocabulary, LayoutNetwork(config.architecture, len(vocabulary.phrases), len(config.fields)))

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        model = cls.new(folder.config, folder.vocabulary())
        try:
            model.network.load_state_dict(safetensors.torch.load(folder.read(WEIGHTS)))
        except (RuntimeError, safetensors.SafetensorError) as error:
            raise folder.error(f"{WEIGHTS} doesn't fit the architecture") from error
        return model

    def score(self, graph: Graph[np.ndarray]) -> Scores[np.ndarray]:
        device = next(self.network.parameters()).device
        with torch.inference_mode():
            scores = self.network.eval().probabilities(Graph(*(torch.from_numpy(array).to(device) for array in graph)))
        return Scores(*(head.cpu().numpy() for head in scores))

    def save(self, path: Path) -> None:
        # Half precision is plenty to go on training from, and halves the file.
        weights = {name: tensor.half().cpu() for name, tensor in self.network.state_dict().items()}
        files = {NETWORK: self._export(), VOCABULARY: self.vocabulary.to_bytes()}
        write_folder(path, self.config, files | {WEIGHTS: safetensors.torch.save(weights)})

    def _export(self) -> bytes:
        # A size of 1 would be taken for a constant, so the sample has several bands.
        corners = [(70 * (n % 3) + 22 * (n // 3 % 2), 14 * (n // 6)) for n in range(599)]
        tokens = [Token("word", (x, y, x + 20, y + 10), 0, glued=False) for x, y in corners]
        sample = self.config.architecture.graph_of(arrange(tokens), self.vocabulary)
        sizes = tuple(
            {int(name == "edge_index"): Dim.DYNAMIC} if array.size else None for name, array in sample._asdict().items()
        )
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _OnePage(self.network.cpu()).eval(),
                (tuple(map(torch.from_numpy, sample)),),
                dynamo=True,  # the older exporter is silently wrong for some aggregators
                dynamic_shapes=(sizes,),
                input_names=Graph._fields,
                output_names=Scores._fields,
                verbose=False,
            )
        assert program is not None
        graph = program.model.graph
        parts: list[Any] = [graph, *graph.all_nodes(), *graph.inputs, *graph.outputs, *graph.initializers.values()]
        for part in parts:
            part.metadata_props.clear()  # stack traces, with the paths of the machine that trained it
        return program.model_proto.SerializeToString()
