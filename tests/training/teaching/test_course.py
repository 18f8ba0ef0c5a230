from random import Random
from typing import get_args

import numpy as np
import pytest
import torch

from layoutgraph.cli import train
from layoutgraph.errors import SetupError
from layoutgraph.network.config import Architecture
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.runtime import ExportedModel
from layoutgraph.options import Options
from layoutgraph.schema import FIELDS
from layoutgraph.training.examples import UNKNOWN
from layoutgraph.training.teaching.course import Course, hold_back
from layoutgraph.training.teaching.lessons import make_lessons
from layoutgraph.training.teaching.pages import own_pages, replayed_pages
from layoutgraph.training.teaching.plan import Plan, changed_architecture, starting_model
from layoutgraph.training.teaching.workspace import workspace
from tests.training.teaching.orders import TYPES, labelled

BASE = ModelFolder()
USUAL = BASE.config.architecture


def lessons_of(numbers):
    return make_lessons([labelled(number) for number in numbers], FIELDS | TYPES)


def ignore(*_):
    pass


def test_a_stopped_run_ends_as_an_unbroken_one_does(tmp_path):
    def course(work, numbers=range(4), seed=0):
        return Course(Plan(BASE, USUAL, steps=7, seed=seed), lessons_of(numbers), TYPES, tmp_path / work, Options())

    def stop(step):
        if step == 3:
            raise KeyboardInterrupt

    (unbroken := course("unbroken")).run(ignore, ignore)
    with pytest.raises(KeyboardInterrupt):
        course("stopped").run(stop, ignore)
    assert not course("stopped", numbers=range(1, 5)).is_begun
    assert not course("stopped", seed=1).is_begun
    resumed, steps = course("stopped"), []
    assert resumed.is_begun
    resumed.run(steps.append, ignore)
    assert steps == [3, 4, 5, 6, 7]
    torch.testing.assert_close(resumed.model.network.state_dict(), unbroken.model.network.state_dict())


def test_what_is_not_labelled_is_taught_as_the_base_reads_it():
    model, base = starting_model(Plan(BASE, USUAL), TYPES), ExportedModel(BASE)
    example = own_pages(model, base, lessons_of([0]))(0, Random(0))
    usual = len(FIELDS)
    others = [channel for channel, name in enumerate(FIELDS) if name != "currency"]
    said = base.score(example.graph).fields
    np.testing.assert_array_equal(example.targets.fields[:, others], said[:, others])
    np.testing.assert_allclose(model.score(example.graph).fields[:, :usual], said, atol=0.02)
    assert (example.targets.fields[:, usual:] == 1).sum(0).tolist() == [1, 1]
    assert (replayed_pages(model, base, 0, 1)(0, Random(0)).targets.fields[:, usual:] == UNKNOWN).all()


def test_another_layer_starts_a_new_network_which_unlabelled_pages_shape(tmp_path):
    assert Plan(BASE, changed_architecture(USUAL, layer=USUAL.layer, order=None)).is_tuning
    assert not Plan(BASE, USUAL, inherit=False).is_tuning
    plan = Plan(BASE, changed_architecture(USUAL, layer="cheb", order=3), steps=1)
    weights = []
    for unlabelled in ([], [labelled(9).pages[0].upright]):
        course = Course(plan, lessons_of([0]), TYPES, tmp_path, Options(), unlabelled)
        course.run(ignore, ignore)
        weights.append(course.model.network.nodes.weight)
    assert (course.model.config.architecture.layer, course.model.config.architecture.order) == ("cheb", 3)
    assert not torch.equal(*weights)


@pytest.mark.parametrize(
    ("choices", "message"),
    [({"layer": "gcn", "order": 3}, "needs --layer cheb"), ({"layer": "gat", "heads": 7}, "7 heads")],
)
def test_choices_that_do_not_fit(choices, message):
    with pytest.raises(SetupError, match=message):
        changed_architecture(USUAL, **choices)


def test_every_choice_of_the_command_line_is_an_architecture():
    for name, choices in {"layer": train.Layer, "aggregator": train.Aggregator, "laplacian": train.Laplacian}.items():
        assert set(choices) == set(get_args(Architecture.model_fields[name].annotation)) - {"none"}


@pytest.mark.parametrize(("documents", "held"), [(1, 0), (2, 0), (5, 1), (100, 17), (5000, 50)])
def test_holding_back(documents, held):
    learnt, held_back = hold_back(range(documents), 0)
    assert len(held_back) == held
    assert sorted(learnt + held_back) == list(range(documents))


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "model.json").write_text("{}")
    with pytest.raises(SetupError, match="no model to replace"), workspace(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_a_stopped_run_keeps_its_work(tmp_path):
    with pytest.raises(KeyboardInterrupt), workspace(tmp_path / "model") as work:
        (work / "checkpoint").touch()
        raise KeyboardInterrupt
    with workspace(tmp_path / "model") as work:
        assert (work / "checkpoint").exists()
    assert not work.exists()
