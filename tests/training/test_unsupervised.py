import torch

from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.training.examples import collate, make_example
from layoutgraph.training.loop import Schedule
from layoutgraph.training.unsupervised import pretrain
from layoutgraph.words import PageWords, Word
from tests.pages import VOCABULARY, invoice


def neighbours_lead(model):
    """How much more alike neighbours are than any two nodes of a page."""
    batch = collate([make_example(invoice(number="X 9").page, model)], torch.device("cpu"))
    states = torch.nn.functional.normalize(model.network.eval().encode(batch.graph, batch.pages)[1])
    likeness = states @ states.T
    return likeness[*batch.graph.edge_index].mean() - likeness.mean()


def test_unlabelled_pages_bring_neighbours_together_and_leave_the_heads_alone():
    torch.manual_seed(0)
    model = TrainableModel.new(ModelConfig(architecture=Architecture(depth=1, width=32, edge_width=8)), VOCABULARY)
    before, head = neighbours_lead(model), model.network.word_head.weight.clone()
    pages = [invoice().page.page, PageWords(9, 9, []), PageWords(9, 9, [Word("alone", (0, 0, 5, 2))])]
    pretrain(model, pages, Schedule(30, rate=0.02))
    assert neighbours_lead(model) > before + 0.2
    assert torch.equal(model.network.word_head.weight, head)
