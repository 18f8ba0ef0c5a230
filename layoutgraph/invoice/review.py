"""Why a person should look at a result before it is booked."""

from collections.abc import Iterator

from layoutgraph.invoice.arithmetic import Cells
from layoutgraph.invoice.assemble import Invoice
from layoutgraph.schema import FIELDS

_ESSENTIAL = ("invoice_number", "invoice_date", "total", "currency")
_COSTLY_IF_WRONG = ("iban", "tax")
# An invoice can be booked without these, so doubt about them is no reason for review.
_DISPENSABLE = ("seller_name", "amount_due")


def review_reasons(invoice: Invoice, min_confidence: float) -> Iterator[str]:
    taught = [name for name in invoice.fields if name not in FIELDS]
    if invoice.kind == "other" and not taught:
        yield "this does not look like an invoice, a credit note or a receipt"
    for name in taught if invoice.kind == "other" else (*_ESSENTIAL, *_COSTLY_IF_WRONG, *taught):
        field, words = invoice.fields.get(name), name.replace("_", " ")
        if field is None:
            if name in _ESSENTIAL:
                yield f"no {words} was found"
        elif name == "invoice_date" and len(readings := invoice.locale.dates_in(field.text or "")) > 1:
            yield f"the invoice date {field.text} is ambiguous: {' or '.join(map(str, readings))} (--locale settles it)"
        elif name == "currency" and invoice.locale.currency_ambiguous:
            yield f"the currency is ambiguous: {field.value} is a guess (--locale may settle it)"
        elif field.confidence < min_confidence:
            yield f"the {words} is uncertain (confidence {field.confidence:.2f})"
    yield from (check.detail for check in invoice.checks if not check.passed)


def trusted_fields(invoice: Invoice, min_confidence: float) -> Cells:
    """The fields of a result that nobody will look at: better no name than the wrong one."""
    fields = invoice.fields.items()
    return {name: field for name, field in fields if name not in _DISPENSABLE or field.confidence >= min_confidence}
