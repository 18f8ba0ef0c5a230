"""How one document writes money and dates, inferred from the document itself."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from layoutgraph.errors import SetupError
from layoutgraph.invoice.countries import COUNTRIES, country_clues, country_of_language
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings

_SELLER_WEIGHT = 2  # on top of the page, of which the seller's text is a part
_OWN_CURRENCY = {country.currency: code for code, country in COUNTRIES.items() if country.currency != "EUR"}
_CENTS = re.compile(r"(?<![\d.,/-])\d+(?:[.,' ]\d{3})*([.,])\d\d(?![\d/:]|[.,-]\d)")
_DATE_IN_FIGURES = re.compile(r"(?<![\d./-])\d\d?([./-])\d\d?\1(?:\d{4}|\d\d)(?!\d|[./-]\d)")


@dataclass(frozen=True, slots=True)
class DocumentLocale:
    country: str | None = None  # the seller's
    decimal_mark: str | None = None
    date_order: str | None = None  # "DMY", "MDY" or "YMD". None: nothing on the page settles it
    currency: str | None = None
    currency_printed: bool = False  # a sign or code is on the page; else the currency follows from the country
    currency_ambiguous: bool = False

    def dates_in(self, text: str) -> list[date]:
        """What the first date of this text can mean here, the likeliest first. Several: it is ambiguous."""
        readings = date_readings(text, self.country)
        if self.date_order in readings:
            return [readings[self.date_order]]
        orders = ("MDY", "DMY") if self.currency in ("USD", "CAD") else ("DMY", "MDY")
        # A two-digit year stands first only where that is the custom, or nothing else fits.
        return list(dict.fromkeys(readings[order] for order in orders if order in readings) or readings.values())


def check_locale(hint: str) -> str:
    """The country that a locale such as "de_CH", "en-GB" or "fr" stands for."""
    from babel.core import get_global

    language, *rest = re.split("[_-]", hint.partition(".")[0])
    likely = get_global("likely_subtags").get(language.lower(), "")
    country = (rest or likely.split("_"))[-1].upper()
    if not likely or country not in COUNTRIES:
        raise SetupError(f"unknown locale {hint!r}: give one like en_US or de_CH, in {' '.join(sorted(COUNTRIES))}")
    return country


def infer_locale(
    lines: Sequence[str],
    *,
    seller: str = "",
    amounts: Sequence[str] = (),
    dates: Sequence[str] = (),
    hint: str | None = None,
) -> DocumentLocale:
    """Infer the locale from all the document's phrases.

    `seller` is the text of the seller's address, tax id and IBAN; `amounts` and `dates` are the texts of the money
    fields, the total first, and of the date fields. `hint` only breaks ties.
    """
    text = "\n".join(lines)
    hinted = check_locale(hint) if hint else None
    language = country_of_language(text)
    mentions = Counter(filter(None, map(currencies_in, lines)))
    on_total = next(filter(None, map(currencies_in, amounts)), ())
    places = _likely_countries(text, seller, language, on_total or max(mentions, key=mentions.__getitem__, default=()))
    country = places[0] if places else None
    currency, ambiguous = _currency(on_total, mentions, places, hinted)
    customs = COUNTRIES.get(country or hinted or "")
    mark = _decimal_mark("\n".join(amounts)) or _decimal_mark(text) or (customs.decimal_mark if customs else None)
    customary = _order_by_custom(dates, country, language, currency)
    order = _order_shown(dates, lines, customary) or customary or (COUNTRIES[hinted].date_order if hinted else None)
    return DocumentLocale(country, mark, order, currency, bool(on_total or mentions), ambiguous)


def _likely_countries(text: str, seller: str, language: str | None, currencies: tuple[str, ...]) -> list[str]:
    clues = country_clues(text)
    clues.update({country: _SELLER_WEIGHT * weight for country, weight in country_clues(seller).items()})
    if language:
        clues[language] += 2
    if len(currencies) == 1 and currencies[0] in _OWN_CURRENCY:
        clues[_OWN_CURRENCY[currencies[0]]] += 1 if currencies == ("USD",) else 3  # all the world bills in USD
    return sorted(clues, key=lambda country: (-clues[country], COUNTRIES[country].currency not in currencies))


def _currency(
    on_total: tuple[str, ...], mentions: Counter[tuple[str, ...]], places: list[str], hinted: str | None
) -> tuple[str | None, bool]:
    """The currency of the total, and whether it is a guess."""
    local = [COUNTRIES[country].currency for country in (*places, hinted) if country]
    ranked = sorted(mentions, key=lambda codes: (-mentions[codes], not set(codes) & set(local[:1])))
    if not on_total and not ranked:
        return (local[0] if local else None), False
    options = on_total or ranked[0]
    if places[:1] == ["IN"] and options == currencies_in("¥"):  # OCR reads the rupee sign as this one
        return "INR", False
    rivals = [codes for codes in ranked if not set(codes) & set(options)]
    contested = not on_total and bool(rivals) and 2 * mentions[rivals[0]] > mentions[options]
    spelled_out = [codes[0] for codes in ranked if len(codes) == 1]
    for code in (*spelled_out, *local):
        if code in options:
            return code, contested
    return options[0], contested or (len(options) > 1 and options[0] != "USD")


def _decimal_mark(text: str) -> str | None:
    marks = _CENTS.findall(text)
    points, commas = marks.count("."), marks.count(",")
    return None if points == commas else "." if points > commas else ","


def _order_shown(dates: Sequence[str], lines: Sequence[str], customary: str | None) -> str | None:
    """The order of the dates on the page that can be read in only one way, among those written like the fields."""
    marks = {found[1] for text in dates for found in _DATE_IN_FIGURES.finditer(text)}
    for texts in (dates, lines):
        shown = set()
        for found in _DATE_IN_FIGURES.finditer("\n".join(texts)):
            orders = set(date_readings(found[0]))
            if customary != "YMD" and len(orders) > 1:
                orders.discard("YMD")
            if len(orders) == 1 and (found[1] in marks or not marks):
                shown |= orders
        if len(shown) == 1:
            return shown.pop()
    return None


def _order_by_custom(
    dates: Sequence[str], country: str | None, language: str | None, currency: str | None
) -> str | None:
    if country == "CA":
        return None
    place = language or country
    order = COUNTRIES[place].date_order if place else None
    dotted = any(found[1] == "." for text in dates for found in _DATE_IN_FIGURES.finditer(text))
    return order or ("DMY" if dotted or currency == "EUR" else None)
