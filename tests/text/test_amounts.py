from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.text.amounts import amount_readings, parse_amount

SPELLINGS = {
    "EUR 1.234,50*": "1234.50", "12,50 A": "12.50", "2 x": "2", "3 Stk.": "3", "19%": "19", "19 % 4,75": "4.75",
    "1 234,50 €": "1234.50", "CHF 1’234.50": "1234.50", "INR 12,34,567.00": "1234567.00", "1,23,456": "123456",
    "1.205,- €": "1205", "Fr. 12.–": "12", "Rs.500/-": "500", "120:-": "120", "1.234,50- €": "-1234.50",
    "12,50 €-": "-12.50", "$(1,234.50)": "-1234.50", "($5.00)": "-5.00", "(19%)": "19", "45.00 CR": "-45.00",
    "45.00CR": "-45.00", "−7,00": "-7.00", "-$7.00": "-7.00", "EUR -7,00": "-7.00", "- US$ 7.00": "-7.00",
    "▲1,200": "-1200", "￥１，２００": "1200", "¥1.200": "1200", "12€50": "12.50", "$.50": "0.50", "0,125": "0.125",
    "1,2345": "1.2345", "1,234.567": "1234.567", "12, 50": "12.50", "12 .50": "12.50", "1.234.56": "1234.56",
    "1.234.567": "1234567", "12 50": "12.50", "Total....12.00": "12.00", "-0.00": "0.00", "12,50 100": "12.50",
    "10-12": "10", "1, 234.50": "1234.50",
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), SPELLINGS.items())
def test_spellings(text, value):
    assert str(parse_amount(text)) == value


@pytest.mark.parametrize("text", ["", "EUR", "-", "05.03.2024", "..."])
def test_no_amount(text):
    assert parse_amount(text) is None


def test_the_decimal_mark_settles_only_what_is_ambiguous():
    assert amount_readings("1.234") == [1234, Decimal("1.234")]
    assert parse_amount("1.234", ".") == Decimal("1.234")
    assert parse_amount("1.234", ",") == 1234
    assert parse_amount("12.50", ",") == Decimal("12.50")


@given(
    st.decimals(-(10**8), 10**8, places=2),
    st.sampled_from(["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "nl_NL", "sv_SE", "pt_BR", "pl_PL"]),
    st.sampled_from(["EUR", "USD", "CHF", "INR"]),
    st.sampled_from(["standard", "accounting"]),
)
def test_reads_what_babel_writes(value, locale, currency, style):
    assert parse_amount(format_currency(value, currency, locale=locale, format_type=style)) == value


@given(st.text() | st.text("0123456789.,' -()€%"), st.sampled_from([None, ".", ","]))
def test_any_text_gives_one_of_its_readings(text, mark):
    assert parse_amount(text, mark) in (amount_readings(text) or [None])
