import json

from layoutgraph.training.align import align
from layoutgraph.training.sroie import read_sroie


def test_a_receipt_becomes_words_and_values_that_align(tmp_path):
    lines = [
        {"text": text, "box": [900, 30 * row, 1100, 30 * row + 20]}
        for row, text in enumerate(["KEDAI ANGSA", "03/04/18 10:15", "TOTAL RM9.50"])
    ]
    values = {"company": "KEDAI ANGSA", "date": "03/04/18", "address": "", "total": "RM9.50"}
    path = tmp_path / "receipts.jsonl"
    path.write_text(json.dumps({"id": "0", "values": values, "lines": lines}) + "\n")

    [(page, truth)] = read_sroie(path)

    assert truth["fields"] == {"seller_name": "KEDAI ANGSA", "invoice_date": "2018-04-03", "total": "9.50"}
    assert all(0 < word.box[0] < word.box[2] < page.width < 300 for word in page.words)
    [labelled] = align([page], truth).pages
    assert labelled.kind == "receipt"
    assert ["".join(label.fields) for label in labelled.labels] == [
        "seller_name",
        "seller_name",
        "invoice_date",
        "",
        "",
        "total",
    ]
