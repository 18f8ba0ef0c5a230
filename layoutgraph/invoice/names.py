"""Choose among the names that the network points at, by how the rest of the document bears them out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from layoutgraph.invoice.candidates import Candidate
from layoutgraph.invoice.sheet import Excerpt
from layoutgraph.text.ids import domains_in
from layoutgraph.text.legal_forms import LEGAL_FORMS
from layoutgraph.text.tokens import fold

_EAST_ASIAN_FORM = re.compile("会社|公司")
# The network is far surer of names than it has reason to be, so the odds of rivals are drawn together.
_TEMPER = 0.5
_LEGAL_FORM_ODDS, _DOMAIN_ODDS, _ADDRESS_ODDS, _OTHER_PARTY_ODDS = 2.0, 2.5, 2.5, 0.2


def _alike(first: Candidate, second: Candidate) -> bool:
    """A brand and its legal name, or one name read twice."""
    a, b = fold(str(first.parsed)), fold(str(second.parsed))
    return a == b or (min(len(a), len(b)) > 2 and fuzz.partial_ratio(a, b) >= 85)


def _heads(name: Excerpt, address: Excerpt) -> bool:
    """Whether the address begins beside the name, or within a few lines under it."""
    if name.sheet is not address.sheet:
        return False
    boxes = name.sheet.scored.layout.boxes
    own, first = boxes[list(name.tokens)], boxes[address.tokens[0]]
    height, left, right = first[3] - first[1], own[:, 0].min(), own[:, 2].max()
    near = first[0] < right + 2 * height and boxes[list(address.tokens), 2].max() > left
    return bool(near and -1.5 * height < first[1] - own[:, 3].max() < 3 * height)


def weigh_names(
    names: list[Candidate], addresses: Sequence[Candidate], other_party: Sequence[Candidate], text: str
) -> list[Candidate]:
    """The best name with the odds of all its variants, then its true rivals. `text` is searched for web addresses."""
    domains = [fold(part) for domain in domains_in(text) for part in domain.split(".") if part != "www"]
    weighed = []
    for name in names:
        words, odds = [fold(word) for word in str(name.parsed).split()], name.odds ** (_TEMPER if name.odds > 1 else 1)
        if not LEGAL_FORMS.isdisjoint(words[1:]) or _EAST_ASIAN_FORM.search(str(name.parsed)):
            odds *= _LEGAL_FORM_ODDS
        if any(len(domain) > 2 and "".join(words).startswith(domain[:6]) for domain in domains):
            odds *= _DOMAIN_ODDS
        if any(
            one.odds > 1 and name.excerpt and one.excerpt and _heads(name.excerpt, one.excerpt) for one in addresses
        ):
            odds *= _ADDRESS_ODDS
        if any(
            other.odds > name.odds and fuzz.ratio(fold(str(other.parsed)), "".join(words)) > 85 for other in other_party
        ):
            odds *= _OTHER_PARTY_ODDS
        # The evidence ranks the names. It doesn't make a name of what the network takes for none.
        weighed.append(replace(name, odds=odds if name.odds > 0.15 else min(odds, name.odds)))
    distinct: list[Candidate] = []
    for name in sorted(weighed, key=lambda name: -name.odds):
        same = next((place for place, known in enumerate(distinct) if _alike(known, name)), None)
        if same is None:
            distinct.append(name)
        else:
            distinct[same] = replace(distinct[same], odds=distinct[same].odds + name.odds)
    return sorted(distinct, key=lambda name: -name.odds)
