import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.graph.build import WORD_FEATURES, build_graph
from layoutgraph.graph.context import NODE_FEATURES, arithmetic_features
from layoutgraph.graph.edges import EDGE_FEATURES
from layoutgraph.graph.lines import arrange
from layoutgraph.graph.spelling import spelling
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.text.tokens import tokenize
from layoutgraph.words import PageWords, Word
from tests.pages import VOCABULARY, invoice

sizes = st.integers(0, 60)
words = st.builds(
    lambda text, x, y, width, height: Word(text, (x, y, x + width, y + height)),
    st.sampled_from(["Total:", "12,50", "0", "|", "請求書", "9" * 60, "a@b.de"])
    | st.text(min_size=1).filter(str.strip),
    st.integers(-20, 500),
    st.integers(-20, 200),
    sizes,
    sizes,
)


def layout_of(words):
    return arrange(tokenize(PageWords(600, 800, words)))


def graph_of(words, neighbours=24):
    return build_graph(layout_of(words), VOCABULARY, neighbours)


@given(st.lists(words, min_size=1, max_size=30))
def test_any_boxes_give_a_sound_graph(words):
    layout, graph = layout_of(words), graph_of(words)
    assert sorted(map(repr, layout.tokens)) == sorted(map(repr, tokenize(PageWords(1, 1, words))))
    assert all(np.isfinite(array).all() for array in graph)
    assert [graph.word_features.shape[1], graph.node_features.shape[1], graph.edge_features.shape[2]] == [
        WORD_FEATURES,
        NODE_FEATURES,
        EDGE_FEATURES,
    ]
    for node, row in enumerate(graph.neighbours.tolist()):
        others = [other for other in row if other != node]
        assert len(set(others)) == len(others) == min(24, len(graph.neighbours) - 1)
    edges = set(map(tuple, graph.edge_index.T.tolist()))
    assert edges == {(target, source) for source, target in edges}


@given(st.randoms(use_true_random=False), st.sampled_from([0.5, 1, 4]), st.integers(0, 256))
def test_order_unit_and_margins_change_nothing(rng, scale, margin):
    original = invoice().words
    moved = [Word(word.text, tuple(scale * side + margin for side in word.box)) for word in original]
    rng.shuffle(moved)
    expected, graph = graph_of(original), graph_of(moved)
    np.testing.assert_array_equal(graph.grams, expected.grams)
    np.testing.assert_allclose(graph.word_features, expected.word_features, atol=1e-4)
    np.testing.assert_allclose(graph.node_features, expected.node_features, atol=1e-4)


def test_nodes_end_at_colons_and_wide_gaps():
    layout = layout_of(invoice().words)
    nodes = [" ".join(token.text for token in layout.tokens[first : last + 1]) for first, last in layout.node_ends]
    assert nodes[:4] == ["Rechnung", "Moorlicht Werkzeuge GmbH", "Nummer:", "K-0042"]


def test_a_figure_deep_in_a_long_table_sees_its_header():
    header = [Word("Amount", (x, 0, x + 40, 10)) for x in range(0, 400, 100)]
    cells = [Word("12.50", (x, y, x + 40, y + 10)) for y in range(14, 560, 14) for x in range(0, 400, 100)]
    assert 3 in graph_of(header + cells).neighbours[-1]


def test_a_page_of_thousands_of_words_keeps_its_lines():
    grid = [Word("word", (x, y, x + 20, y + 10)) for y in range(0, 1400, 14) for x in range(0, 690, 23)]
    assert np.bincount(layout_of(grid).node).tolist() == [30] * 100


def test_products_and_sums_are_marked():
    layout = layout_of(invoice().words)
    texts = [token.text for token in layout.tokens]
    features = arithmetic_features(layout, np.array([spelling(text).amount for text in texts]), unit=11)
    product, of_two, of_column = ({texts[i] for i in np.flatnonzero(features[:, n])} for n in (0, 6, 9))
    assert product == {"50,00"}
    assert "119,00" in of_two
    assert of_column == {"100,00", "119,00"}


def test_the_longest_listed_phrase_wins_with_or_without_spaces():
    stored = Vocabulary.from_bytes(VOCABULARY.to_bytes())
    weights = stored.concepts(["TOTAL", "Tax:", "AmountPayable", "nothing"], [0, 0, 1, 2])
    assert (weights[:, :2] == 1).tolist() == [[False, True], [False, True], [True, False], [False, False]]


def test_a_word_is_the_mean_of_its_pieces():
    _, start, rest = VOCABULARY.vectors.astype(float)
    np.testing.assert_allclose(VOCABULARY.vector("invoice"), (3 * start + 5 * rest) / 8 / 16)
