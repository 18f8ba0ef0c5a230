import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum.iban import calc_check_digits

from layoutgraph.text.ids import clean_id, clean_tax_id, find_iban, iban_is_valid, tax_id_is_valid


@pytest.mark.parametrize(
    ("text", "clean"),
    {
        "#00042": "00042", "No. 17/B.": "17/B", ": R-2024/117,": "R-2024/117", "N° 12": "12", "nº12": "12",
        "NO1234": "NO1234", "NR-7": "NR-7", "No123": "123", "(A 12)": "A 12", "12(b)": "12(b)", "№ ００７": "007",
    }.items(),
)  # fmt: skip
def test_clean_id(text, clean):
    assert clean_id(text) == clean


@given(st.text("0123456789", min_size=18, max_size=18), st.sampled_from(["", " "]), st.sampled_from(["", " BIC ABCD"]))
def test_an_iban_is_cut_out_of_its_neighbours(account, gap, tail):
    iban = f"DE{calc_check_digits('DE00' + account)}{account}"
    assert find_iban("IBAN: " + gap.join(iban[n : n + 4] for n in range(0, 22, 4)) + tail) == iban
    assert iban_is_valid(iban)
    assert not iban_is_valid(iban[:-1] + str((int(iban[-1]) + 1) % 10))


def test_a_misread_iban_is_mended_only_if_its_checksum_then_holds():
    assert find_iban("DE89 37O4 0044 0532 0130 00") == "DE89370400440532013000"
    assert find_iban("DE88 37O4 0044 0532 0130 00") == "DE8837O400440532013000"
    assert find_iban("Account 12345678") is None


@pytest.mark.parametrize(
    ("text", "clean"),
    {
        "USt-IdNr.: DE 136 695 976": "DE136695976", "ABN 51 824 753 556": "51824753556", "VAT No. GB123": "GB123",
        "20/123/45678,": "20/123/45678", "NO 995 525 828 MVA": "NO995525828MVA",
    }.items(),
)  # fmt: skip
def test_clean_tax_id(text, clean):
    assert clean_tax_id(text) == clean


@pytest.mark.parametrize(
    ("text", "country", "valid"),
    [
        ("DE 136 695 976", None, True),
        ("DE136695977", "DE", False),
        ("CHE-107.787.577", None, True),
        ("NO 995 525 828", None, True),
        ("51 824 753 556", "AU", True),
        ("51 824 753 557", "AU", False),
        ("51 824 753 556", None, None),
        ("27AAPFU0939F1ZV", None, True),
        ("20/123/45678", "DE", None),
        ("12-3456789", "US", None),
    ],
)
def test_tax_id_checksums(text, country, valid):
    assert tax_id_is_valid(text, country) is valid
