from random import Random

import pytest
import torch

from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.reading import ReadPage
from layoutgraph.training.augment import augment
from layoutgraph.training.calibration import fit_platt
from layoutgraph.training.corpus import LabelledDocument, measure
from layoutgraph.training.examples import collate, make_example
from layoutgraph.training.loop import Schedule, Trainer
from tests.pages import VOCABULARY, Draft, invoice


def tiny_model():
    torch.manual_seed(0)
    return TrainableModel.new(ModelConfig(architecture=Architecture(depth=1, width=32, edge_width=16)), VOCABULARY)


def varied_invoices(model):
    return lambda step: [make_example(augment(invoice().page, Random(step)), model, opens=True)]


def test_training_learns_a_page():
    model = tiny_model()
    truth = {"fields": {"invoice_number": "K-7", "invoice_date": "2023-12-24", "total": "119.00"}}
    document = LabelledDocument("a", [ReadPage.of_words(1, invoice("K-7", "24.12.2023").page.page)], truth)
    assert measure(model, [document]).counts["fields"].f1 < 0.5
    Trainer(model, Schedule(steps=200, rate=0.01)).run(varied_invoices(model))
    assert measure(model, [document]).faults == []


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    schedule, checkpoint = Schedule(steps=6, check_every=3), tmp_path / "checkpoint.pt"
    unbroken, broken, resumed = tiny_model(), tiny_model(), tiny_model()
    Trainer(unbroken, schedule).run(varied_invoices(unbroken))

    def interrupt(step):
        if step == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Trainer(broken, schedule).run(varied_invoices(broken), checkpoint=checkpoint, progress=interrupt)
    steps = []
    Trainer(resumed, schedule).run(varied_invoices(resumed), checkpoint=checkpoint, progress=steps.append)
    assert steps == [4, 5, 6]
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())


def test_pages_of_a_batch_do_not_hear_each_other():
    model = tiny_model()
    examples = [make_example(draft.page, model) for draft in (Draft().pair("Total", "5.00", 1), invoice())]
    together, alone = (collate(part, torch.device("cpu")) for part in (examples, examples[1:]))
    network = model.network.eval()
    for joint, single in zip(network(together.graph, together.pages), network(alone.graph, alone.pages), strict=True):
        torch.testing.assert_close(joint[-len(single) :], single, atol=1e-4, rtol=1e-4)


def test_calibration_lowers_overconfidence():
    slope, offset = fit_platt([0.99] * 500 + [0.5] * 500, [True] * 400 + [False] * 100 + [True, False] * 250)
    assert (slope, offset) == pytest.approx((0.3, 0), abs=0.03)
