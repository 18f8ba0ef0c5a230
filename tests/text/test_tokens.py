import pytest
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.text.tokens import fold, join_tokens, tokenize
from layoutgraph.words import PageWords, Word


def tokens(text):
    return tokenize(PageWords(200, 20, [Word(text, (10, 0, 110, 10))]))


@pytest.mark.parametrize(
    "parts",
    [
        ["Datum:", "30.03.2019"],
        ["Nr.", "123"],
        ["Total", "$12.00"],
        ["Kiel", "|", "Tel"],
        ["发票号码：", "0042"],
        ["合計", "1,200円"],
        ["03/31/20", "-", "04/06/20"],
        ["12:30"],
        ["https://example.com"],
        ["office24@example.com"],
        ["2024年3月5日"],
        ["1,234.50"],
    ],
)
def test_glued_words_come_apart_and_others_stay_whole(parts):
    assert [token.text for token in tokens("".join(parts))] == parts


@given(st.text("aN.:,#1|号円é@/", min_size=1, max_size=16))
def test_tokens_tile_their_word(text):
    found = tokens(text)
    assert join_tokens(found) == text
    edges = [side for token in found for side in token.box[::2]]
    assert edges == sorted(edges)
    assert (edges[0], edges[-1]) == pytest.approx((10, 110))


def test_fold_drops_case_accents_and_punctuation():
    assert fold("Échéance: N°１") == "echeancen1"
