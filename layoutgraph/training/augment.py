"""Vary a real page, so that a few hundred of them can't be learnt by heart."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from layoutgraph.schema import FIELDS
from layoutgraph.text.dates import is_month_name
from layoutgraph.text.tokens import fold
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.words import PageWords, Word

_NAMES = frozenset({"seller_name", "buyer_name", "seller_address", "buyer_address"})


def is_name(word: Word, label: Label) -> bool:
    """A word that could as well be another: not a figure, and too long for a legal form."""
    return (
        len(word.text) > 4
        and word.text.isalpha()
        and (bool(label.fields & _NAMES) or _is_taught_text(word, label) or label.columns == ("description",))
    )


def _is_taught_text(word: Word, label: Label) -> bool:
    return bool(label.fields - FIELDS.keys()) and not is_month_name(word.text)


def augment(labelled: LabelledPage, rng: Random, names: Sequence[str] = ()) -> LabelledPage:
    """Stretch the page, open or close gaps in it, unsettle its boxes, and swap some names for others of `names`."""
    words, labels = labelled.page.words, labelled.labels
    unit = sorted(word.box[3] - word.box[1] for word in words)[len(words) // 2]
    across, swell, unrest = rng.uniform(0.85, 1.2), rng.uniform(-0.08, 0.12), rng.choice((0, 0.02, 0.05))
    slope = rng.choice((0, 0, rng.gauss(0, 0.002)))
    gaps = _changed_gaps(words, unit, rng)
    swap_share, upper = rng.choice((0, 0.3, 0.7)) * bool(names), rng.random() < 0.06
    named = sorted({fold(word.text) for word, label in zip(words, labels, strict=True) if is_name(word, label)})
    swaps = {name: rng.choice(names) for name in named if rng.random() < swap_share}
    kept: list[tuple[Word, Label]] = []
    for word, label in zip(words, labels, strict=True):
        if kept and rng.random() < unrest / 4:
            continue
        text = swaps.get(fold(word.text), word.text)
        left, top, right, bottom = word.box
        height = bottom - top
        down = slope * left + sum(change for at, change in gaps if at < top)
        dx0, dy0, dx1, dy1 = (rng.uniform(-1.5, 1.5) * unrest * height for _ in range(4))
        box = (
            left * across + dx0,
            top + down - swell * height + dy0,
            right * across + dx1,
            bottom + down + swell * height + dy1,
        )
        kept.append((Word(text.upper() if upper or word.text.isupper() else text, box), label))
    page = PageWords(labelled.page.width * across, labelled.page.height, [word for word, _ in kept])
    return replace(labelled, page=page, labels=[label for _, label in kept])


def _changed_gaps(words: Sequence[Word], unit: float, rng: Random) -> list[tuple[float, float]]:
    """For each empty band across the page, where it is and how much higher it becomes."""
    gaps, reached = [], float("inf")
    for top, bottom in sorted(word.box[1::2] for word in words):
        if top - reached > 1.2 * unit:
            gaps.append(((top + reached) / 2, (top - reached - unit) * rng.uniform(-0.7, 1)))
        reached = bottom if reached == float("inf") else max(reached, bottom)
    return gaps
