"""Where the pages of each training step come from. A step's pages depend only on its number, so a run can resume."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from random import Random

import numpy as np

from layoutgraph.network.runtime import Model
from layoutgraph.training.augment import augment, is_name
from layoutgraph.training.examples import Example, make_example
from layoutgraph.training.labels import LabelledPage
from layoutgraph.training.loop import Draw
from layoutgraph.training.synthetic import generate

PageSource = Callable[[int, Random], Example[np.ndarray]]  # one page for a step

_POOL = 1000  # synthetic documents that are in use at any time
_FIRST_SEED = 1_000_000  # lower ones are left for validation and for `synthesize`


def synthetic_pages(model: Model, seed: int, new_each_step: float) -> PageSource:
    """Making a page costs half as much as learning from it, so each is drawn a few times before it is dropped."""

    @lru_cache(maxsize=2 * _POOL)
    def document(number: int) -> list[Example[np.ndarray]]:
        pages = generate(_FIRST_SEED * (1 + seed) + number).pages
        return [make_example(page, model, opens=index == 0) for index, page in enumerate(pages) if page.page.words]

    def draw(step: int, rng: Random) -> Example[np.ndarray]:
        newest = 50 + int(step * new_each_step)
        return rng.choice(document(rng.randint(max(0, newest - _POOL), newest)))

    return draw


@cache
def spare_names() -> list[str]:
    """Words to put in the place of a real page's names."""
    samples = (page for seed in range(60) for page in generate(seed, noise=False).pages)
    pairs = (pair for page in samples for pair in zip(page.page.words, page.labels, strict=True))
    return sorted({word.text for word, label in pairs if is_name(word, label) and word.text.isascii()})


def real_pages(model: Model, documents: Sequence[Sequence[LabelledPage]]) -> PageSource:
    """Each document is drawn equally often, whatever its length, and varied each time."""
    names = spare_names()
    numbered = ([(index, page) for index, page in enumerate(pages) if page.page.words] for pages in documents)
    usable = list(filter(None, numbered))

    def draw(step: int, rng: Random) -> Example[np.ndarray]:
        index, page = rng.choice(rng.choice(usable))
        return make_example(augment(page, rng, names), model, opens=index == 0)

    return draw


def mix(sources: Sequence[tuple[PageSource, int]], seed: int) -> Draw:
    """Each source with the number of pages that it gives to a step."""

    def draw(step: int) -> list[Example[np.ndarray]]:
        rng = Random(f"{seed} {step}")
        return [source(step, rng) for source, count in sources for _ in range(count)]

    return draw
