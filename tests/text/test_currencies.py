import pytest
from babel.numbers import list_currencies
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.text.currencies import CODES, currencies_in


@pytest.mark.parametrize(
    ("text", "code"),
    {
        "12,50€": "EUR", "Amount (eur)": "EUR", "$12.00 CAD": "CAD", "US$5": "USD", "R$ 5,00": "BRL", "AUD$5": "AUD",
        "12,50 zł": "PLN", "1,200円": "JPY", "RM12.50": "MYR", "Total RM 12.50": "MYR", "TRY 12,50": "TRY",
        "in US Dollars": "USD", "12,00 kn": "HRK", "TL": "TRY",
    }.items(),
)  # fmt: skip
def test_one_meaning(text, code):
    assert currencies_in(text) == (code,)


def test_shared_signs_give_the_likeliest_first():
    assert currencies_in("Total$5")[:3] == ("USD", "CAD", "AUD")
    assert currencies_in("￥500") == ("JPY", "CNY")
    assert currencies_in("12,50 kr")[:3] == ("SEK", "NOK", "DKK")


@pytest.mark.parametrize("text", ["ALL PRICES", "TRY OUR 2 NEW CUPS", "TOP 10", "Europe", "Ft Worth", "audit", "12.50"])
def test_words_are_no_currencies(text):
    assert currencies_in(text) == ()


def test_babel_knows_every_code():
    assert list_currencies() >= CODES


@given(st.text() | st.text("$€¥ 12.usdkrRM"))
def test_any_text_gives_only_codes(text):
    assert set(currencies_in(text)) <= CODES
