"""The sums of an invoice. They choose among candidates and make the checks; they never change a printed value."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import product

from layoutgraph.document import Value

Cells = dict[str, Value]
CENT = Decimal("0.01")


def amount_of(cells: Cells, name: str) -> Decimal | None:
    """A printed amount. A derived one never makes a sum work."""
    cell = cells.get(name)
    return cell.value if cell and isinstance(cell.value, Decimal) and not cell.derived else None


def last_place(number: Decimal) -> Decimal:
    """One unit of the last printed digit."""
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def rounding_of(total: Decimal) -> Decimal:
    """How far a total may have been rounded for paying in cash: to five cents, or to a whole unit if it is whole."""
    if total % 1 == 0 and abs(total) >= 100:
        return Decimal(1) if last_place(total) >= 1 else 99 * CENT
    return 5 * CENT if total % (5 * CENT) == 0 else 2 * CENT


def multiplies(item: Cells, tax_rates: Sequence[Decimal] = ()) -> bool | None:
    """Whether quantity times price gives the amount, with the row's discount or tax. None if one isn't printed."""
    quantity, price, amount = (amount_of(item, name) for name in ("quantity", "unit_price", "amount"))
    if quantity is None or price is None or amount is None:
        return None
    if quantity * price == amount:
        return True
    gross, discount = abs(quantity * price), abs(amount_of(item, "discount") or Decimal(0))
    factors = [1 + abs(rate) / 100 for rate in (Decimal(0), amount_of(item, "tax_rate") or Decimal(0), *tax_rates)]
    slack = abs(quantity) * min(last_place(price), CENT) / 2 + max(last_place(amount) / 2, CENT)
    nets = (gross, gross - discount, gross * (1 - discount / 100), gross - discount * abs(quantity))
    return any(abs(total - abs(amount)) <= slack for net in nets for by in factors for total in (net * by, net / by))


def explained(gap: Decimal, extras: Sequence[Decimal], slack: Decimal = 2 * CENT) -> bool:
    """Whether some of the extras (discount, shipping, fees, rounding), added or taken off, close the gap."""
    choices = [(Decimal(0), extra, -extra) for extra in extras]
    return any(abs(gap - sum(parts)) <= slack for parts in product(*choices))


def item_sum(items: Iterable[Cells]) -> Decimal | None:
    amounts = [amount for item in items if (amount := amount_of(item, "amount")) is not None]
    return sum(amounts, Decimal(0)) if amounts else None
