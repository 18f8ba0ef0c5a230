"""Subtotal, tax, total and amount due, chosen together: figures that add up are likelier than those that don't."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from layoutgraph.invoice.arithmetic import CENT, Cells, amount_of, explained, rounding_of
from layoutgraph.invoice.candidates import LEAST_PROBABILITY, Candidate, odds_of

SUMS = ("subtotal", "tax", "total", "amount_due")
_CONSIDERED = 4  # candidates a field
_ADDS_UP_ODDS, _AGREES_ODDS, _ABSURD_ODDS = 30, 4, 0.02
_NO_TOTAL_ODDS = 0.05  # nearly every invoice has one
_ONE_RATE_ODDS = 0.05  # against the figure of one tax rate, where there are several


def _printed(cells: Sequence[Cells], name: str) -> list[Decimal]:
    return [amount for line in cells if (amount := amount_of(line, name))]


def _with_sums(printed: list[Candidate], parts: list[Decimal], *more_sums: Decimal) -> list[Candidate]:
    """Where a figure is printed only by tax rate, the whole is the sum of the `parts`."""
    values = {candidate.amount for candidate in printed}
    strongest = max((candidate.odds for candidate in printed), default=0)
    sums = dict.fromkeys(more_sums, 0.1 * strongest)
    if len(parts) > 1:
        is_part = not printed or printed[0].amount in parts
        sums[sum(parts, Decimal(0))] = 2 + 0.2 * strongest if is_part else 0.5
        printed = [replace(one, odds=one.odds * _ONE_RATE_ODDS) if one.amount in parts else one for one in printed]
    return printed + [Candidate(whole, odds, None) for whole, odds in sums.items() if whole not in values]


def _options(candidates: dict[str, list[Candidate]], tax_lines: list[Cells]) -> list[list[Candidate | None]]:
    subtotals, taxes, totals, dues = (candidates.get(name, [])[:_CONSIDERED] for name in SUMS)
    likely = [candidate for candidate in taxes if candidate.odds > 0.1]
    # Two taxes may come to the same amount, as India's central and state taxes do.
    tax_sums = [sum(one.amount for one in likely[:count]) for count in range(2, len(likely) + 1)]
    tax_sums += [2 * one.amount for one in likely[:1] if one.mentions > 1]
    by_rate = [sum(_printed([line], "base") + _printed([line], "amount")) for line in tax_lines if "base" in line]
    options = [
        _with_sums(subtotals, list(set(_printed(tax_lines, "base")))),  # two taxes may share a base
        _with_sums(taxes, _printed(tax_lines, "amount"), *map(Decimal, tax_sums)),
        [total for total in _with_sums(totals, list(map(Decimal, filter(None, by_rate)))) if total.excerpt],
        dues,
    ]
    return [[None, *own] for own in options]


def _plausibility(amounts: list[Decimal | None], items: Decimal | None, extras: list[Decimal], paid: Decimal) -> float:
    subtotal, tax, total, due = amounts
    odds = 1.0
    if total is None:
        return _NO_TOTAL_ODDS
    if tax and (abs(tax) > abs(total) / 2 or (subtotal and tax * subtotal < 0)):
        odds *= _ABSURD_ODDS
    if subtotal is not None and tax and abs(subtotal + tax - total) <= 2 * CENT:
        odds *= _ADDS_UP_ODDS
    elif subtotal is not None and explained(total - subtotal - (tax or 0), extras, rounding_of(total)):
        odds *= _ADDS_UP_ODDS / 2 if tax else _AGREES_ODDS / 2
    if items and (items in (subtotal, total) or items + (tax or 0) == total):
        odds *= _AGREES_ODDS
    if due is not None and paid and due == total - abs(paid):
        odds *= _AGREES_ODDS
    return odds


def choose_totals(
    candidates: dict[str, list[Candidate]], others: Cells, tax_lines: list[Cells], items: Decimal | None
) -> Cells:
    """`others` holds the fields already chosen, and `items` is the sum of the likely items."""
    extras = [amount for name in ("discount", "shipping") if (amount := amount_of(others, name))]
    paid = amount_of(others, "amount_paid") or Decimal(0)
    shares: list[dict[int, float]] = [defaultdict(float) for _ in SUMS]
    best, best_odds = tuple[Candidate | None, ...](), -1.0
    for choice in product(*_options(candidates, tax_lines)):
        odds = _plausibility([one.amount if one else None for one in choice], items, extras, paid)
        for candidate in choice:
            odds *= candidate.odds if candidate else odds_of(LEAST_PROBABILITY)
        for share, candidate in zip(shares, choice, strict=True):
            share[id(candidate)] += odds
        if odds > best_odds:
            best, best_odds = choice, odds
    chosen = {
        name: candidate.value("amount", share[id(candidate)] / sum(share.values()))
        for name, candidate, share in zip(SUMS, best, shares, strict=True)
        if candidate
    }
    subtotal, tax, total, due = best
    if paid and due and total and due.excerpt == total.excerpt:
        del chosen["amount_due"]  # the total may stand for what is due only while nothing is paid
    if tax and total and not subtotal and not extras:
        net = Candidate(total.amount - tax.amount, 1, None)
        chosen["subtotal"] = net.value("amount", chosen["total"].confidence * chosen["tax"].confidence)
    return chosen
