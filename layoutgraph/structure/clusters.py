"""Group phrases by their links, so that one false link can't merge two groups."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from layoutgraph.structure.links import Links
from layoutgraph.structure.phrases import Phrase


def _components(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each of `count` things, the lowest one that it is connected to."""
    lowest = np.arange(count)
    while (lowest[first] != lowest[second]).any():
        ends = lowest[first], lowest[second]
        np.minimum.at(lowest, np.maximum(*ends), np.minimum(*ends))
        while (lowest != lowest[lowest]).any():
            lowest = lowest[lowest]
    return lowest


def _merge_by_votes(first: list[int], second: list[int], scores: list[float]) -> Iterable[list[int]]:
    """From the surest link down, merge two groups if all the links between them say yes on average."""
    votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for a, b, score in zip(first, second, scores, strict=True):
        votes[a][b] += score - 0.5
        votes[b][a] += score - 0.5
    groups, group_of = {index: [index] for index in votes}, {index: index for index in votes}
    for score, a, b in sorted(zip(scores, first, second, strict=True), reverse=True):
        if score <= 0.5:
            break
        kept, merged = group_of[a], group_of[b]
        if kept == merged or votes[kept][merged] <= 0:
            continue
        if len(groups[kept]) < len(groups[merged]):
            kept, merged = merged, kept
        for other, vote in votes.pop(merged).items():
            del votes[other][merged]
            if other != kept:
                votes[kept][other] += vote
                votes[other][kept] += vote
        group_of.update(dict.fromkeys(groups[merged], kept))
        groups[kept] += groups.pop(merged)
    return groups.values()


def cluster(members: list[Phrase], links: Links) -> list[list[Phrase]]:
    """The groups, and each group, keep the order of `members`."""
    is_member = np.zeros(len(links.phrases), bool)
    is_member[[phrase.index for phrase in members]] = True
    among = is_member[links.first] & is_member[links.second]
    first, second, scores = links.first[among], links.second[among], links.scores[among]
    group = _components(len(is_member), first[scores > 0.5], second[scores > 0.5])
    # Only where a link within a connected group says no is there anything to vote on.
    within = group[first] == group[second]
    disputed = within & np.isin(group[first], group[first[within & (scores <= 0.5)]])
    for indices in _merge_by_votes(first[disputed].tolist(), second[disputed].tolist(), scores[disputed].tolist()):
        group[indices] = min(indices)
    groups, numbers = defaultdict(list), group.tolist()
    for phrase in members:
        groups[numbers[phrase.index]].append(phrase)
    return list(groups.values())
