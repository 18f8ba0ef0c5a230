"""Let the totals decide which rows are items."""

from decimal import Decimal
from itertools import accumulate

from layoutgraph.invoice.arithmetic import Cells, amount_of
from layoutgraph.invoice.items import PossibleItem

_SURE_ROW = 0.995
_MOST_PARTS = 12  # of one row


def _breakdowns(amounts: dict[int, Decimal]) -> set[int]:
    """The rows that only itemise the row above them: a package's parts, or a price by tiers."""
    rows, parts, place = list(amounts), set[int](), 0
    while place < len(rows):
        whole, following = amounts[rows[place]], rows[place + 1 : place + 1 + _MOST_PARTS]
        running = list(accumulate(amounts[row] for row in following))
        count = running.index(whole) + 1 if whole and whole in running else 0
        parts.update(following[:count])
        place += 1 + count
    return parts


def _sums_of_rows_above(amounts: dict[int, Decimal]) -> set[int]:
    """The rows that only add up those since the last such row."""
    sums, since = set[int](), list[Decimal]()
    for row, amount in amounts.items():
        if len(since) > 1 and amount and amount == sum(since):
            sums.add(row)
            since = []
        else:
            since.append(amount)
    return sums


def settle_items(possible: list[PossibleItem], sums: set[Decimal]) -> list[Cells]:
    """The likely rows; or, if they add up to none of `sums`, the least change to them that does."""
    amounts = [amount_of(item.cells, "amount") or Decimal(0) for item in possible]
    likely = {row: amounts[row] for row, item in enumerate(possible) if item.probability >= 0.5}
    doubtful = [row for row, item in enumerate(possible) if item.probability < _SURE_ROW]
    doubtful.sort(key=lambda row: abs(possible[row].probability - 0.5))
    total = sum(likely.values(), Decimal(0))
    for change in (set(), *({row} for row in doubtful), _sums_of_rows_above(likely), _breakdowns(likely)):
        if total + sum(-amounts[row] if row in likely else amounts[row] for row in change) in sums:
            return [possible[row].cells for row in sorted(change.symmetric_difference(likely))]
    return [possible[row].cells for row in likely]
