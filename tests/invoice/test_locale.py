from datetime import date

import pytest
from babel.numbers import get_territory_currencies

from layoutgraph.errors import SetupError
from layoutgraph.invoice.countries import COUNTRIES
from layoutgraph.invoice.locale import DocumentLocale, check_locale, infer_locale


def locale_of(address, total, *dates, more=(), hint=None):
    return infer_locale([address, total, *dates, *more], seller=address, amounts=[total], dates=dates, hint=hint)


@pytest.mark.parametrize(
    ("address", "total", "expected"),
    [
        ("Dayton, OH 45402", "$1,200.00", ("US", ".", "MDY", "USD")),
        ("Perth WA 6000", "$1,200.00", ("AU", ".", "DMY", "AUD")),
        ("Ottawa K1A 0B1", "$12.00", ("CA", ".", None, "CAD")),
        ("Leeds LS4 2QT", "£12.00", ("GB", ".", "DMY", "GBP")),
        ("post@fjord.no", "kr 1 200,00", ("NO", ",", "DMY", "NOK")),
        ("+86 10 1234 5678", "¥1,200.00", ("CN", ".", "YMD", "CNY")),
        ("Pune, India", "¥1,18,000", ("IN", ".", "DMY", "INR")),
        ("ATU12345678", "1.200,- €", ("AT", ",", "DMY", "EUR")),
        ("3 Larch Road", "$12.00", (None, ".", None, "USD")),
    ],
)
def test_the_sellers_country_settles_signs_and_dates(address, total, expected):
    assert locale_of(address, total, "03/04/2025") == DocumentLocale(*expected, currency_printed=True)


def test_a_date_that_reads_one_way_outweighs_country_and_hint():
    locale = locale_of("Dayton, OH 45402", "$5.00", "03/04/2025", "17/04/2025", hint="en_US")
    assert locale.dates_in("03/04/2025") == [date(2025, 4, 3)]


def test_the_hint_breaks_a_tie():
    assert len(locale_of("Larch Road", "CAD 5.00", "03/04/2025").dates_in("03/04/2025")) == 2
    assert locale_of("Larch Road", "CAD 5.00", "03/04/2025", hint="en-GB").date_order == "DMY"
    assert locale_of("Larch Road", "$5.00", hint="en_NZ").currency == "NZD"
    assert locale_of("Dayton, OH 45402", "$5.00", hint="en_NZ").currency == "USD"


def test_a_short_year_stands_first_only_where_that_is_the_custom():
    assert locale_of("Tokyo, Japan", "¥500", "24/03/05").dates_in("24/03/05") == [date(2024, 3, 5)]
    assert locale_of("Larch Road", "5.00", "24/03/05").dates_in("24/03/05") == [date(2005, 3, 24)]


def test_a_code_elsewhere_outweighs_the_country():
    assert locale_of("Perth WA 6000", "$5.00", more=["All prices in USD"]).currency == "USD"


def test_a_currency_can_be_unprinted_or_ambiguous():
    unprinted = locale_of("Leeds LS4 2QT", "5.00")
    assert (unprinted.currency, unprinted.currency_printed) == ("GBP", False)
    assert locale_of("Larch Road", "5,00 kr").currency_ambiguous
    assert locale_of("Larch Road", "5.00", more=["€ 5.00", "£ 4.00"]).currency_ambiguous
    assert infer_locale([]) == DocumentLocale()


def test_check_locale():
    assert [check_locale(hint) for hint in ("de", "de-ch", "en_GB.UTF-8", "zh_Hant_TW")] == ["DE", "CH", "GB", "TW"]
    for hint in ("klingon", "en_XX", ""):
        with pytest.raises(SetupError, match="unknown locale"):
            check_locale(hint)


def test_babel_agrees_on_each_countrys_currency():
    for code, country in COUNTRIES.items():
        assert country.currency in get_territory_currencies(code, date(2025, 1, 1))
