"""The whole flow with the shipped model."""

import io
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import layoutgraph
from layoutgraph import Document, Extractor, Limits, PageWords, Word
from layoutgraph.errors import InputError, LimitError
from layoutgraph.training.metrics import Report
from layoutgraph.training.synthetic import generate
from tests.documents import ROOT
from tests.pages import invoice

SCAN, PDF = ROOT / "assets/sample-invoice.png", ROOT / "assets/sample-invoice.pdf"


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.mark.parametrize("path", [SCAN, PDF])
def test_the_sample_is_read_right(extractor, path):
    document = extractor.extract(path)
    expected = {
        "invoice_number": "AF-2026-0417",
        "invoice_date": date(2026, 3, 12),
        "currency": "GBP",
        "seller_name": "Alderfen Joinery Ltd",
        "buyer_address": "82 Lantern Street, Leeds LS2 9ZZ",
        "tax": Decimal("378.00"),
        "total": Decimal("2268.00"),
    }
    assert {name: document.fields[name].value for name in expected} == expected
    assert [item["amount"].value for item in document.line_items] == [462, 174, 640, 344, 270]
    assert [len(table.rows) for table in document.tables] == [5]
    assert (document.kind, document.title.text, document.review_reasons) == ("invoice", "INVOICE", [])


def test_the_readme_example(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)
    exec(code)
    assert capsys.readouterr().out.strip() == code.rpartition("# ")[2].strip()


def test_bytes_files_and_pixels_are_sources_too(extractor):
    with Image.open(SCAN) as image:
        sources = PDF.read_bytes(), io.BytesIO(PDF.read_bytes()), image, np.asarray(image)
        assert [extractor.extract(source).fields["total"].value for source in sources] == [2268] * 4


def test_threads_and_copies_give_the_same_result(extractor):
    with ThreadPoolExecutor(4) as threads:
        documents = list(threads.map(extractor.extract, [PDF] * 8))
    assert documents == [pickle.loads(pickle.dumps(extractor)).extract(PDF)] * 8


def test_extraction_imports_no_training_code():
    script = "import sys, layoutgraph; layoutgraph.extract(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, SCAN], capture_output=True, text=True, check=True).stdout
    assert "onnxruntime" in modules.split()
    assert {"torch", "layoutgraph.training", "rapidocr"}.isdisjoint(modules.split())


def test_unseen_synthetic_invoices_are_read_well(extractor):
    report = Report()
    for document in map(generate, range(40)):
        report.add(extractor.extract_words([page.page for page in document.pages]), document.truth)
    assert min(report.counts[name].f1 for name in ("fields", "item_cells", "pairs")) > 0.85


def test_a_second_invoice_is_noticed(extractor):
    pages = [invoice().page.page, invoice("K-0057", "15.03.2024", "238,00 €").page.page]
    document = extractor.extract_words(pages)
    assert (document.fields["invoice_number"].value, document.fields["total"].value) == ("K-0042", 119)
    assert "2 invoices" in document.review_reasons[-1]


texts = st.sampled_from(["Total", "Date:", "VAT", "0", "-1,5", "9" * 40 + ".00", "31.02.2024", "IBAN", "DE", "€", "-"])


@given(st.dictionaries(st.integers(0, 40), texts | st.text(max_size=6), max_size=25))
def test_any_text_on_an_invoice_gives_a_valid_result(extractor, changes):
    words = [Word(changes.get(index, word.text), word.box) for index, word in enumerate(invoice().words)]
    document = extractor.extract_words([PageWords(595, 842, words)])
    assert Document.from_json(document.to_json()) == document
    assert "".join(sorted("".join("".join(node.text for node in document.pages[0].nodes).split()))) == "".join(
        sorted("".join("".join(word.text for word in words).split()))
    )


def test_bad_words_get_a_clear_error():
    extractor = layoutgraph.Extractor(limits=Limits(words=5))
    with pytest.raises(InputError, match="box of 'a'"):
        extractor.extract_words([PageWords(9, 9, [Word("a", (5, 5, 1, float("nan")))])])
    with pytest.raises(LimitError, match="limit is 5"):
        extractor.extract_words([invoice().page.page])
