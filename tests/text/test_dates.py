from datetime import date

import pytest
from babel import Locale
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from layoutgraph.text.dates import date_readings, is_month_name

LOCALES = [
    "en_US",
    "en_GB",
    "de",
    "de_AT",
    "fr",
    "es",
    "it",
    "nl",
    "pt",
    "pl",
    "cs",
    "hr",
    "tr",
    "sv",
    "da",
    "nb",
    "fi",
]


def country(locale):
    return "HR" if locale == "hr" else None


@pytest.mark.parametrize(
    "text",
    [
        *("Mon, 5 March 2024 14:02", "March 5th, 2024", "5th day of March, 2024", "05MAR24", "5-Mar-24", "Mar 5 '24"),
        *("20240305", "2024-03-05T14:02", "2024-03-0514:02", "2024年3月5日", "令和6年3月5日", "R6.3.5", "113年3月5日"),
        *(
            "5demarzode2024",
            "March52024",
            "5. Mä rz 2024",
            "Tue Mar 5 14:02:11 2024",
            "2024 Mar 05",
            "mar. 5 mars 2024",
        ),
        "５ March ２０２４ - 4 April 2024",
    ],
)
def test_spellings_with_one_reading(text):
    assert list(date_readings(text).values()) == [date(2024, 3, 5)]


@pytest.mark.parametrize("text", ["05/03/2024", "5. 3. 2024", "05.03.202414:02", "05.03.20 24", "05032024", "5 3 2024"])
def test_day_and_month_can_swap(text):
    assert date_readings(text) == {"DMY": date(2024, 3, 5), "MDY": date(2024, 5, 3)}


def test_a_short_year_can_stand_first():
    assert date_readings("25/12/18 8:13") == {"DMY": date(2018, 12, 25), "YMD": date(2025, 12, 18)}


@pytest.mark.parametrize("text", ["", "March 2024", "31.02.2024", "1,234.50", "14:02:11", "030 1234567", "12.50 3.00"])
def test_no_date(text):
    assert date_readings(text) == {}


@pytest.mark.parametrize("locale", LOCALES)
def test_knows_all_of_babels_month_names(locale):
    for widths in Locale.parse(locale).months.values():
        for month, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
            assert is_month_name(name)
            assert date_readings(f"17 {name.upper()} 2024", country(locale)) == {"DMY": date(2024, month, 17)}


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from([*LOCALES, "ja", "zh"]),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_reads_what_babel_writes(day, locale, length):
    assert day in date_readings(format_date(day, length, locale), country(locale)).values()


@given(st.text() | st.text("0123456789./- <>年月元mar"))
def test_any_text_gives_only_dates_of_our_time(text):
    assert all(1900 <= day.year < 2100 for day in date_readings(text).values())
