import json
from hashlib import sha256

import pytest

from layoutgraph.errors import DataError
from layoutgraph.schema import FIELDS
from layoutgraph.training.dataset import find_dataset
from tests.documents import result

DIGEST = sha256(b"a").hexdigest()


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans/a.pdf").write_bytes(b"a")
    return tmp_path / "scans"


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def only_truth(*paths):
    (truth,) = find_dataset(paths, FIELDS).truths.values()
    return truth


def corrections(fields, source="a.pdf", digest=DIGEST):
    return {"layoutgraph_corrections": 1, "documents": [{"source": source, "sha256": digest, "fields": fields}]}


def test_a_label_file(scans):
    fields = {"total": 1.234, "due_date": None, "tax": ["1.00", None], "ward": "North Wing"}
    save(scans / "a.json", {"fields": fields, "line_items": [{"amount": "2.50"}], "pairs": [["Total", "1.234"]]})
    truth = only_truth(scans)
    assert truth["fields"] == {"total": ["1.234"], "due_date": [None], "tax": ["1.00", None], "ward": ["North Wing"]}
    assert (truth["line_items"], truth["pairs"]) == ([{"amount": ["2.50"]}], [["Total", "1.234"]])
    assert "title" not in truth


def test_a_corrected_result_in_another_folder(scans, tmp_path):
    edited = result(sha256=DIGEST).to_dict()
    edited["fields"] |= {"tax": "19,00", "due_date": None}
    edited["fields"]["invoice_number"]["value"] = "0043"
    truth = only_truth(scans, save(tmp_path / "out/a.pdf.json", edited).parent)
    assert truth["fields"] == {
        "invoice_number": ["0043"],
        "seller_name": ["Alderfen Joinery Ltd"],
        "invoice_date": ["2026-03-12", None],
        "total": ["-1234.50", None],
        "tax": ["19.00"],
        "due_date": [None],
    }
    assert truth["line_items"][0]["amount"] == ["462.00"]


def test_corrections_find_a_renamed_file_and_outrank_unreviewed_results(scans, tmp_path):
    box = [1, 2, 30, 12]
    fields = {
        "total": {"value": "Total: 1.234,50 €", "page": 1, "box": box, "corrected": True},
        "due_date": {"value": "03/04/2024", "page": 1, "box": box, "corrected": True},
        "invoice_date": {"value": "5 March 2024", "page": None, "box": None, "corrected": True},
        "tax": {"value": None, "page": None, "box": None, "corrected": True},
        "subtotal": {"value": "1.234", "page": 1, "box": box, "corrected": False},
    }
    save(scans / "a.pdf.json", result(sha256=DIGEST).to_dict())
    truth = only_truth(scans, save(tmp_path / "downloads/corrections (1).json", corrections(fields, "old name.pdf")))
    assert truth["fields"] == {
        "total": ["1234.50"],
        "due_date": ["2024-03-04", "2024-04-03"],
        "invoice_date": ["2024-03-05"],
        "tax": [None],
        "subtotal": ["1.234"],
    }
    assert truth["places"]["total"] == (1, tuple(box))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", {"fields": {"total": {"value": 1}}}, "a.json: fields.total"),
        ("a.json", {"line_items": [{"amount": "much"}]}, "'much' is no amount"),
        ("a.json", [1], "neither a label file"),
        ("corrections.json", corrections({}, digest="0" * 64), "its checksum differs"),
        (
            "corrections.json",
            corrections({"due_date": {"value": "3/4/24", "corrected": True}}),
            "a.pdf, due_date: '3/4",
        ),
        ("corrections.json", {"layoutgraph_corrections": 2, "documents": []}, "layoutgraph_corrections"),
        ("notes.json", {}, "found no values.csv"),
    ],
)
def test_bad_labels(scans, name, content, message):
    save(scans / name, content)
    with pytest.raises(DataError, match=message):
        only_truth(scans)


def test_damaged_json(scans):
    (scans / "a.json").write_text('{"fields": {\n"total": }}')
    with pytest.raises(DataError, match=r"not valid JSON: .* line 2"):
        only_truth(scans)
