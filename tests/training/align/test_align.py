import re

from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.schema import COLUMNS, FIELDS
from layoutgraph.training.align import align
from layoutgraph.words import PageWords, Word

INVOICE = """
Fernhill Tools Ltd                          INVOICE
4 Mill Lane                                 Invoice No:0042
Leeds LS4 2QT                               Invoice Date     5 March 2024
                                            Delivery Date    5 March 2024

Bill To                 Ship To
Orla Quill              Orla Quill
9 Kiln Row              9 Kiln Row
York YO1 7HH            York YO1 7HH

Pos.   Description            Qty    Unit Price    Amount
1      Claw harnmer with      1      40.00         40.00
       ash handle
2      Wood glue              2      5.00          10.00
3      Wood glue              2      5.00          10.00

                              Subtotal             £ 60.00
                              Total                £ 60.00
                              Cash                 £ 60.00


Thank you for your order
"""
GLUE = {"description": "Wood glue", "quantity": "2", "unit_price": "5.00", "amount": "10.00"}
HAMMER = {"description": ["Claw hammer with", "Claw hammer with ash handle"], "quantity": "1", "unit_price": "40.00"}
TRUTH = {
    "kind": "invoice",
    "title": "INVOICE",
    "fields": {
        "invoice_number": "0042",
        "invoice_date": "2024-03-05",
        "due_date": None,
        "seller_address": "4 Mill Lane, Leeds LS4 2QT",
        "buyer_address": "9 Kiln Row, York YO1 7HH",
        "subtotal": "60.00",
        "total": "60.00",
        "amount_due": ["60.00", None],
    },
    "line_items": [HAMMER | {"amount": "40.00"}, GLUE, dict(GLUE)],
    "pairs": [
        ["Invoice No", "0042"],
        ["Invoice Date", "5 March 2024"],
        ["Delivery Date", "5 March 2024"],
        *([key, "£ 60.00"] for key in ("Subtotal", "Total", "Cash")),
    ],
}


def typed(text):
    """A page as a typewriter would set it."""
    words = [
        Word(word[0], (5 * word.start(), 12 * row, 5 * word.end(), 12 * row + 10))
        for row, line in enumerate(text.splitlines())
        for word in re.finditer(r"\S+", line)
    ]
    return PageWords(400, 500, words)


def labels_of(text, truth=TRUTH, page=INVOICE, **options):
    """The labels of each token with this text, in reading order."""
    [labelled] = align([typed(page)], truth, **options).pages
    return [label for word, label in zip(labelled.page.words, labelled.labels, strict=True) if word.text == text]


def test_a_glued_key_and_its_value_are_labelled_apart():
    [key], [value] = labels_of("No:"), labels_of("0042")
    assert (key.role, value.role, value.keys, value.fields) == ("key", "value", (key.entity,), {"invoice_number"})


def test_only_the_heading_is_the_title():
    assert [label.role for label in labels_of("INVOICE") + labels_of("Invoice")] == ["title", "key", "key"]


def test_keys_tell_equal_values_apart():
    assert [label.fields for label in labels_of("60.00")] == [{"subtotal"}, {"total"}, set()]
    assert [label.fields for label in labels_of("£")] == [{"subtotal"}, {"total"}, set()]
    assert ["amount_due" in label.unsure for label in labels_of("60.00")] == [False, True, False]
    issued, delivered = labels_of("March")
    assert "invoice_date" in issued.fields
    assert "invoice_date" not in delivered.fields | delivered.unsure


def test_the_ship_to_copy_of_an_address_is_unsure():
    billed, shipped = labels_of("YO1")
    assert (billed.fields, billed.role) == ({"buyer_address"}, None)
    assert "buyer_address" in shipped.unsure


def test_cells_are_told_apart_by_their_columns():
    assert [label.columns for label in labels_of("40.00")] == [("unit_price",), ("amount",)]
    position, quantity = labels_of("1")
    assert quantity.columns == ("quantity",)
    assert "item_other" in position.columns
    assert position.row == quantity.row


def test_a_misread_and_wrapped_description_is_one_cell():
    [misread], [wrapped] = labels_of("harnmer"), labels_of("handle")
    assert misread.columns == ("description",)
    assert (misread.entity, misread.row) == (wrapped.entity, wrapped.row)


def test_identical_items_get_a_row_each():
    rows = [label.row for label in labels_of("glue")]
    assert len(set(rows) - {None}) == 2
    assert [label.row for label in labels_of("10.00")] == rows


def test_the_header_shares_its_columns():
    [header] = labels_of("Amount")
    assert (header.role, header.grid_column) == ("column_header", labels_of("10.00")[0].grid_column)


def test_the_rest_is_other_only_where_pairs_are_labelled():
    [known], [unknown] = labels_of("Thank"), labels_of("Thank", {"fields": {"total": "60.00", "tax": None}})
    assert (known.role, known.keys, "description" in known.columns) == ("other", (), False)
    assert (unknown.role, unknown.keys, unknown.columns) == (None, None, COLUMNS)
    assert unknown.unsure == set(FIELDS) - {"total", "tax", "currency"}


def test_a_value_that_is_not_on_the_page_is_missing_and_masked():
    alignment = align([typed(INVOICE)], {"fields": {"total": "61.00", "tax": ["0.00", None]}})
    assert alignment.missing == ["total"]
    assert all("total" in label.unsure for label in alignment.pages[0].labels)


def test_an_optional_item_is_masked():
    truth = TRUTH | {"line_items": [*TRUTH["line_items"][:2], GLUE | {"optional": True}]}
    masked = labels_of("glue", truth)[1]
    assert (masked.role, masked.row, masked.columns) == (None, None, COLUMNS)


def test_a_users_own_fields_are_found_however_they_are_spelled():
    page = "Gross 1 234,50 EUR\nAired 05MAR24"
    truth = {"fields": {"gross": "1234.5", "aired": "2024-03-05"}}
    options = {"field_types": {"gross": "amount", "aired": "date"}}
    found = [labels_of(text, truth, page, **options)[0].fields for text in ("Gross", "1", "234,50", "EUR", "05MAR24")]
    assert found == [set(), {"gross"}, {"gross"}, {"gross"}, {"aired"}]


def test_a_pair_is_labelled_on_every_page():
    pages = align([typed(INVOICE), typed(""), typed("Invoice No\n0042")], TRUTH).pages
    assert [label.role for label in pages[2].labels] == ["key", "key", "value"]


@given(st.randoms(use_true_random=True), st.floats(0, 0.7), st.floats(0, 30))
def test_damaged_pages_still_get_consistent_labels(rng, loss, shake):
    words = []
    for word in typed(INVOICE).words:
        x, y = rng.uniform(-shake, shake), rng.uniform(-shake, shake)
        if rng.random() > loss:
            words.append(Word(word.text, (word.box[0] + x, word.box[1] + y, word.box[2] + x, word.box[3] + y)))
    for page in align([PageWords(400, 500, words), typed(INVOICE)], TRUTH).pages:
        keys = {label.entity for label in page.labels if label.role == "key"}
        assert len(page.labels) == len(page.page.words)
        assert all(keys.issuperset(label.keys or ()) and not label.fields & label.unsure for label in page.labels)
