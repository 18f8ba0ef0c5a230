"""A user's values as labels on words. A value often stands in several places, and not all of them state the field."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby
from typing import Literal, NamedTuple

import numpy as np

from layoutgraph.graph.lines import arrange
from layoutgraph.reading import ReadPage
from layoutgraph.schema import FIELDS, ValueType
from layoutgraph.text.dates import date_readings, is_month_name
from layoutgraph.text.tokens import fold, tokenize
from layoutgraph.training.align import align
from layoutgraph.training.align.truth import answers, may_be_absent
from layoutgraph.training.corpus import LabelledDocument
from layoutgraph.training.dataset.entry import Place
from layoutgraph.training.labels import LabelledPage
from layoutgraph.words import PageWords

_NEARLY_AS_GOOD = 0.85

Position = tuple[int, int]  # of a page in its document, and of a word on that page


class Setting(NamedTuple):
    """Where a figure stands, in terms that carry over to other documents."""

    phrase: str  # the words that lead up to it
    side: Literal["left", "above"]
    steps: int  # tokens from those words, or from the start of its own phrase
    is_date: bool


@dataclass
class Lesson:
    document: LabelledDocument
    pages: list[LabelledPage]
    missing: list[str]  # the fields whose value wasn't found

    def mentions(self, name: str) -> set[Position]:
        """The words that spell the field's value, whether or not they state the field."""
        if name in self.missing or not answers(self.document.truth["fields"].get(name)):
            return set()
        labels = (((n, i), label) for n, page in enumerate(self.pages) for i, label in enumerate(page.labels))
        return {position for position, label in labels if name in label.fields or name in label.unsure}

    def state_only(self, name: str, chosen: set[Position]) -> None:
        """Let these words state the field, and leave its other mentions open."""
        for number, page in enumerate(self.pages):
            labels = list(page.labels)
            for index, label in enumerate(labels):
                if (number, index) in chosen:
                    labels[index] = replace(label, fields=label.fields | {name}, unsure=label.unsure - {name})
                elif name in label.fields:
                    labels[index] = replace(label, fields=label.fields - {name}, unsure=label.unsure | {name})
            self.pages[number] = replace(page, labels=labels)


def make_lessons(documents: Sequence[LabelledDocument], types: Mapping[str, ValueType]) -> list[Lesson]:
    lessons = []
    for document in documents:
        aligned = align([page.upright for page in document.pages], dict(document.truth), types)
        lessons.append(Lesson(document, aligned.pages, aligned.missing))
    # The aligner knows the keys of the usual fields. Those of a user's own must be learnt from the documents.
    own = [name for name, kind in types.items() if name not in FIELDS and kind in ("amount", "date")]
    settings = [_settings_of(lesson) for lesson in lessons] if own else []
    for name in own:
        _prefer_usual_settings(lessons, settings, name)
    for lesson in lessons:
        for name, place in lesson.document.truth.get("places", {}).items():
            if place and name != "currency":
                _prefer_place(lesson, name, place)
    return lessons


def _prefer_place(lesson: Lesson, name: str, place: Place) -> None:
    """The words that were clicked state the field: those that spell its value, or else all of them."""
    inside = {
        (number, index)
        for number, page in enumerate(lesson.document.pages)
        if page.number == place.page
        for index in _tokens_at(page, place)
    }
    if inside:
        lesson.state_only(name, inside & lesson.mentions(name) or inside)
        lesson.missing = [other for other in lesson.missing if other != name]


def _tokens_at(page: ReadPage, place: Place) -> list[int]:
    def overlaps(word: int) -> bool:
        shown, box = page.shown[word], place.box
        shared = (min(shown[axis + 2], box[axis + 2]) - max(shown[axis], box[axis]) for axis in (0, 1))
        least = (min(shown[axis + 2] - shown[axis], box[axis + 2] - box[axis]) / 2 for axis in (0, 1))
        return all(length >= half for length, half in zip(shared, least, strict=True))

    return [index for index, token in enumerate(tokenize(page.upright)) if overlaps(token.word)]


def _prefer_usual_settings(
    lessons: Sequence[Lesson], settings: Sequence[dict[Position, list[Setting]]], name: str
) -> None:
    """Trust the mentions that stand where, over all documents, the value nearly always stands.

    A date under "Flight" is the flight's start every time. One in a table's column is only now and then.
    """
    mentions = [lesson.mentions(name) for lesson in lessons]
    shares = defaultdict(list)
    for own, figures in zip(mentions, settings, strict=True):
        hits = defaultdict(list)
        for position, around in figures.items() if own else ():
            for setting in around:
                hits[setting].append(position in own)
        for setting, found in hits.items():
            shares[setting].append(sum(found) / len(found))
    trust = {setting: sum(found) / (len(found) + 0.5) for setting, found in shares.items()}
    for lesson, own, figures in zip(lessons, mentions, settings, strict=True):
        if own and not may_be_absent(lesson.document.truth["fields"][name]):
            runs = _runs(lesson, own)
            scores = [max((trust[s] for position in run for s in figures.get(position, ())), default=0) for run in runs]
            best = (run for run, score in zip(runs, scores, strict=True) if score >= _NEARLY_AS_GOOD * max(scores))
            lesson.state_only(name, {position for run in best for position in run})


def _runs(lesson: Lesson, positions: set[Position]) -> list[list[Position]]:
    """The words of "5 March 2024" are one mention. Two equal words in a row are two."""
    runs: list[list[Position]] = []
    for number, group in groupby(sorted(positions), lambda position: position[0]):
        words, last = lesson.pages[number].page.words, None
        for _, index in group:
            if last != index - 1 or words[index].text == words[index - 1].text:
                runs.append([])
            runs[-1].append((number, last := index))
    return runs


def _settings_of(lesson: Lesson) -> dict[Position, list[Setting]]:
    found = (_settings(page.page) for page in lesson.pages)
    return {(number, index): around for number, page in enumerate(found) for index, around in page.items()}


def _settings(page: PageWords) -> dict[int, list[Setting]]:
    """For each word with a digit, the nearest phrase to its left and the nearest above it."""
    if not page.words:
        return {}
    layout = arrange(tokenize(page))
    texts, boxes = [fold(token.text) for token in layout.tokens], layout.boxes
    wordy = np.array([text.isalpha() and len(text) > 2 and not is_month_name(text) for text in texts])
    phrases = ["".join(compress(texts[a : b + 1], wordy[a : b + 1])) for a, b in layout.node_ends.tolist()]
    settings: dict[int, list[Setting]] = defaultdict(list)
    for index in (index for index, text in enumerate(texts) if any(map(str.isdigit, text))):
        token, here, steps = layout.tokens[index], index, 0
        around, is_date = settings[token.word], bool(date_readings(token.text))
        while not wordy[here] and (before := layout.beside[here, 0]) != here:
            here, steps = before, steps + 1
        if wordy[here]:
            around.append(Setting(phrases[layout.node[here]], "left", steps, is_date))
        left, top, right, _ = boxes[index]
        over = (boxes[:, 1] + boxes[:, 3] < 2 * top) & (boxes[:, 0] < right) & (boxes[:, 2] > left)
        if len(above := np.flatnonzero(wordy & over)):
            phrase = phrases[layout.node[above[boxes[above, 3].argmax()]]]
            around.append(Setting(phrase, "above", index - int(layout.node_ends[layout.node[index], 0]), is_date))
    return settings
