import subprocess
import sys

import numpy as np
import pytest
import torch

from layoutgraph.graph.lines import arrange
from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.runtime import ExportedModel
from layoutgraph.network.trainable import TrainableModel
from tests.network.graphs import VARIANTS, scattered
from tests.pages import VOCABULARY

EXTRACT = """
import sys, layoutgraph
words = [layoutgraph.Word("Total", (0, 0, 30, 10)), layoutgraph.Word("9.50", (90, 0, 120, 10))]
document = layoutgraph.Extractor(model=sys.argv[1]).extract_words([layoutgraph.PageWords(200, 100, words)])
assert document.pages[0].nodes and "torch" not in sys.modules
"""


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_export_agrees_with_torch_at_any_size_and_extracts_without_it(variant, tmp_path):
    torch.manual_seed(0)
    architecture = Architecture(depth=1, width=16, edge_width=8, **VARIANTS[variant])
    model = TrainableModel.new(ModelConfig(architecture=architecture), VOCABULARY)
    model.save(tmp_path)
    exported = ExportedModel(ModelFolder(tmp_path))
    for count in (1, 2, 7, 60, 300):
        graph = architecture.graph_of(arrange(scattered(count)), VOCABULARY)
        assert len(graph.neighbours) == count
        for found, expected in zip(exported.score(graph), model.score(graph), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5, equal_nan=False)
    subprocess.run([sys.executable, "-c", EXTRACT, tmp_path], check=True)
