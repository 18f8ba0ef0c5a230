"""Values as people write them, turned into values as results spell them."""

import re
from collections.abc import Iterable, Sequence

from layoutgraph.document import spell
from layoutgraph.errors import DataError
from layoutgraph.invoice.countries import Country
from layoutgraph.schema import ValueType
from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings
from layoutgraph.text.ids import clean_id
from layoutgraph.training.dataset.entry import Written

_FIGURE = re.compile(r"[-−–+(]? ?(?P<before>[^\d\s(]{0,4}) ?-?\d[\d.,'’ ]*(?:[.,]-)? ?(?P<after>[^\d\s)-]{0,4})[-)]?")
_CENTS = re.compile(r"\d([.,])\d\d?(?![\d.,])")
_ROUNDED = re.compile(r"\d[.,]?\d*E\+\d+")
_MONEY_WORDS = frozenset({"amount", "total", "sum", "price", "cost", "fee", "charge", "balance", "net", "gross"})
_DAY_FIRST = re.compile(r"\d\d?\. ?\d\d?\. ?\d")  # nobody writes month.day.year


def _is_figure(text: str) -> bool:
    found = _FIGURE.fullmatch(text)
    return bool(found and all(map(currencies_in, filter(None, found.groups()))) and parse_amount(text) is not None)


def infer_type(name: str, texts: Sequence[str]) -> ValueType:
    """By what most of the values look like. Whole numbers are ids, unless the name speaks of money."""

    def most(alike: Iterable[object]) -> bool:
        return 2 * sum(map(bool, alike)) > len(texts)

    words = set(name.split("_"))
    if most(("date" in words or _is_only_date(text)) and date_readings(text) for text in texts):
        return "date"
    if most(map(_is_figure, texts)) and (words & _MONEY_WORDS or any(map(_is_money, texts))):
        return "amount"
    return "id" if most(map(_is_code, texts)) else "text"


def _is_code(text: str) -> bool:
    return any(map(str.isdigit, text)) and not any(word.isalpha() and len(word) > 3 for word in text.split())


def _is_only_date(text: str) -> bool:
    """Ids such as 20240305 or AB-24-03-05 can be read as dates too."""
    return not text.isdigit() and not re.match(r"[A-Za-z]+[-/#]?\d+[-/]\d+[-/]", text) and len(text) < 32


def _is_money(text: str) -> bool:
    return _is_figure(text) and bool(_CENTS.search(text) or currencies_in(text))


def _orders(text: str) -> set[str]:
    """The orders in which a date can be read. A year of two digits stands first only if nothing else fits."""
    orders = set(date_readings(text))
    orders = orders - {"YMD"} or orders
    return {"DMY"} if "DMY" in orders and _DAY_FIRST.match(text) else orders


class Spelling:
    """How one file writes dates and amounts: as those of its values show that can be read in only one way."""

    def __init__(self, values: Iterable[tuple[ValueType, Written]], country: Country | None) -> None:
        orders, marks = set(), set()
        for kind, written in values:
            for text in filter(None, written.answers if not (written.plain or written.place) else ()):
                if kind == "date" and not any(map(str.isalpha, text)) and len(possible := _orders(text)) == 1:
                    orders |= possible - {"YMD"}
                elif kind == "amount":
                    marks.update(_CENTS.findall(text))
        self._order = orders.pop() if len(orders) == 1 else country and country.date_order
        self._mark = marks.pop() if len(marks) == 1 else country and country.decimal_mark

    def answers(self, written: Written, kind: ValueType, where: str) -> list[str | None]:
        """A value that was clicked keeps all its readings, since it is the place that is taught."""
        answers: list[str | None] = []
        for text in written.answers:
            readings = self._readings(text, kind, written, where) if text else [None]
            if not readings:
                raise DataError(f"{where}: {text!r} is no {kind}")
            if len(readings) > 1 and not written.place:
                choice = " or ".join(map(str, readings))
                raise DataError(f"{where}: {text!r} is ambiguous; write {choice}, or give --locale, such as en_GB")
            answers += readings
        return answers

    def _readings(self, text: str, kind: ValueType, written: Written, where: str) -> Sequence[str | None]:
        if kind in ("id", "amount") and _ROUNDED.fullmatch(text):
            raise DataError(f"{where}: the spreadsheet has rounded {text!r}; format the column as text")
        if kind == "date":
            orders, days = _orders(text), date_readings(text)
            chosen = [self._order] if self._order in days and not written.place else orders
            return sorted({spell(days[order]) for order in chosen if order})
        if kind == "amount":
            mark = "." if written.plain else None if written.place else self._mark
            values = {parse_amount(text, one) for one in mark or ".,"} if written.place or _is_figure(text) else set()
            return sorted(spell(value) for value in values if value is not None)
        return [clean_id(text) or text if kind == "id" and not written.plain else text]
