from datetime import date
from decimal import Decimal

from layoutgraph.document import Document
from layoutgraph.schema import COLUMNS, FIELDS
from tests.pages import Draft, decode, invoice


def values(cells):
    return {name: cell.value for name, cell in cells.items()}


def failed(document):
    return [check.name for check in document.checks if not check.passed]


def test_a_clean_invoice_needs_no_review():
    document = decode(invoice())
    assert values(document.fields) == {
        "invoice_number": "K-0042",
        "invoice_date": date(2024, 3, 14),
        "currency": "EUR",
        "seller_name": "Moorlicht Werkzeuge GmbH",
        "seller_address": "Torfweg 3, 26122 Oldenburg",
        "subtotal": 100,
        "tax": 19,
        "total": 119,
    }
    assert (document.fields["total"].text, document.fields["total"].key) == ("119,00 €", "Gesamt")
    assert values(document.line_items[1]) == {"description": "Feile", "quantity": 5, "unit_price": 10, "amount": 50}
    assert [check.name for check in document.checks] == ["items_multiply", "items_add_up", "totals_add_up"]
    assert document.review_reasons == []
    assert not document.needs_review


def test_json_gives_back_the_same_document_with_ids_as_text():
    document = decode(invoice(number="000420"))
    assert document.to_dict()["fields"]["total"]["value"] == "119.00"
    assert Document.from_json(document.to_json()) == document
    assert Document.from_json(document.to_json()).fields["invoice_number"].value == "000420"


def test_a_wrong_sum_stays_as_printed_and_is_flagged():
    document = decode(invoice(total="191,00 €", price="52,00"))
    assert document.fields["total"].value == 191
    assert failed(document) == ["items_multiply", "totals_add_up"]
    assert document.needs_review


def test_the_sum_decides_between_two_candidates():
    def doubt(scores, texts):
        scores.fields[:, list(FIELDS).index("total")] = [{"119,00": 0.45, "150,00": 0.6}.get(text, 0) for text in texts]

    assert decode(invoice().pair("Bar", "150,00", 20), adjust=doubt).fields["total"].value == 119


def test_a_doubtful_row_counts_if_the_items_then_add_up():
    def doubt(scores, texts):
        row = slice(texts.index("Feile"), texts.index("Feile") + 4)
        scores.columns[row] *= 0.4
        scores.columns[row, COLUMNS.index("cell")] = 0.6

    assert len(decode(invoice(), adjust=doubt).line_items) == 2


def test_two_equally_likely_numbers_are_sent_to_review():
    document = decode(invoice().pair("Beleg:", "Z-9", 5, "invoice_number"))
    assert document.review_reasons == ["the invoice number is uncertain (confidence 0.50)"]


def test_tax_by_rates_is_derived():
    draft = Draft().pair("Net", "200.00", 1, "subtotal").pair("Total", "£226.00", 5, "total")
    for line, cells in enumerate([("7%", "100.00", "7.00"), ("19%", "100.00", "19.00")], 2):
        for place, (name, text) in enumerate(zip(("rate", "base", "amount"), cells, strict=True)):
            draft.put(text, 60 * place, line, "value", columns=(f"tax_line_{name}",), row=line, grid_column=place)
    document = decode(draft)
    tax = document.fields["tax"]
    assert (tax.value, tax.derived, tax.text, tax.box) == (Decimal("26.00"), True, None, None)
    assert values(document.tax_lines[1]) == {"rate": 19, "base": 100, "amount": 19}


def test_a_bad_iban_and_an_early_due_date_fail_their_checks():
    draft = (
        invoice().pair("IBAN", "DE00 1234 5678 9012 3456 78", 22, "iban").pair("Fällig", "01.02.2024", 23, "due_date")
    )
    assert failed(decode(draft)) == ["iban_checksum", "due_after_issue"]


def test_an_ambiguous_date_is_flagged_until_the_locale_settles_it():
    draft = Draft().pair("No", "7", 1, "invoice_number").pair("Date", "05/06/2024", 2, "invoice_date")
    draft.pair("Total", "CAD 5.00", 3, "total")
    assert "ambiguous" in decode(draft).review_reasons[0]
    settled = decode(draft, locale="en_GB")
    assert (settled.fields["invoice_date"].value, settled.needs_review) == (date(2024, 6, 5), False)


