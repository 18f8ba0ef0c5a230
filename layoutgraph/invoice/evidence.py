"""Whether a document that the network takes for a bill bears that out. It takes almost any business form for one."""

from collections.abc import Sequence

from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.invoice.arithmetic import CENT, amount_of, last_place
from layoutgraph.invoice.assemble import Invoice
from layoutgraph.invoice.sheet import Sheet
from layoutgraph.invoice.title import has_bill_title
from layoutgraph.schema import FIELDS

_SURE = 0.9
_SUM_CHECKS = ("items_multiply", "items_add_up", "totals_add_up")


def _signs_of_a_bill(invoice: Invoice) -> list[bool]:
    fields, total = invoice.fields, amount_of(invoice.fields, "total")
    sure = {name for name, field in fields.items() if field.confidence >= _SURE and not field.derived}
    amounts = [amount for item in invoice.items if (amount := amount_of(item, "amount")) is not None]
    return [
        total is not None and last_place(total) < 1,
        not sure.isdisjoint(("total", "amount_due")),
        not sure.isdisjoint(("subtotal", "tax")),
        "invoice_number" in sure,
        sure.issuperset(("seller_name", "invoice_date")),
        bool(amounts),
        sum(last_place(amount) == CENT for amount in amounts) > 2,
        any(check.passed and check.name in _SUM_CHECKS for check in invoice.checks),
    ]


def borne_out(invoice: Invoice, sheets: Sequence[Sheet], vocabulary: Vocabulary) -> Invoice:
    """The invoice, if it has a bill's title or two other signs of one. Else a document of kind "other"."""
    if sum(_signs_of_a_bill(invoice)) >= 2 or (invoice.kind != "other" and has_bill_title(sheets, vocabulary)):
        return invoice
    return Invoice("other", invoice.locale, {name: v for name, v in invoice.fields.items() if name not in FIELDS})
