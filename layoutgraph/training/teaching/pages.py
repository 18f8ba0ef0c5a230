"""The pages of a fine-tuning step: the user's, completed by the base model, and synthetic ones against forgetting."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from layoutgraph.graph.spectrum import spectrum
from layoutgraph.network.config import Scores
from layoutgraph.network.runtime import Model
from layoutgraph.schema import FIELDS, KINDS
from layoutgraph.training.augment import augment
from layoutgraph.training.examples import UNKNOWN, Example, make_example
from layoutgraph.training.labels import LabelledPage
from layoutgraph.training.mixture import PageSource, spare_names, synthetic_pages
from layoutgraph.training.teaching.lessons import Lesson
from layoutgraph.words import PageWords

_PLAUSIBLE = 0.25  # of the likeliest class's probability
_SILENT_PAGE = 0.1  # the weight of a page without values, where one with all of them has 1
_ENOUGH_WORDS, _CONTEXT_WORDS, _WHOLE_PAGES = 160, 20, 0.2


def _completed(example: Example[np.ndarray], base: Model, taught: Collection[str]) -> Example[np.ndarray]:
    """What the base model says stands wherever the labels leave something open, but for the `taught` fields."""

    def narrowed(allowed: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        likely = allowed * probabilities
        return allowed * (likely >= _PLAUSIBLE * likely.max(-1, keepdims=True))

    def filled(known: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return np.where(known == UNKNOWN, probabilities, known)

    (graph, targets), architecture = example, base.config.architecture
    if architecture.layer == "spectral":  # the model in training may have another Laplacian, or none
        bands, eigenvalues, fourier = spectrum(graph.edge_index, len(graph.neighbours), architecture.laplacian)
        graph = graph._replace(bands=bands, eigenvalues=eigenvalues, fourier=fourier)
    said = base.score(graph)
    fields = targets.fields.astype(np.float32)
    kept = [channel for channel, name in enumerate(base.config.fields) if name not in taught]
    fields[:, kept] = filled(fields[:, kept], said.fields[:, kept])
    completed = Scores(
        roles=narrowed(targets.roles, said.roles),
        fields=fields,
        columns=narrowed(targets.columns, said.columns),
        joins=filled(targets.joins, said.joins),
        links=filled(targets.links, said.links),
        kinds=narrowed(targets.kinds, said.kinds),
        opens=targets.opens,
    )
    return Example(example.graph, completed)


def _shortened(labelled: LabelledPage, rng: Random) -> LabelledPage:
    """Cut a band out of the longest stretch without values. Most of a dense page is a table that teaches little."""
    words, labels = labelled.page.words, labelled.labels
    order = sorted(range(len(words)), key=lambda index: words[index].box[1])
    stating = [rank for rank, index in enumerate(order) if labels[index].fields]
    start, end = max(pairwise([0, *stating, len(words) - 1]), key=lambda ends: ends[1] - ends[0])
    size = min(len(words) - _ENOUGH_WORDS, end - start - 2 * _CONTEXT_WORDS)
    if size <= 0:
        return labelled
    first = rng.randint(start + _CONTEXT_WORDS, end - _CONTEXT_WORDS - size)
    top, bottom = (words[order[rank]].box[1] for rank in (first, first + size))
    kept = []
    for word, label in zip(words, labels, strict=True):
        left, upper, right, lower = word.box
        if (upper + lower) / 2 >= bottom:
            kept.append((replace(word, box=(left, upper - bottom + top, right, lower - bottom + top)), label))
        elif (upper + lower) / 2 < top:
            kept.append((word, label))
    page = PageWords(labelled.page.width, labelled.page.height, [word for word, _ in kept])
    return replace(labelled, page=page, labels=[label for _, label in kept])


def _page_weights(pages: Sequence[LabelledPage]) -> list[float]:
    """Each field's weight is shared among the pages that state it."""
    stated = [{name for label in page.labels for name in label.fields} for page in pages]
    counts = Counter(name for names in stated for name in names)
    silent = _SILENT_PAGE * min(1, 3 / len(pages))
    return [silent + sum(1 / counts[name] / len(counts) for name in names) for names in stated]


def _is_bill(lesson: Lesson) -> bool:
    """Whether it states any of the usual fields, which are sought only on bills."""
    return any(label.fields & FIELDS.keys() for page in lesson.pages for label in page.labels)


def own_pages(model: Model, base: Model | None, lessons: Sequence[Lesson]) -> PageSource:
    """Each document is drawn equally often, and within it mostly the pages that state its values."""
    names = spare_names()
    weighed = [(lesson, _page_weights(lesson.pages), _is_bill(lesson)) for lesson in lessons]
    taught = {name for lesson in lessons for name in lesson.document.truth["fields"]} - {"currency"}

    def draw(step: int, rng: Random) -> Example[np.ndarray]:
        lesson, weights, is_bill = rng.choice(weighed)
        index = rng.choices(range(len(weights)), weights)[0]
        page = lesson.pages[index] if rng.random() < _WHOLE_PAGES else _shortened(lesson.pages[index], rng)
        example = make_example(augment(page, rng, names), model, opens=index == 0)
        if is_bill and page.kind is None:
            example.targets.kinds[0, KINDS.index("other")] = 0
        return _completed(example, base, taught) if base else example

    return draw


def replayed_pages(model: Model, base: Model | None, seed: int, new_each_step: float) -> PageSource:
    """Synthetic pages. They may or may not show a user's own fields, and those that the base model has stay its."""
    source = synthetic_pages(model, seed, new_each_step)
    own = [channel for channel, name in enumerate(model.config.fields) if name not in FIELDS]
    inherited = base if base and base.config.fields.keys() - FIELDS.keys() else None

    def draw(step: int, rng: Random) -> Example[np.ndarray]:
        example = source(step, rng)
        example.targets.fields[:, own] = UNKNOWN
        return _completed(example, inherited, ()) if inherited else example

    return draw
