import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layoutgraph.reading.page import Found, outside_leaders
from layoutgraph.reading.straighten import straighten

ROW = [[60, 110, 160, 210], [360], [470, 520]]  # the words' x, line by line


def table(move):
    """Twelve rows of words named by their row, with each place (a complex number) put where `move` says."""

    def word(x, row):
        left, right = (move(complex(x + side, 100 + 30 * row)) for side in (-20, 20))
        middle = (left + right) / 2
        return Found(str(row), middle.real, middle.imag, abs(right - left), 12, cmath.phase(right - left))

    return [[word(x, row) for x in line] for row in range(12) for line in ROW]


@settings(max_examples=25)
@given(st.floats(-math.pi, math.pi), st.floats(-2e-4, 2e-4), st.floats(-2e-4, 2e-4), st.floats(-8, 8))
def test_rows_end_level_and_in_order_however_the_page_lay(angle, lean, tip, curl):
    def move(place):
        place += curl * math.sin(place.real / 150) * 1j - (300 + 300j)
        return place / (1 + lean * place.real + tip * place.imag) * cmath.rect(1, angle) + (400 + 400j)

    _, page, _ = straighten([], table(move), 800, 800)
    boxes = np.array([word.box for word in page.words]).reshape(12, 7, 4)
    middles = (boxes[..., 1] + boxes[..., 3]) / 2
    assert np.ptp(middles, axis=1).max() < 3
    assert np.ptp(boxes[..., 0], axis=0).max() < 5
    assert (np.diff(middles, axis=0) > 20).all()
    assert (np.diff(boxes[..., 0], axis=1) > 0).all()


def test_a_flat_page_is_left_as_it_is():
    _, page, found = straighten([], table(lambda place: place), 600, 600)
    assert np.array([word.box for word in page.words]) == pytest.approx(np.array([word.box for word in found]), abs=0.1)


places, sizes = st.floats(0, 500), st.floats(1, 80)


@given(
    st.lists(st.builds(Found, st.just("word"), places, places, sizes, sizes, st.floats(-4, 4)), max_size=12),
    st.booleans(),
)
def test_any_words_are_all_kept_inside_the_page(words, typed):
    rotation, page, found = straighten(words if typed else [], [] if typed else [[word] for word in words], 500, 500)
    assert rotation in (0, 90, 180, 270)
    assert sorted(found) == sorted(words)
    for left, top, right, bottom in (word.box for word in page.words):
        assert 0 <= left <= right <= page.width
        assert 0 <= top <= bottom <= page.height


@pytest.mark.parametrize(
    ("text", "parts"),
    [("Total......9.50", ["Total", "9.50"]), ("________", []), ("etc...", ["etc..."]), ("******1234", ["******1234"])],
)
def test_leaders_are_dropped(text, parts):
    assert [text[start:end] for start, end in outside_leaders(text)] == parts
