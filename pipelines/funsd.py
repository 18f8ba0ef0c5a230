"""Train on FUNSD's forms with the product's graph, network and loop, and test once.

    python pipelines/funsd.py FUNSD_FOLDER [--layer gat] [--seed 1]

The folder holds train/annotations and test/annotations. The last line printed is a JSON object with the figures;
docs/network.md defines them. No weights are kept, as FUNSD is licensed for research only.
"""

import argparse
import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import get_args

import numpy as np
import torch

from layoutgraph.graph.build import Graph
from layoutgraph.graph.lines import Layout, arrange
from layoutgraph.network.config import Architecture, Layer, ModelConfig
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.runtime import Model, score_page
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.schema import LINKS, ROLES, Role
from layoutgraph.structure import read_structure
from layoutgraph.text.tokens import tokenize
from layoutgraph.training.augment import augment
from layoutgraph.training.examples import Example, make_example, make_targets
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.training.loop import Schedule, Trainer, Validate
from layoutgraph.words import PageWords, Word, enclosing

ROLE_OF: dict[str, Role] = {"header": "title", "question": "key", "answer": "value", "other": "other"}
BLANK = "□"  # stands for a word without text, such as a tick box or a signature
ENTITY_NEIGHBOURS = 48  # they hold 98% of the training links; the 24 that words get hold 93%
HELD_OUT_EVERY = 8
STEPS, PAGES_A_STEP, CHECKS = 450, 4, 3
RATE, WEIGHT_DECAY, DROPOUT = 5e-3, 0.1, 0.1
FIGURES = "label_f1", "link_f1", "word_pair_f1"
THRESHOLDS = np.arange(0.2, 0.9, 0.05).round(2).tolist()

View = Callable[[LabelledPage, Model], Example[np.ndarray]]


def read_form(path: Path) -> LabelledPage:
    """Every link is kept as a key of its target, those from a header to its questions too."""
    entities = json.loads(path.read_bytes())["form"]
    links = sorted({(source, target) for entity in entities for source, target in entity["linking"]})
    words, labels = [], []
    for entity in entities:
        keys = tuple(source for source, target in links if target == entity["id"])
        for word in entity["words"] or [entity]:
            words.append(Word(word["text"].strip() or BLANK, tuple(word["box"])))
            labels.append(Label(entity["id"], ROLE_OF[entity["label"]], keys))
    return LabelledPage(PageWords(*enclosing(word.box for word in words)[2:], words), labels, None)


def read_forms(folder: Path) -> list[LabelledPage]:
    paths = sorted((folder / "annotations").glob("*.json"))
    if not paths:
        raise SystemExit(f"no annotations in {folder}")
    return [read_form(path) for path in paths]


def hold_out(forms: list[LabelledPage], every: int) -> tuple[list[LabelledPage], list[LabelledPage]]:
    return [form for number, form in enumerate(forms) if number % every], forms[::every]


def without_blanks(form: LabelledPage) -> LabelledPage:
    kept = [index for index, word in enumerate(form.page.words) if word.text != BLANK]
    page = replace(form.page, words=[form.page.words[index] for index in kept])
    return replace(form, page=page, labels=[form.labels[index] for index in kept])


def entity_layout(form: LabelledPage) -> Layout:
    """The page with its entities for nodes. Only their grouping is read from the labels."""
    lines, numbers = arrange(tokenize(form.page)), dict[int | None, int]()
    node = np.array([numbers.setdefault(form.labels[token.word].entity, len(numbers)) for token in lines.tokens])
    order = node.argsort(kind="stable")
    tokens = [lines.tokens[index] for index in order]
    return Layout(tokens, lines.boxes[order], order.argsort()[lines.beside[order]], node[order])


def entity_graph(layout: Layout, model: Model) -> Graph[np.ndarray]:
    architecture = model.config.architecture.model_copy(update={"neighbours": ENTITY_NEIGHBOURS})
    return architecture.graph_of(layout, model.vocabulary)


def entity_example(form: LabelledPage, model: Model) -> Example[np.ndarray]:
    layout = entity_layout(form)
    graph = entity_graph(layout, model)
    return Example(graph, make_targets(layout, graph.neighbours, form, list(model.config.fields), None))


def word_example(form: LabelledPage, model: Model) -> Example[np.ndarray]:
    return make_example(without_blanks(form), model)


@dataclass
class Tally:
    """Predictions with their scores, against the truth, over all pages."""

    scores: dict[tuple, float]
    truth: set[tuple]

    def f1(self, threshold: float = 0.5) -> float:
        predicted = {answer for answer, score in self.scores.items() if score >= threshold}
        return 2 * len(predicted & self.truth) / (len(predicted) + len(self.truth))

    def best_threshold(self) -> float:
        """Averaged with the two beside it, as a few pages give a ragged curve."""
        return THRESHOLDS[np.convolve([self.f1(threshold) for threshold in THRESHOLDS], np.ones(3), "same").argmax()]


