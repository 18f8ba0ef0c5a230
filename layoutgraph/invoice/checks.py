"""Checks of the printed values against each other. One that lacks a value is not made."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from layoutgraph.document import Check
from layoutgraph.invoice.arithmetic import CENT, Cells, amount_of, explained, item_sum, multiplies, rounding_of
from layoutgraph.invoice.candidates import checksum_holds
from layoutgraph.invoice.locale import DocumentLocale


def _items_multiply(items: list[Cells], tax_lines: list[Cells]) -> Iterator[Check]:
    rates = {rate for line in tax_lines if (rate := amount_of(line, "rate"))}
    verdicts = [
        multiplies(item, [*rates, *(2 * rate for rate in rates)]) for item in items
    ]  # a rate may be half of two
    wrong = [str(number) for number, verdict in enumerate(verdicts, 1) if verdict is False]
    if wrong:
        detail = f"quantity times price is not the amount of item {', '.join(wrong[:10])}"
        yield Check(name="items_multiply", passed=False, detail=detail)
    elif any(verdicts):
        yield Check(name="items_multiply", passed=True, detail="quantity times price gives each item's amount")


def _items_add_up(fields: Cells, items: list[Cells], extras: Sequence[Decimal]) -> Iterator[Check]:
    added, tax = item_sum(items), amount_of(fields, "tax") or 0
    sums = {name: amount for name in ("subtotal", "total") if (amount := amount_of(fields, name)) is not None}
    if added is None or not sums:
        return
    slack = CENT * max(2, len(items) // 2)
    aims = sums | ({"total before tax": sums["total"] - tax} if "total" in sums else {})
    met = next((name for name, aim in aims.items() if explained(abs(aim) - abs(added), extras, slack)), None)
    name = met or next(iter(sums))
    detail = f"the items add up to {added}, {'and' if met else 'but'} the {name} is {aims[name]}"
    yield Check(name="items_add_up", passed=met is not None, detail=detail)


def _totals_add_up(fields: Cells, tax_lines: list[Cells], extras: Sequence[Decimal]) -> Iterator[Check]:
    subtotal, tax, total = (amount_of(fields, name) for name in ("subtotal", "tax", "total"))
    if subtotal is None or total is None:
        return
    gap, slack = abs(total) - abs(subtotal), rounding_of(total)
    if tax is None and "tax" in fields:
        tax = Decimal(str(fields["tax"].value))
        if tax != item_sum(tax_lines) and explained(gap - abs(tax), extras, slack):
            return  # nothing is amiss, but a derived value passes no check
    tax = tax or Decimal(0)
    passed = explained(gap - abs(tax), extras, slack) or gap == 0  # a printed subtotal may have the tax in it
    detail = f"subtotal {subtotal} and tax {tax} {'agree' if passed else 'do not agree'} with the total {total}"
    yield Check(name="totals_add_up", passed=passed, detail=detail)


def _checksums(fields: Cells, locale: DocumentLocale) -> Iterator[Check]:
    for name, field in fields.items():
        if (holds := checksum_holds(name, str(field.value), locale)) is not None:
            detail = f"the checksum of {name.replace('_', ' ')} {field.value} is {'right' if holds else 'wrong'}"
            yield Check(name=f"{name}_checksum", passed=holds, detail=detail)


def _due_after_issue(fields: Cells) -> Iterator[Check]:
    issued, due = (fields[name].value if name in fields else None for name in ("invoice_date", "due_date"))
    if isinstance(issued, date) and isinstance(due, date):
        detail = f"the due date {due} is {'not ' * (due >= issued)}before the invoice date {issued}"
        yield Check(name="due_after_issue", passed=due >= issued, detail=detail)


def run_checks(
    fields: Cells, items: list[Cells], tax_lines: list[Cells], extras: Sequence[Decimal], locale: DocumentLocale
) -> list[Check]:
    """`extras` are the other figures among the totals: discount, shipping, fees, a tip, rounding."""
    return [
        *_items_multiply(items, tax_lines),
        *_items_add_up(fields, items, extras),
        *_totals_add_up(fields, tax_lines, extras),
        *_checksums(fields, locale),
        *_due_after_issue(fields),
    ]
