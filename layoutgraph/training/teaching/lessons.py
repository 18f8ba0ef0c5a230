"""A user's values as labels on words. A value often stands in several places, and not all of them state the field."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from layoutgraph.graph.lines import arrange
from layoutgraph.reading import ReadPage
from layoutgraph.schema import FIELDS, ValueType
from layoutgraph.text.dates import date_readings, is_month_name
from layoutgraph.text.tokens import fold, tokenize
from layoutgraph.training.align import align
from layoutgraph.training.align.sheet import Position
from layoutgraph.training.align.truth import may_be_absent
from layoutgraph.training.corpus import LabelledDocument
from layoutgraph.training.dataset.entry import Place
from layoutgraph.training.labels import LabelledPage
from layoutgraph.words import PageWords

_NEARLY_AS_GOOD = 0.85
_FARTHEST_KEY = 12  # tokens


class Setting(NamedTuple):
    """Where a word stands, in terms that carry over to other documents."""

    phrase: str  # the words that lead up to it
    side: Literal["left", "above"]
    steps: int  # tokens from those words, or from the start of its own phrase
    form: str  # "date", "figure" or "word"


@dataclass
class Lesson:
    document: LabelledDocument
    pages: list[LabelledPage]
    missing: list[str]  # the fields whose value wasn't found
    mentions: dict[str, list[list[Position]]]

    def spelling(self, name: str) -> set[Position]:
        """The words that spell the field's value, whether or not they state the field."""
        return {position for mention in self.mentions.get(name, []) for position in mention}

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
        lessons.append(Lesson(document, aligned.pages, aligned.missing, aligned.mentions))
    # The aligner knows the keys of the usual fields. Those of a user's own must be learnt from the documents.
    own = [name for name, kind in types.items() if name not in FIELDS and kind != "id"]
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
        lesson.state_only(name, inside & lesson.spelling(name) or inside)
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
    spelled = [lesson.spelling(name) for lesson in lessons]
    shares = defaultdict(list)
    for own, places in zip(spelled, settings, strict=True):
        hits = defaultdict(list)
        for position, around in places.items() if own else ():
            for setting in around:
                hits[setting].append(position in own)
        for setting, found in hits.items():
            shares[setting].append(sum(found) / len(found))
    trust = {setting: sum(found) / (len(found) + 0.5) for setting, found in shares.items()}
    for lesson, own, places in zip(lessons, spelled, settings, strict=True):
        if own and not may_be_absent(lesson.document.truth["fields"][name]):
            runs = lesson.mentions[name]
            scores = [max((trust[setting] for setting in places[run[0]]), default=0) for run in runs]
            best = (run for run, score in zip(runs, scores, strict=True) if score >= _NEARLY_AS_GOOD * max(scores))
            lesson.state_only(name, {position for run in best for position in run})


def _settings_of(lesson: Lesson) -> dict[Position, list[Setting]]:
    found = (_settings(page.page) for page in lesson.pages)
    return {(number, index): around for number, page in enumerate(found) for index, around in page.items()}


def _settings(page: PageWords) -> dict[int, list[Setting]]:
    """For each word, the nearest phrase to its left and the nearest above it."""
    layout = arrange(tokenize(page))
    texts, boxes = [fold(token.text) for token in layout.tokens], layout.boxes
    wordy = np.array([text.isalpha() and len(text) > 2 and not is_month_name(text) for text in texts])
    starts, ends = layout.node_ends[layout.node].T.tolist()

    def phrase(first: int, last: int) -> str:
        return "".join(compress(texts[first : last + 1], wordy[first : last + 1]))

    settings: dict[int, list[Setting]] = defaultdict(list)
    for index, token in enumerate(layout.tokens):
        around, here = settings[token.word], index
        form = "date" if date_readings(token.text) else "figure" if any(map(str.isdigit, token.text)) else "word"
        for steps in range(_FARTHEST_KEY):
            if (here := layout.beside[here, 0]) != index and wordy[here]:
                around.append(Setting(phrase(starts[here], here), "left", steps, form))
                break
        left, top, right, _ = boxes[index]
        over = (boxes[:, 1] + boxes[:, 3] < 2 * top) & (boxes[:, 0] < right) & (boxes[:, 2] > left)
        if len(above := np.flatnonzero(wordy & over)):
            nearest = above[boxes[above, 3].argmax()]
            around.append(Setting(phrase(starts[nearest], ends[nearest]), "above", index - starts[index], form))
    return settings
