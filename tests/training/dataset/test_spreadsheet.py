from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.errors import DataError
from layoutgraph.schema import FIELDS
from layoutgraph.training.dataset import find_dataset
from layoutgraph.training.dataset.entry import Written
from layoutgraph.training.dataset.spelling import Spelling, infer_type

PLAIN = "file,total,start,job\na.pdf,1234.50,2024-03-05,0042\nb.pdf,7.00,2024-04-25,\n"
WANTED = {
    "a.pdf": {"total": ["1234.50"], "start": ["2024-03-05"], "job": ["0042"]},
    "b.pdf": {"total": ["7.00"], "start": ["2024-04-25"], "job": [None]},
}


@pytest.fixture
def read(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / name).write_text(name)

    def read(text, locale=None, encoding="utf-8"):
        (tmp_path / "values.csv").write_bytes(text.encode(encoding))
        return find_dataset([tmp_path], FIELDS, locale)

    return read


def values(dataset):
    return {path.name: truth["fields"] for (path, _), truth in dataset.truths.items()}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", "\t"),
        "sep=;\nfile;total;start;job\na.pdf;1.234,50 €;5.3.2024;0042\nb.pdf;7,00;25.04.24;\n",
        'Bookings, 2024\n\n,,,\n FILE ,Total,Start,Job,\nA.PDF,"$1,234.50",3/5/24,\'0042\n,,,\nb,7.00,4/25/24\n',
        'File name,TOTAL,start,job,empty\nC:\\scans\\a.pdf,1 234.50,5 March 2024,="0042",\n'
        'b.pdf,7.00,"Apr 25, 2024",,\n',
        "source,total,start,job,kind\na.pdf,1234.50,2024-03-05 00:00:00,0042,invoice\nb.pdf,7.00,2024/04/25,,receipt\n",
    ],
)
def test_however_it_was_saved(read, text):
    dataset = read(text)
    assert values(dataset) == WANTED
    assert dataset.types == {"total": "amount", "start": "date", "job": "id"}
    assert dataset.problems == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,start\n\na.pdf,01/02/2024\n", "row 3, start: '01/02/2024' is ambiguous; write 2024-01-02 or 2024-02-01"),
        ("file,start\na.pdf,13/02/2024\nb.pdf,02/13/2024\nb,01/02/2024", None),
        ("file;total\na.pdf;1.234\n", "row 2, total: '1.234' is ambiguous; write 1.234 or 1234"),
        ("file,total\na.pdf,see page 2\n", "row 2, total: 'see page 2' is no amount"),
        ("file,due_date\na.pdf,45356\n", "row 2, due_date: '45356' is no date"),
        ("file,invoice_number\na.pdf,3.00021E+11\n", "row 2, invoice_number: the spreadsheet has rounded"),
        ("file,total\na.pdf,1,234.50\n", "row 2: more cells than the header"),
        ('file,total\na.pdf,"1.50\nb.pdf,2.50\n', "row 2: a quote isn't closed"),
        ("file,total,Total\na.pdf,1,2\n", "row 1: two columns are called 'total'"),
        ("file,total:date\na.pdf,2024-03-05\n", "total is of type amount, not date"),
        ("file,total\n", "no rows below the header"),
        ("document,total\na.pdf,1.50\n", "no header row with a 'file' column"),
        ("file,total\nc.pdf,1.50\n", "row 2: found no file 'c.pdf'"),
    ],
)
def test_what_is_wrong_is_named_with_its_row(read, text, message):
    if message is None:
        assert "row 4: left out, as" in read(text).problems[0]
    else:
        with pytest.raises(DataError, match=message):
            read(text)


def test_other_encodings_are_refused(read):
    with pytest.raises(DataError, match="row 2: not UTF-8"):
        read("file,shop\na.pdf,Müller\n", encoding="cp1252")


def test_a_locale_settles_only_what_the_file_leaves_open(read):
    text = "file;start;total\na.pdf;01/02/2024;1.234\n"
    assert values(read(text, "en_US"))["a.pdf"] == {"start": ["2024-01-02"], "total": ["1.234"]}
    assert values(read(text, "de_DE"))["a.pdf"] == {"start": ["2024-02-01"], "total": ["1234"]}
    shown = read(text + "b.pdf;13/02/2024;0,50\n", "en_US")
    assert values(shown)["a.pdf"] == {"start": ["2024-02-01"], "total": ["1234"]}


def test_a_missing_file_costs_only_its_row(read):
    dataset = read(PLAIN + "c.pdf,1.00,,\n,8.00,,\n")
    assert values(dataset) == WANTED
    assert [problem.partition("values.csv ")[2] for problem in dataset.problems] == [
        "row 4: found no file 'c.pdf' in the folders given",
        "row 5: no file is named",
    ]


def test_unknown_values_and_stated_types(read):
    dataset = read("file,Hours : amount,total\na.pdf,8,?\n")
    assert (values(dataset), dataset.types) == ({"a.pdf": {"hours": ["8"]}}, {"hours": "amount"})


@pytest.mark.parametrize(
    ("name", "texts", "kind"),
    [
        ("contract", ["14086", "20240305", "1620718-1", "L120010032"], "id"),
        ("contract", ["200305", "20240305"], "id"),
        ("contract", ["AB-24-03-05", "AB-24-03-06"], "id"),
        ("ship_date", ["20240305"], "date"),
        ("until", ["5 March 2024", "3/4/24", "soon"], "date"),
        ("deposit", ["600", "12.5"], "amount"),
        ("deposit", ["600 €"], "amount"),
        ("gross_amount", ["600", "69200"], "amount"),
        ("client", ["Tom Reed 2020", "AB PAC", "Unit 7"], "text"),
    ],
)
def test_types(name, texts, kind):
    assert infer_type(name, texts) == kind


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_with_cents_are_read_back(cents, marks):
    amounts = [Decimal(number).scaleb(-2) for number in cents]
    column = [Written([f"{amount:,}".translate(str.maketrans(",.", marks))]) for amount in amounts]
    spelling = Spelling((("amount", written) for written in column), None)
    assert [Decimal(*spelling.answers(written, "amount", "")) for written in column] == amounts


@given(
    st.lists(st.dates(date(1990, 1, 1), date(2050, 1, 1)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%Y-%m-%d", "%d-%b-%y", "%B %d, %Y"]),
)
def test_a_date_is_read_right_or_refused(days, form):
    column = [Written([day.strftime(form)]) for day in days]
    spelling = Spelling((("date", written) for written in column), None)
    try:
        assert [spelling.answers(written, "date", "") for written in column] == [[str(day)] for day in days]
    except DataError:
        assert "/" in form and all(day.day <= 12 for day in days)
