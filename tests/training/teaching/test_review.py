from layoutgraph.document import Value
from layoutgraph.invoice.assemble import Invoice
from layoutgraph.invoice.locale import DocumentLocale
from layoutgraph.invoice.review import review_reasons


def test_an_uncertain_taught_field_asks_for_review():
    fields = {"cost_centre": Value(value="CC-410", confidence=0.5), "berth": Value(value="B7", confidence=0.9)}
    reasons = review_reasons(Invoice("invoice", DocumentLocale(), fields), 0.8)
    assert [reason for reason in reasons if "uncertain" in reason] == ["the cost centre is uncertain (confidence 0.50)"]
