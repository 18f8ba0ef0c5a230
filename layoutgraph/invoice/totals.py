"""Subtotal, tax, total and amount due, chosen together: figures that add up are likelier than those that don't."""

from collections import defaultdict
from decimal import Decimal
from itertools import product

from layoutgraph.invoice.arithmetic import CENT, Cells, amount_of, explained
from layoutgraph.invoice.candidates import LEAST_PROBABILITY, Candidate, odds_of

SUMS = ("subtotal", "tax", "total", "amount_due")
_CONSIDERED = 4  # candidates a field
_ADDS_UP_ODDS, _AGREES_ODDS, _ABSURD_ODDS = 25, 3, 0.03
_NO_TOTAL_ODDS = 0.05  # nearly every invoice has one


def _summed(parts: list[Decimal | None], odds: float) -> list[Candidate]:
    known = [part for part in parts if part]
    return [Candidate(sum(known, Decimal(0)), odds, None)] if len(known) > 1 else []


def _tax_sums(printed: list[Candidate], tax_lines: list[Cells]) -> list[Candidate]:
    """Where tax is printed only by rate, the whole is the sum of the parts."""
    strongest = max((candidate.odds for candidate in printed), default=0)
    parts = [amount_of(line, "amount") for line in tax_lines]
    is_part = not printed or printed[0].parsed in parts
    sums = _summed(parts, 2 + 2 * strongest if is_part else 0.5)
    sums += _summed([Decimal(str(candidate.parsed)) for candidate in printed if candidate.odds > 0.2], 0.3 * strongest)
    values = {candidate.parsed for candidate in printed}
    return [candidate for candidate in sums[:1] if candidate.parsed not in values]


def _plausibility(amounts: list[Decimal | None], items: Decimal | None, extras: list[Decimal], paid: Decimal) -> float:
    subtotal, tax, total, due = amounts
    odds = 1.0
    if total is None:
        return _NO_TOTAL_ODDS
    if tax and abs(tax) > abs(total) / 2:
        odds *= _ABSURD_ODDS
    if subtotal is not None and tax and abs(subtotal + tax - total) <= 2 * CENT:
        odds *= _ADDS_UP_ODDS
    elif subtotal is not None and explained(total - subtotal - (tax or 0), extras):
        odds *= _ADDS_UP_ODDS / 3 if tax else _AGREES_ODDS
    if items and (items in (subtotal, total) or items + (tax or 0) == total):
        odds *= _AGREES_ODDS
    if due is not None and paid and due == total - abs(paid):
        odds *= _AGREES_ODDS
    return odds


def choose_totals(
    candidates: dict[str, list[Candidate]], others: Cells, tax_lines: list[Cells], items: Decimal | None
) -> Cells:
    """`others` holds the fields already chosen, and `items` is the sum of the likely items."""
    options: dict[str, list[Candidate | None]] = {
        name: [None, *candidates.get(name, [])[:_CONSIDERED]] for name in SUMS
    }
    options["tax"] += _tax_sums(candidates.get("tax", []), tax_lines)
    extras = [amount for name in ("discount", "shipping") if (amount := amount_of(others, name))]
    paid = amount_of(others, "amount_paid") or Decimal(0)

    shares: list[dict[int, float]] = [defaultdict(float) for _ in SUMS]
    best, best_odds = tuple[Candidate | None, ...](), -1.0
    for choice in product(*options.values()):
        odds = _plausibility([Decimal(str(one.parsed)) if one else None for one in choice], items, extras, paid)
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
    return chosen | _derived_subtotal(chosen, extras)


def _derived_subtotal(chosen: Cells, extras: list[Decimal]) -> Cells:
    if "subtotal" in chosen or extras or not {"tax", "total"} <= chosen.keys():
        return {}
    total, tax = chosen["total"], chosen["tax"]
    net = Candidate(Decimal(str(total.value)) - Decimal(str(tax.value)), 1, None)
    return {"subtotal": net.value("amount", total.confidence * tax.confidence)}
