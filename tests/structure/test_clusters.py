import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.structure.clusters import cluster
from layoutgraph.structure.links import Links
from layoutgraph.structure.phrases import Phrase


def groups_of(count, scored):
    phrases = [
        Phrase(index, range(index, index + 1), "", (0, 0, 1, 1), "value", 1, None, None) for index in range(count)
    ]
    first, second, scores = np.array(scored).reshape(-1, 3).T
    found = cluster(phrases, Links(phrases, first.astype(int), second.astype(int), scores))
    return sorted([phrase.index for phrase in group] for group in found)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=20))
def test_true_links_give_the_true_groups(rows):
    scored = [(a, b, 0.9 if rows[a] == rows[b] else 0.1) for a in range(len(rows)) for b in range(a)]
    assert groups_of(len(rows), scored) == sorted([i for i, own in enumerate(rows) if own == row] for row in set(rows))


@given(st.permutations(range(12)))
def test_a_chain_is_one_group_in_any_order(order):
    assert groups_of(12, [(order[i], order[i + 1], 0.8) for i in range(11)]) == [list(range(12))]


def test_a_false_link_is_outvoted():
    assert groups_of(4, [(0, 1, 0.99), (2, 3, 0.99), (1, 2, 0.8), (0, 2, 0.1), (1, 3, 0.1)]) == [[0, 1], [2, 3]]