def test_a_page_that_is_no_invoice_keeps_its_pairs_and_gets_no_fields():
    draft = invoice()
    draft.kind = "other"
    document = decode(draft)
    assert (document.fields, document.line_items, document.needs_review) == ({}, [], True)
    assert document.pairs and document.tables


def test_two_invoices_in_a_file_are_never_mixed():
    drafts = invoice(), invoice(number="K-0043", total="238,00 €")
    whole = decode(*drafts)
    assert (whole.fields["total"].value, len(whole.line_items), len(whole.pages)) == (119, 2, 2)
    assert "2 invoices" in whole.review_reasons[-1]
    parts = decode(*drafts, split=True)
    assert [(part.fields["invoice_number"].value, part.pages[0].number) for part in parts] == [
        ("K-0042", 1),
        ("K-0043", 2),
    ]


def test_a_blank_page_has_no_fields_and_needs_review():
    document = decode(Draft())
    assert (document.kind, document.fields, document.review_reasons) == ("other", {}, ["no text was found"])


def test_the_total_of_a_paid_invoice_is_not_due():
    def total_as_due(scores, texts):
        scores.fields[texts.index("119,00"), list(FIELDS).index("amount_due")] = 0.9

    assert decode(invoice(), adjust=total_as_due).fields["amount_due"].value == 119
    paid = invoice().pair("Bezahlt", "119,00", 19, "amount_paid")
    assert "amount_due" not in decode(paid, adjust=total_as_due).fields
    assert decode(paid.pair("Offen", "0,00", 20, "amount_due"), adjust=total_as_due).fields["amount_due"].value == 0


def test_rows_that_itemise_the_row_above_are_no_items():
    draft = Draft().header(1).row(2, "Bed and breakfast", "1", "90.00", "90.00")
    draft.row(3, "Bed", "1", "75.00", "75.00").row(4, "Breakfast", "1", "15.00", "15.00")
    assert len(decode(draft.pair("Total", "90.00", 6, "total")).line_items) == 1


def test_the_name_over_the_address_beats_a_rival_elsewhere():
    draft = invoice()
    draft.put("Sparkasse Ammerland", 40, 30, fields=["seller_name"])
    name = decode(draft).fields["seller_name"]
    assert name.value == "Moorlicht Werkzeuge GmbH"
    assert name.confidence < decode(invoice()).fields["seller_name"].confidence


def test_a_doubtful_name_is_shown_only_to_a_reviewer():
    def doubt(scores, texts):
        scores.fields[:, list(FIELDS).index("seller_name")] *= 0.35

    unseen = decode(invoice(), adjust=doubt, min_confidence=0.9)
    assert not unseen.needs_review and "seller_name" not in unseen.fields
    assert "seller_name" in decode(invoice(total="5,00 €"), adjust=doubt, min_confidence=0.9).fields


def test_the_word_before_the_number_is_the_title_where_there_is_no_other():
    draft = Draft().pair("Gesamt", "5,00 €", 9, "total")
    draft.put("88", 101, 1, "value", ["invoice_number"], keys=(draft.put("Rechnung Nr.", 40, 1, "key"),))
    assert decode(draft).title.text == "Rechnung"


def test_a_form_with_only_a_date_and_a_count_is_no_invoice():
    document = decode(Draft().pair("Date", "14.03.2024", 1, "invoice_date").pair("Total", "12", 2, "total"))
    assert (document.kind, document.fields, len(document.pairs)) == ("other", {}, 2)


def test_an_id_that_wraps_is_whole():
    draft = invoice().pair("Referenz", "RF18 5390 0754\n7034", 22, "payment_reference")
    assert decode(draft).fields["payment_reference"].value == "RF18 5390 0754 7034"


def test_a_part_code_is_no_currency():
    draft = Draft().header(1).row(2, "Bearing 6001-2RS", "2", "3.00", "6.00").pair("Total", "6.00", 4, "total")
    assert "currency" not in decode(draft).fields
