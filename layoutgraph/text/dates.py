"""Dates, in figures or with the month's name, in every order in which they can be read."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

# Babel's names in 15 languages, without accents. Loading those locales would cost more than reading an invoice.
_MONTH_NAMES = (
    "ene enero gen gennaio jaenner jan janeiro janner januar januari january janv janvier led leden ledna oca ocak "
    "sij sijecanj sijecnja sty styczen stycznia tammi tammikuu tammikuuta",
    "feb febbraio febr febrero februar februari february fev fevereiro fevr fevrier helmi helmikuu helmikuuta lut "
    "lutego luty sub subat uno unor unora velj veljaca veljace",
    "bre brezen brezna maalis maaliskuu maaliskuuta maart maerz mar marca march marco mars mart marts marz marzec "
    "marzo mrt mrz ozu ozujak ozujka",
    "abr abril apr april aprile avr avril dub duben dubna huhti huhtikuu huhtikuuta kwi kwiecien kwietnia nis nisan "
    "tra travanj travnja",
    "kve kveten kvetna mag maggio mai maio maj maja may mayis mayo mei svi svibanj svibnja touko toukokuu toukokuuta",
    "cerven cervna cvn cze czerwca czerwiec giu giugno haz haziran juin jun june junho juni junio kesa kesakuu "
    "kesakuuta lipanj lipnja",
    "cervence cervenec cvc heina heinakuu heinakuuta juil juill juillet jul julho juli julio july lip lipca lipiec "
    "lug luglio srpanj srpnja tem temmuz",
    "ago agosto agu agustos aout aug august augusti augustus elo elokuu elokuuta kol kolovoz kolovoza sie sierpien "
    "sierpnia srp srpen srpna",
    "eyl eylul ruj rujan rujna sep sept september septembre septiembre set setembro setiembre settembre syys "
    "syyskuu syyskuuta wrz wrzesien wrzesnia zar zari",
    "eki ekim loka lokakuu lokakuuta oct october octobre octubre okt oktober ott ottobre out outubro paz "
    "pazdziernik pazdziernika rij rijen rijna",
    "kas kasim lis listopad listopada listopadu marras marraskuu marraskuuta nov november novembre novembro "
    "noviembre stu studeni studenog studenoga",
    "ara aralik dec december decembre des desember dez dezember dezembro dic dicembre diciembre gru grudnia "
    "grudzien joulu joulukuu joulukuuta pro prosinac prosinca prosince prosinec",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_CROATIAN = _MONTHS | {"lip": 6, "srp": 7, "lis": 10, "listopad": 10, "listopada": 10}  # a month off Polish and Czech
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988}
_TAIWAN_ERA = 1911

_PLAIN = str.maketrans({"ł": "l", "ı": "i", "–": "-", "—": "-", "−": "-", "‐": "-", "’": "'", "°": "o"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_FILLER = "st|nd|rd|th|er|o|e|day|of|del|de"  # "5th day of March", "1º de marzo de 2024"
_LETTERS = re.compile("[a-z]+")
_GLUED_FILLER = re.compile(rf"(?:{_FILLER})*")
_YEAR = r"(?:19|20)\d\d"
_END = r"(?:(?![\d:])|(?=\d\d?:\d\d)|(?=:(?!\d)))"  # OCR may glue the time on
_GAP = rf"(?:[ .,/'-]|{_FILLER}){{0,8}}"
_MARK = r" ?[./,-] ?"
_IN_FIGURES = re.compile(
    rf"(?<!\d)(?:({_YEAR})(?:{_MARK}| )(\d\d?)(?:{_MARK}| )(\d\d?)|(\d\d?)(?:{_MARK}| )(\d\d?)(?:{_MARK}| )({_YEAR})"
    rf"|(\d\d?){_MARK}(\d\d?){_MARK}(\d\d)(?![.,]\d\d\b)){_END}"
)
_UNBROKEN = re.compile(rf"(?<!\d)\d{{8}}{_END}|^\d{{6}}$")
_EAST_ASIAN = re.compile(
    r"(令和|平成)? ?(\d{1,4}|元) ?年 ?(\d\d?) ?月 ?(\d\d?)|(令和|平成|\b[rh]) ?(\d\d?)[./](\d\d?)[./](\d\d?)"
)
# In these a month's name has been replaced by its number in angle brackets.
_WITH_NAME = {
    "YMD": re.compile(rf"(?<!\d)({_YEAR}){_GAP}<(\d+)>{_GAP}(\d\d?){_END}"),
    "DMY": re.compile(rf"(?<![\d:])(\d\d?){_GAP}<(\d+)>{_GAP}({_YEAR}|\d\d(?!{_GAP}{_YEAR})){_END}"),
    "MDY": re.compile(rf"<(\d+)>{_GAP}(\d\d?){_GAP}(?:[\d:]{{5,8}} (?:[a-z]+ )?)?({_YEAR}|(?<!\d)\d\d){_END}"),
}

Readings = dict[str, date]


def is_month_name(word: str) -> bool:
    return _plain(word).strip(".,") in _MONTHS


def date_readings(text: str, country: str | None = None) -> Readings:
    """Every valid reading of the first date in the text, by its order: "DMY", "MDY" or "YMD".

    The country matters only in Croatia, which shares names of months with its neighbours, but not their meaning.
    """
    months = _CROATIAN if country == "HR" else _MONTHS
    text = re.sub(r"([./-](?:19|20)) (\d\d)$", r"\1\2", " ".join(_plain(text).split()))
    for spelling in (text, text.replace(" ", "")):
        numbered = _LETTERS.sub(lambda word: _number_month(word[0], months), spelling)
        found = [(start, readings) for start, readings in _dates(numbered) if readings]
        if found:
            return min(found, key=lambda start_and_readings: start_and_readings[0])[1]
    return next(filter(None, map(_read_unbroken, _UNBROKEN.findall(text))), {})


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).lower()).translate(_PLAIN)


def _number_month(word: str, months: dict[str, int]) -> str:
    """The month in angle brackets if the word names one, even with its neighbours glued on ("demarzode")."""
    for start in range(min(len(word) - 2, 8)):
        if _GLUED_FILLER.fullmatch(word, 0, start):
            for name in (word[start:], word[start:].removesuffix("de"), word[start:].removesuffix("del")):
                if name in months:
                    return f"<{months[name]}>"
    return word


def _dates(text: str) -> Iterator[tuple[int, Readings]]:
    for found in _IN_FIGURES.finditer(text):
        yield found.start(), _read([part for part in found.groups() if part], "DMY", "MDY", "YMD")
    for order, pattern in _WITH_NAME.items() if "<" in text else ():
        for found in pattern.finditer(text):
            yield found.start(), _read(list(found.groups()), order)
    for found in _EAST_ASIAN.finditer(text):
        era, year, month, day = found.groups()[:4] if found[2] else found.groups()[4:]
        if offset := _ERAS.get(era, _TAIWAN_ERA if len(year) == 3 else 0):
            year = str(offset + int(year.replace("元", "1")))
        yield found.start(), _read([year, month, day], "YMD")


def _read_unbroken(digits: str) -> Readings:
    return _read([digits[:2], digits[2:4], digits[4:]], "DMY", "MDY") | _read(
        [digits[:-4], digits[-4:-2], digits[-2:]], "YMD"
    )


def _read(parts: list[str], *orders: str) -> Readings:
    readings = {}
    for order in orders:
        year, month, day = (parts[order.index(letter)] for letter in "YMD")
        if len(year) == 2:
            year = ("20" if int(year) < 70 else "19") + year
        if re.fullmatch(_YEAR, year):
            try:
                readings[order] = date(int(year), int(month), int(day))
            except ValueError:
                continue
    return readings
