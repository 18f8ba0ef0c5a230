import os
import re
import subprocess
import sys
from collections import Counter
from decimal import Decimal

import pytest
from stdnum import iban

from layoutgraph.schema import COLUMNS, FIELDS, KINDS, ROLES
from layoutgraph.training.synthetic import generate
from layoutgraph.training.synthetic.countries import countries
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.families import FAMILIES

SEEDS = range(500)


@pytest.fixture(scope="module")
def documents():
    return {seed: generate(seed, noise=False) for seed in SEEDS}


def labelled_words(document):
    return [(word, label) for page in document.pages for word, label in zip(page.page.words, page.labels, strict=True)]


def best(answer):
    return answer[0] if isinstance(answer, list) else answer


def characters(text):
    return "".join(filter(str.isalnum, text.upper()))


def figures(text):
    return re.sub(r"\D", "", text).strip("0")


def test_a_seed_gives_the_same_document_whatever_came_before():
    first = [generate(seed) for seed in range(20)]
    assert [generate(seed) for seed in reversed(range(20))] == first[::-1]
    assert first[0] != first[1]


def test_another_process_generates_the_same():
    script = (
        "from layoutgraph.training.synthetic import generate;"
        "print(ascii([(d.truth, d.pages[0].page) for d in map(generate, range(40))]))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, check=True
    )
    assert result.stdout.decode().strip() == ascii([(d.truth, d.pages[0].page) for d in map(generate, range(40))])


@pytest.mark.parametrize("issuer", [3, 6, 8])
def test_an_issuer_keeps_its_name_and_layout(issuer):
    documents = [generate(seed, issuer=issuer, noise=False) for seed in range(5)]
    for name in ("seller_name", "seller_tax_id", "iban"):
        assert len({best(document.truth["fields"][name]) for document in documents}) == 1
    assert len({document.pages[0].page.words[0] for document in documents}) == 1
    for name in ("total", "invoice_date"):
        assert len({best(document.truth["fields"][name]) for document in documents}) == 5


def test_every_language_family_and_kind_occurs(documents):
    truths = [document.truth for document in documents.values()]
    assert {truth["language"] for truth in truths} == {country.language for country in countries().values()}
    assert {truth["family"] for truth in truths} == {family.name for family in FAMILIES}
    assert {truth["kind"] for truth in truths} == set(KINDS)


def test_every_label_occurs_and_no_other(documents):
    labels = {label for document in documents.values() for _, label in labelled_words(document)}
    assert {label.role for label in labels} == set(ROLES)
    assert {name for label in labels for name in label.columns} == set(COLUMNS)
    assert {name for label in labels for name in label.fields} == set(FIELDS)


def test_words_lie_on_the_page_and_never_overlap(documents):
    for seed, document in documents.items():
        for labelled in document.pages:
            page = labelled.page
            words = sorted(page.words, key=lambda word: word.box[1])
            for index, word in enumerate(words):
                left, top, right, bottom = word.box
                assert word.text.split() == [word.text]
                assert 0 <= left < right <= page.width and 0 <= top < bottom <= page.height, (seed, word)
                for other in words[index + 1 :]:
                    if other.box[1] > bottom - 0.01:
                        break
                    assert other.box[0] > right - 0.01 or other.box[2] < left + 0.01, (seed, word, other)


def test_entities_are_consistent(documents):
    for seed, document in documents.items():
        for page in document.pages:
            roles = {label.entity: label.role for label in page.labels}
            for label in page.labels:
                assert label.role == roles[label.entity], seed
                assert all(label.role == "value" and roles[key] == "key" for key in label.keys), seed
                assert (label.row is None) == (label.columns == ("none",)), seed
                assert not label.fields & label.unsure, seed


def test_labelled_words_spell_the_truth(documents):
    for seed, document in documents.items():
        words = labelled_words(document)
        for name, answer in document.truth["fields"].items():
            printed = "".join(word.text for word, label in words if name in label.fields)
            may_be_absent = answer is None or (isinstance(answer, list) and None in answer)
            if name == "currency":
                continue
            assert bool(printed) != may_be_absent, (seed, name)
            if printed and FIELDS[name] == "amount":
                assert figures(best(answer)) in re.sub(r"\D", "", printed), (seed, name)
            elif printed and FIELDS[name] != "date":
                assert characters(best(answer).casefold()) in characters(printed.casefold()), (seed, name)


def test_each_item_is_one_row(documents):
    for seed, document in documents.items():
        rows = {}
        for number, page in enumerate(document.pages):
            for word, label in zip(page.page.words, page.labels, strict=True):
                if label.columns == ("amount",) and label.role == "value":
                    rows[number, label.row] = rows.get((number, label.row), "") + word.text
        amounts = [figures(best(item["amount"])) for item in document.truth["line_items"]]
        assert [figures(text) for text in rows.values()] == amounts, seed


def test_sums_add_up(documents):
    checked = Counter()
    for seed, document in documents.items():
        if document.truth["kind"] == "other":
            continue
        bill = Draft(seed, seed).bill
        fields = {name: best(answer) for name, answer in document.truth["fields"].items()}
        items = [{name: best(answer) for name, answer in item.items()} for item in document.truth["line_items"]]
        total, tax = Decimal(fields["total"]), Decimal(fields["tax"] or 0)
        charged = sum(Decimal(item["amount"]) for item in items) - bill.discount + bill.shipping + bill.fee
        assert charged + (0 if bill.gross_prices else tax) + bill.rounding == total, seed
        if not (bill.discount or bill.shipping or bill.fee):
            assert Decimal(fields["subtotal"]) + tax + bill.rounding == total, seed
            checked["subtotal"] += 1
        for item in items:
            if item["quantity"] and item["unit_price"] and "discount" not in item:
                product = Decimal(item["quantity"]) * Decimal(item["unit_price"])
                assert abs(product - Decimal(item["amount"])) <= Decimal(
                    "0.5" if "." not in item["amount"] else "0.005"
                )
                checked["product"] += 1
        if fields["iban"]:
            assert iban.is_valid(fields["iban"], check_country=False), seed
            checked["iban"] += 1
    assert len(checked) == 3


def test_other_pages_have_no_fields(documents):
    others = [document for document in documents.values() if document.truth["kind"] == "other"]
    assert others
    for document in others:
        assert not any(document.truth["fields"].values()) and not document.truth["line_items"]
        assert not any(label.fields or label.unsure for _, label in labelled_words(document))


def test_noise_changes_about_half_and_leaves_the_truth(documents):
    noisy = {seed: generate(seed) for seed in range(80)}
    assert 28 < sum(document.pages != documents[seed].pages for seed, document in noisy.items()) < 60
    for seed, document in noisy.items():
        assert document.truth == documents[seed].truth
        assert all(word.text and word.box[0] < word.box[2] for word, _ in labelled_words(document))
