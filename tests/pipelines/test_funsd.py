"""The benchmark's figures mean what the docs say."""

import json
from types import SimpleNamespace

import pytest

from layoutgraph.network.config import ModelConfig
from layoutgraph.training.oracle import Oracle
from pipelines import funsd
from tests.pages import VOCABULARY

ENTITIES = [
    ("header", "Sender", 0, 0),
    ("question", "Full name:", 0, 20),
    ("answer", "Ada Moor", 100, 20),
    ("question", "Signed:", 0, 40),
    ("answer", "", 100, 40),
    ("other", "Page 1", 0, 90),
]
LINKS = [[0, 1], [0, 3], [1, 2], [3, 4]]


@pytest.fixture
def form(tmp_path):
    entities = [
        {
            "id": number,
            "label": label,
            "words": [
                {"text": w, "box": [x + 33 * n, y, x + 33 * n + 30, y + 10]} for n, w in enumerate(text.split(" "))
            ],
            "linking": [link for link in LINKS if number in link],
        }
        for number, (label, text, x, y) in enumerate(ENTITIES)
    ]
    (tmp_path / "form.json").write_text(json.dumps({"form": entities}))
    return funsd.read_form(tmp_path / "form.json")


def all_knowing(form):
    model = SimpleNamespace(config=ModelConfig(), vocabulary=VOCABULARY)
    model.score = lambda _: funsd.entity_example(form, model).targets
    return model


def test_every_link_counts_once_and_other_is_no_label(form):
    labels, links = funsd.tally_entities([form], all_knowing(form))
    assert links.truth == {(0, *link) for link in LINKS}
    assert len(labels.truth) == 5
    assert labels.f1() == links.f1() == 1


def test_a_link_outside_the_candidates_is_a_miss(form, monkeypatch):
    monkeypatch.setattr(funsd, "ENTITY_NEIGHBOURS", 1)
    _, links = funsd.tally_entities([form], all_knowing(form))
    assert len(links.truth) == len(LINKS)
    assert 0 < links.f1() < 1


def test_a_pair_needs_exactly_its_words(form):
    oracle = Oracle([funsd.without_blanks(form)] * 2, VOCABULARY)
    pairs = funsd.tally_word_pairs([form], oracle)
    assert pairs.truth == {(0, frozenset({1, 2}), frozenset({3, 4}))}
    assert pairs.f1() == 1
    exact = oracle.score
    oracle.score = lambda graph: (scores := exact(graph))._replace(joins=0 * scores.joins)
    assert funsd.tally_word_pairs([form], oracle).f1() == 0
