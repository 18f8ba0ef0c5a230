"""Why a person should look at a result before it is booked."""

from collections.abc import Iterator

from layoutgraph.invoice.assemble import Invoice
from layoutgraph.schema import FIELDS

_ESSENTIAL = ("invoice_number", "invoice_date", "total", "currency")
_COSTLY_IF_WRONG = ("seller_name", "iban", "tax", "amount_due")
_EVEN = 0.6  # these are not needed for booking, and only call for review when they are near an even chance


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
        elif field.confidence < (min(min_confidence, _EVEN) if name in _COSTLY_IF_WRONG else min_confidence):
            yield f"the {words} is uncertain (confidence {field.confidence:.2f})"
    yield from (check.detail for check in invoice.checks if not check.passed)