def tally_entities(forms: Sequence[LabelledPage], model: Model) -> tuple[Tally, Tally]:
    """Labels and links, with the entities' boxes given."""
    labels, links = Tally({}, set()), Tally({}, set())
    for page, form in enumerate(forms):
        layout = entity_layout(form)
        graph = entity_graph(layout, model)
        scores, firsts = model.score(graph), layout.node_ends[:, 0]
        entities = [form.labels[layout.tokens[first].word].entity for first in firsts]
        roles = np.add.reduceat(scores.roles, firsts).argmax(1)
        for node, entity in enumerate(entities):
            if ROLES[roles[node]] != "other":
                labels.scores[page, entity, ROLES[roles[node]]] = 1
            for key, score in zip(graph.neighbours[node], scores.links[node, :, LINKS.index("key_value")], strict=True):
                if key != node:
                    links.scores[page, entities[key], entity] = score
        labels.truth |= {(page, label.entity, label.role) for label in form.labels if label.role != "other"}
        links.truth |= {(page, key, label.entity) for label in form.labels for key in label.keys or ()}
    return labels, links


def true_pairs(form: LabelledPage) -> set[tuple[frozenset[int], frozenset[int]]]:
    words: dict[tuple[int | None, Role | None], set[int]] = defaultdict(set)
    for index, label in enumerate(form.labels):
        words[label.entity, label.role].add(index)
    return {
        (frozenset(words[key, "key"]), frozenset(words[label.entity, "value"]))
        for label in set(form.labels)
        for key in label.keys or ()
        if label.role == "value" and (key, "key") in words
    }


def tally_word_pairs(forms: Sequence[LabelledPage], model: Model) -> Tally:
    """Questions with their answers, from the words alone, as extraction reads them."""
    pairs = Tally({}, set())
    for page, form in enumerate(map(without_blanks, forms)):
        pairs.truth |= {(page, *pair) for pair in true_pairs(form)}
        if scored := score_page(form.page, model):
            for pair in read_structure(scored).pairs:
                sides = (
                    frozenset(scored.layout.tokens[t].word for t in side.tokens) for side in (pair.key, pair.value)
                )
                pairs.scores[page, *sides] = pair.confidence
    return pairs


def measure(forms: Sequence[LabelledPage], model: Model, held_out: Sequence[LabelledPage]) -> dict[str, float]:
    """The three figures on `forms`, at the thresholds that suit `held_out`."""

    def tally(pages: Sequence[LabelledPage]) -> tuple[Tally, ...]:
        return *tally_entities(pages, model), tally_word_pairs(pages, model)

    tallies = tally(forms)
    references = tallies if held_out is forms else tally(held_out)
    return {name: own.f1(other.best_threshold()) for name, own, other in zip(FIGURES, tallies, references, strict=True)}


def train(
    model: TrainableModel,
    forms: list[LabelledPage],
    schedule: Schedule,
    views: Sequence[View],
    validate: Validate | None = None,
) -> None:
    """One network learns every view of a page, a step of each in turn."""
    rng, queue = Random(schedule.seed), list[LabelledPage]()

    def varied() -> LabelledPage:
        if not queue:
            queue.extend(rng.sample(forms, len(forms)))
        return augment(queue.pop(), rng)

    def draw(step: int) -> list[Example[np.ndarray]]:
        return [views[step % len(views)](varied(), model) for _ in range(PAGES_A_STEP)]

    Trainer(model, schedule).run(draw, validate)


def starting_model(base: ModelFolder, layer: str, *, pretrained: bool) -> TrainableModel:
    """With another layer than the base's, only the convolutions start from nothing."""
    architecture = Architecture.model_validate(
        base.config.architecture.model_dump() | {"layer": layer, "dropout": DROPOUT}
    )
    model = TrainableModel.new(ModelConfig(architecture=architecture, fields=base.config.fields), base.vocabulary())
    if pretrained:
        weights = TrainableModel.load(base).network.state_dict()
        if layer != base.config.architecture.layer:
            weights = {name: weight for name, weight in weights.items() if ".convolution." not in name}
        model.network.load_state_dict(weights, strict=False)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--layer", choices=get_args(Layer), default=Architecture().layer)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--from", dest="base", type=Path, help="the model to start from (default: the shipped one)")
    parser.add_argument("--from-scratch", action="store_true", help="take only that model's word vectors and lists")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("layoutgraph").setLevel(logging.INFO)

    forms, held_out = hold_out(read_forms(arguments.data / "train"), HELD_OUT_EVERY)
    test_forms = read_forms(arguments.data / "test")
    torch.manual_seed(arguments.seed)
    model = starting_model(ModelFolder(arguments.base), arguments.layer, pretrained=not arguments.from_scratch)
    schedule = Schedule(arguments.steps, RATE, WEIGHT_DECAY, -(-arguments.steps // CHECKS), arguments.seed)
    views = entity_example, word_example, entity_example
    train(model, forms, schedule, views, lambda current: fmean(measure(held_out, current, held_out).values()))
    figures = {name: round(figure, 4) for name, figure in measure(test_forms, model, held_out).items()}
    parameters = sum(weight.numel() for weight in model.network.parameters())
    print(json.dumps(figures | {"parameters": parameters, "cpu_seconds": round(time.process_time())}))


if __name__ == "__main__":
    main()
