from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.training.synthetic.marks import plain
from layoutgraph.training.synthetic.typeset import Block, Pen, across

PEN = Pen("sans", 10)


@given(st.lists(st.text("aWiż1.", min_size=1, max_size=8), min_size=1), st.floats(80, 400), st.floats(0, 1))
def test_wrapping_keeps_every_word_within_the_limit(words, limit, align):
    placed = PEN.set(plain(" ".join(words)), limit, align).placed()
    assert [word.text for word in placed] == words
    assert all(word.left >= 0 and word.left + word.width <= limit + 0.02 for word in placed)


def test_chinese_breaks_anywhere():
    assert [word.text for word in PEN.set(plain("增值税专用发票"), 40).placed()] == ["增值税专", "用发票"]


@given(st.lists(st.tuples(st.floats(1, 300), st.floats(0, 500)), min_size=1, max_size=5))
def test_blocks_side_by_side_never_collide(wishes):
    whole = across([Block(width, 10) for width, _ in wishes], [left for _, left in wishes], 500, 4)
    assert whole.width <= 500.001
    for (left, top, block), (next_left, next_top, _) in pairwise(whole.parts):
        assert left + block.width <= next_left or top + block.height <= next_top
