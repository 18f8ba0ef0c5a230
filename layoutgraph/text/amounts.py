"""Amounts and quantities, however their separators, sign and currency are written."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

_LOOK_ALIKES = str.maketrans(dict.fromkeys("−–—‒‐‑▲△", "-") | dict.fromkeys("’‘´`ʼ", "'") | {"·": ".", "‚": ","})
_NUMBER = re.compile(
    r"""
    (?: \d{1,3} (?:\ \d{3}(?!\d))+      # grouped by spaces
      | \d+
      | (?<![^\W_]) (?<![.,]) (?=[.,]\d)  # ".50", but not "Rs.50" or a row of dots
    )
    (?: [.,'] \d+ | (?:[.,]\ |\ [.,]\ ?) \d{2,3}(?!\d) )*  # OCR strews spaces around the marks
    """,
    re.VERBOSE,
)
_SIGN_AS_MARK = re.compile(r"(?<![\d.,])(\d+) ?[€$£](\d\d)(?![\d.,])")  # 12€50
_MARK_LOST = re.compile(r"^(\D*\d+) (\d\d\D*)$")  # 12 50: cents in a box of their own
_CURRENCY = r"(?:[^\W\d]{0,3}[^\w\s()%-]?|[^\W\d]{4})"
_MINUS_BEFORE = re.compile(rf"(?<![\d-])- ?{_CURRENCY} ?$")
_MINUS_AFTER = re.compile(rf"(?![.,:/] ?-) ?{_CURRENCY} ?(?:-(?! ?[\d-]|[a-z])|CR\b)")  # "12,-" is a whole amount
_OPENING = re.compile(rf"\( ?{_CURRENCY} ?$")
_CLOSING = re.compile(rf" ?{_CURRENCY} ?\)")
_WITHOUT_CENTS = re.compile("[¥円₩]|JPY|KRW")


def parse_amount(text: str, decimal_mark: str | None = None) -> Decimal | None:
    """The first number of the text, with its printed decimals. A percentage counts only if there is no other.

    `decimal_mark` settles "1.234", which is otherwise read as a thousand and more.
    """
    readings = _readings(text)
    return readings.get(decimal_mark, next(iter(readings.values()), None))


def amount_readings(text: str) -> list[Decimal]:
    """Every value that `parse_amount` can give for this text, the likeliest first."""
    return list(_readings(text).values())


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[str | None, Decimal]:
    """Values by the decimal mark that they need; under None where the number can be read in only one way."""
    text = " ".join(unicodedata.normalize("NFKC", text.translate(_LOOK_ALIKES)).split())
    text = _MARK_LOST.sub(r"\1.\2", _SIGN_AS_MARK.sub(r"\1.\2", text)) if "%" not in text else text
    numbers = [number for number in _NUMBER.finditer(text) if number[0]]
    for number in sorted(numbers, key=lambda found: text.startswith(("%", " %"), found.end())):
        if readings := _unsigned(number[0], whole=bool(_WITHOUT_CENTS.search(text))):
            negative = _is_negative(text[max(0, number.start() - 12) : number.start()], text[number.end() :])
            return {mark: value.copy_negate() if negative and value else value for mark, value in readings.items()}
    return {}


def _unsigned(number: str, *, whole: bool) -> dict[str | None, Decimal]:
    parts = re.split(r"(\D+)", number)
    groups, marks = parts[::2], [mark.strip() or " " for mark in parts[1::2]]
    if not marks:
        return {None: Decimal(number)}
    *leading, last = groups
    if len(leading) > 1 and (len(leading[-1]) != 3 or any(len(group) not in (2, 3) for group in leading[1:])):
        is_lakh = len(last) == 3 and all(len(group) == 2 for group in leading[1:])
        return {None: Decimal("".join(groups))} if is_lakh else {}  # else a date or a code
    grouped, fraction = Decimal("".join(groups)), Decimal(f"{''.join(leading) or 0}.{last}")
    if len(last) != 3:
        return {None: fraction}
    if marks[-1] in " '" or marks[-1] in marks[:-1]:
        return {None: grouped}
    if not groups[0] or groups[0].startswith("0") or len(groups[0]) > 3:
        return {None: fraction}
    if whole:
        return {None: grouped}
    if len(marks) > 1:
        return {None: fraction}
    return {"," if marks[0] == "." else ".": grouped, marks[0]: fraction}


def _is_negative(before: str, after: str) -> bool:
    in_brackets = _OPENING.search(before) and _CLOSING.match(after)
    return bool(in_brackets or _MINUS_BEFORE.search(before) or _MINUS_AFTER.match(after))
