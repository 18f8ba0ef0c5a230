import csv
from datetime import datetime

import openpyxl
import pytest

from layoutgraph.document import Value
from layoutgraph.output import workbook
from layoutgraph.output.csv_files import write_csv
from layoutgraph.output.rows import with_duplicates
from tests.documents import result


def read_csv(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_sheet(folder, title):
    header, *rows = openpyxl.load_workbook(folder / "invoices.xlsx")[title].rows
    return [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]


def test_csv_has_a_row_a_document_and_a_row_an_item(tmp_path):
    own = result(
        "b.pdf", fields={"flight": Value(value='Zürich, "A"\nB')}, needs_review=True, review_reasons=["x", "y"]
    )
    write_csv(lambda: [result(), own], tmp_path)
    first, second = read_csv(tmp_path / "invoices.csv")
    assert list(first)[:2] == ["source", "invoice_number"]
    assert (first["invoice_number"], first["invoice_date"], first["total"]) == ("0042", "2026-03-12", "-1234.50")
    assert (second["flight"], second["total"]) == ('Zürich, "A"\nB', "")
    assert (second["needs_review"], second["review_reasons"]) == ("true", "x; y")
    items = read_csv(tmp_path / "line_items.csv")
    assert [(row["source"], row["item"], row["amount"]) for row in items] == [
        (s, "1", "462.00") for s in ("a.pdf", "b.pdf")
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1"])
def test_a_formula_stays_text(tmp_path, text):
    write_csv(lambda: [result(text, seller=text)], tmp_path)
    workbook.write_workbook(lambda: [result(text, seller=text)], [], tmp_path)
    [row], [cells] = read_csv(tmp_path / "invoices.csv"), read_sheet(tmp_path, "Invoices")
    for name in ("source", "seller_name"):
        assert row[name] == "'" + text
        assert (cells[name].value, cells[name].data_type) == (text, "s")


def test_the_workbook_keeps_types(tmp_path):
    workbook.write_workbook(lambda: [result(seller="A\x00B\uffff")], [("bad\udcff.pdf", "empty")], tmp_path)
    [row] = read_sheet(tmp_path, "Invoices")
    names = ["invoice_number", "invoice_date", "total", "seller_name", "needs_review"]
    assert [row[name].value for name in names] == ["0042", datetime(2026, 3, 12), -1234.5, "A B\ufffd", False]
    assert row["total"].number_format == "#,##0.00"
    assert read_sheet(tmp_path, "Line items")[0]["amount"].value == 462
    assert read_sheet(tmp_path, "Failed")[0]["cause"].value == "empty"


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    workbook.write_workbook(lambda: [result(name) for name in "abc"], [], tmp_path)
    sources = [[row["source"].value for row in read_sheet(tmp_path, title)] for title in ("Invoices", "Invoices1")]
    assert sources == [["a", "b"], ["c"]]


def test_duplicates_are_the_same_file_or_the_same_seller_and_number():
    first = result("first")
    later_pages = [first.pages[0].model_copy(update={"number": 2})]
    documents = [
        first,
        result("copy", fields={}, sha256=first.sha256),
        result("rescan", seller="ALDERFEN JOINERY LTD."),
        result("next", number="0043"),
        result("other seller", seller="Marrowgate"),
        result("credit", kind="credit_note"),
        result("split part", fields={}, sha256=first.sha256, pages=later_pages),
        result("blank", fields={}),
    ]
    assert [original for _, original in with_duplicates(documents)] == [None, "first", "first"] + [None] * 5
