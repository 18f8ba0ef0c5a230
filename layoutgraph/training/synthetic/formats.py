"""How an issuer spells amounts, dates and numbers."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Literal

from babel.dates import get_day_names, get_month_names

from layoutgraph.training.synthetic.countries import Country
from layoutgraph.training.synthetic.dice import Dice

_THOUSANDS = re.compile(r"(?<=\d)(?=(\d{3})+$)")
_LAKHS = re.compile(r"(?<=\d)(?=(\d\d)*\d{3}$)")
_FOREIGN = (("USD", "$"), ("USD", "USD"), ("USD", "US$"), ("EUR", "€"), ("EUR", "EUR"), ("GBP", "£"))
_PREFIXES = {
    "en": "[INV|INV|INV|IN|SI|I|Inv]",
    "de": "[RE|RE|R|RG|AR|RN]",
    "fr": "[F|FA|FAC|FC]",
    "pl": "[FV|FS|FA|F]",
    "pt": "[FT|FT|FR|FA]",
    "es": "[F|FAC|A|FV]",
}
_NUMBERS = (
    "%####", "%#####", "{p}-####", "%###", "{p}-{yyyy}-0##", "%#######", "{yyyy}-0###", "{p}%#####", "%##", "000###",
    "%#########", "{p}-00#", "{yyyy}####", "{yyyy}/0##", "{p}{yyyy}####", "%######", "00%", "{p}-00####", "%#/{yyyy}",
    "{p}/{yyyy}/0###", "{a}-%####", "{yyyy}{mm}{dd}-##", "{a}{yy}-#####", "^^^^^^^^-00##", "%#", "{p}-{yyyy}{mm}-###",
    "{p} %#/{mm}/{yyyy}", "%##-#######", "{a}/{yy}-2#/0###", "%###########", "{p} {yyyy}/%##", "%", "%##-%-%",
    "{a}-{p}-{yyyy}-#####", "{yy}-####", "@#######", "%###-####-####", "{p}_{yyyy}_###", "{yyyy}.0###", "{a} %####",
    "000%-0000####", "@@##@@####", "{yyyy}-{mm}-###", "{a}{yyyy}00000####", "%###/{a}/%", "{yy}{mm}####",
)  # fmt: skip
_CODES = (
    "%####", "%#####", "%#######", "%###", "@@-####", "@%####", "%#########", "%##", "@@@-###", "@@######", "%##-####",
    "00####", "@@@-@@-##", "%###-####-##", "@#@#@@", "%#.###.##", "@-%##", "%############", "%##/####", "@@@####@",
)  # fmt: skip


@cache
def _months(language: str, width: Literal["wide", "abbreviated"]) -> dict[int, str]:
    return dict(get_month_names(width, locale=language))


@cache
def _weekdays(language: str) -> dict[int, str]:
    return dict(get_day_names("wide", locale=language))


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def shortest(value: Decimal) -> str:
    return f"{value.normalize():f}"


def document_number(look: Dice, dice: Dice, language: str, day: date) -> str:
    """Its shape is the issuer's, its digits the document's."""
    prefix = look.settle(_PREFIXES.get(language, "[F|INV|R|FA]"))
    pattern = _NUMBERS[int(look.random() ** 1.5 * len(_NUMBERS))]
    letters = look.fill("@@[|@]")
    return dice.fill(pattern.format(p=prefix, a=letters, yyyy=day.year, yy=f"{day:%y}", mm=f"{day:%m}", dd=f"{day:%d}"))


def code(look: Dice, dice: Dice) -> str:
    return dice.fill(look.common(_CODES))


def clock(look: Dice, dice: Dice) -> str:
    shape = look.pick("{}:{:02}", "{:02}:{:02}", "{:02}:{:02}:{:02}", "{0}:{1:02} {3}")
    hour = dice.randint(1, 12) if "{3}" in shape else dice.randint(6, 23)
    return shape.format(hour, dice.randrange(60), dice.randrange(60), dice.pick("AM", "PM"))


class Formats:
    def __init__(self, look: Dice, country: Country, language: str, may_export: bool) -> None:
        self._language = language
        self.currency, self.sign, self.price_level = country.currency, look.choice(country.signs), country.price_level
        self._sign_first = look.chance(country.sign_first) and self.sign not in ("円", "元", "Euro")
        sample = look.choice(country.numbers)
        self._dates = country.dates[int(look.random() ** 1.7 * len(country.dates))]
        if not may_export and ("{month}" in self._dates or "{weekday}" in self._dates):
            self._dates = country.dates[0]  # tills and tax forms write figures
        if language != country.language:
            sample = look.pick(sample, "1,234.50")
            self._dates = look.pick(
                "{dd}.{mm}.{yyyy}", "{yyyy}-{mm}-{dd}", "{d} {month} {yyyy}", "{mon} {d}, {yyyy}", "{dd}/{mm}/{yyyy}"
            )
        if may_export and look.chance(0.25 if language != country.language else 0.03):
            (self.currency, self.sign), self.price_level = look.choice(_FOREIGN), 1
            self._sign_first = look.chance(0.7)
        self._other_dates = look.choice(country.dates) if look.chance(0.15) else self._dates
        self.places = 0 if self.currency == "JPY" else 2
        self._point = sample[-3]
        self._group = "" if sample[1].isdigit() else sample[1]
        self._grouping = _LAKHS if len(sample) > 9 else _THOUSANDS
        tight = 0.85 if self._sign_first else 0.25
        self._sign_gap = "" if look.chance(tight if len(self.sign) == 1 or "$" in self.sign else 0.04) else " "
        self._sign_gap = " " if self.sign == "Euro" else self._sign_gap
        self._code_after = self.sign == "$" and look.chance(0.06)
        self._negative = look.weighted({"-{}": 12, "- {}": 1.5, "{}-": 1.5, "({})": 2 if language == "en" else 0.1})
        self._minus_inside = look.chance(0.3)
        self._whole = look.weighted({None: 30, "": 2.5, f"{self._point}-": 0.7 if language != "en" else 0})
        self._percent = look.weighted({"{}%": 3, "{} %": 0.2 if language == "en" else 2})
        self._rate_places = look.weighted({None: 7, 2: 2, 1: 0.7})

    def rounded(self, value: Decimal) -> Decimal:
        return value.quantize(Decimal(1).scaleb(-self.places), ROUND_HALF_UP) + 0  # adding turns -0 into 0

    def number(self, value: Decimal, places: int | None = None) -> str:
        """With at least `places` decimals, and more where the value has more."""
        whole, _, fraction = shortest(value).partition(".")
        fraction = fraction.ljust(places or 0, "0")
        return self._grouping.sub(self._group, whole) + (self._point + fraction if fraction else "")

    def money(self, value: Decimal, signed: bool = False) -> str:
        if self._whole is not None and self.places and value == value.to_integral():
            text = self.number(abs(value)) + self._whole
        else:
            text = self.number(abs(value), self.places)
        inside = value < 0 and (self._minus_inside or not self._sign_first)
        if inside:
            text = self._negative.format(text)
        if signed:
            text = self._sign_gap.join((self.sign, text) if self._sign_first else (text, self.sign))
        text = self._negative.format(text) if value < 0 and not inside else text
        return f"{text} {self.currency}" if signed and self._code_after else text

    def percent(self, rate: Decimal, sign: bool = True) -> str:
        text = self.number(rate, self._rate_places)
        return self._percent.format(text) if sign else text

    def date(self, day: date, main: bool = True) -> str:
        pattern = self._dates if main else self._other_dates
        short = _months(self._language, "abbreviated")[day.month]
        return pattern.format(
            d=day.day,
            dd=f"{day.day:02}",
            dth=_ordinal(day.day),
            m=day.month,
            mm=f"{day.month:02}",
            mon=short,
            MON=short.upper(),
            month=_months(self._language, "wide")[day.month],
            yy=f"{day.year % 100:02}",
            yyyy=day.year,
            weekday=_weekdays(self._language)[day.weekday()],
        )
