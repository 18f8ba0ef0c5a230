"""The values that a field may have, over all pages, each with the odds that the network gives it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from layoutgraph.document import Parsed, Value
from layoutgraph.invoice.locale import DocumentLocale
from layoutgraph.invoice.mentions import Mention
from layoutgraph.invoice.sheet import Excerpt
from layoutgraph.invoice.values import parse_value
from layoutgraph.schema import ValueType
from layoutgraph.text.ids import iban_is_valid, tax_id_is_valid
from layoutgraph.text.tokens import fold

LEAST_PROBABILITY = 0.3  # under this, no value is the better answer
_SUREST = 0.998  # so that a sum can still outweigh the network
_SUREST_TEXT = 0.99999
_CHECKSUM_ODDS = 5
_MOST_CANDIDATES = 12
# A document may state several of these, all right, so that one is no evidence against another.
_SEVERAL = ("iban", "seller_tax_id", "buyer_tax_id", "seller_address")


@dataclass(frozen=True)
class Candidate:
    parsed: Parsed
    odds: float
    excerpt: Excerpt | None  # None: derived from other values
    mentions: int = 1

    @property
    def amount(self) -> Decimal:
        assert isinstance(self.parsed, Decimal)
        return self.parsed

    def value(self, kind: ValueType, probability: float) -> Value:
        if self.excerpt is None:
            return Value(value=self.parsed, type=kind, confidence=round(probability, 3), derived=True)
        return self.excerpt.value(self.parsed, kind, probability)


def odds_of(probability: float, surest: float = _SUREST) -> float:
    probability = min(max(probability, 1 - surest), surest)
    return probability / (1 - probability)


def calibrated(probability: float, calibration: tuple[float, float]) -> float:
    slope, offset = calibration
    return 1 / (1 + math.exp(-slope * math.log(odds_of(probability)) - offset))


def checksum_holds(name: str, value: str, locale: DocumentLocale) -> bool | None:
    """None where the field has no checksum that is known."""
    if name == "iban":
        return iban_is_valid(value)
    if name.endswith("_tax_id"):
        return tax_id_is_valid(value, locale.country if name == "seller_tax_id" else None)
    return None


def find_candidates(mentions: Iterable[Mention], name: str, kind: ValueType, locale: DocumentLocale) -> list[Candidate]:
    """The likeliest first. Mentions of one value support each other, though less than if they were independent."""
    surest = _SUREST_TEXT if kind == "text" else _SUREST
    alike: dict[Parsed, list[Candidate]] = {}
    for mention in sorted(mentions, key=lambda mention: -mention.score):
        if (parsed := parse_value(mention.excerpt, name, kind, locale)) is not None:
            same = fold(parsed) if isinstance(parsed, str) else parsed
            alike.setdefault(same, []).append(Candidate(parsed, odds_of(mention.score, surest), mention.excerpt))
    candidates = []
    for best, *others in alike.values():
        odds = (best.odds + sum(other.odds for other in others[:3])) * (1 + sum(min(1, o.odds) for o in others[:3]) / 2)
        if checksum_holds(name, str(best.parsed), locale):
            odds *= _CHECKSUM_ODDS
        candidates.append(Candidate(best.parsed, odds, best.excerpt, 1 + len(others)))
    return sorted(candidates, key=lambda candidate: -candidate.odds)[:_MOST_CANDIDATES]


def choose(candidates: list[Candidate], name: str, kind: ValueType) -> Value | None:
    """The best candidate, with its share of the odds among its rivals and no value at all."""
    if not candidates or candidates[0].odds < odds_of(LEAST_PROBABILITY):
        return None
    rivals = candidates[:1] if name in _SEVERAL else candidates
    return candidates[0].value(kind, candidates[0].odds / (1 + sum(rival.odds for rival in rivals)))
