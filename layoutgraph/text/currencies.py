"""What a currency's sign, code or name can mean."""

import re
import unicodedata
from functools import lru_cache

# ISO 4217 codes that have been legal tender since 2015.
_CODES_IN_USE = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BYR BZD CAD CDF
    CHF CLP CNY COP CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD
    HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD
    MAD MDL MGA MKD MMK MNT MOP MRO MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN
    PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STD STN SYP SZL THB TJS TMT TND TOP TRY
    TTD TWD TZS UAH UGX USD UYU UZS VEF VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG ZWL
"""
CODES = frozenset(_CODES_IN_USE.split())
# These are no word or common abbreviation. Any other code counts only as "CODE 12.50", with nothing else around it.
_PLAIN_CODES = "EUR USD GBP CHF CAD AUD NZD JPY CNY INR SEK NOK DKK PLN CZK HUF HRK BRL MXN SGD HKD MYR ZAR AED KRW THB"
_DOLLARS = "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP"
_CROWNS = "SEK NOK DKK ISK"
_RUPEES = "INR PKR LKR NPR"

_SIGNS = {
    "€": "EUR", "£": "GBP", "$": _DOLLARS, "¥": "JPY CNY", "円": "JPY", "元": "CNY TWD", "人民币": "CNY", "₹": "INR",
    "₺": "TRY", "₩": "KRW", "₽": "RUB", "₴": "UAH", "₪": "ILS", "฿": "THB", "₫": "VND", "₱": "PHP", "₦": "NGN",
    "us$": "USD", "u$s": "USD", "$us": "USD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "can$": "CAD",
    "cdn$": "CAD", "nz$": "NZD", "s$": "SGD", "sg$": "SGD", "hk$": "HKD", "r$": "BRL", "mx$": "MXN", "nt$": "TWD",
}  # fmt: skip
_NAMES = {
    "euro": "EUR", "euros": "EUR", "sterling": "GBP", "dollar": _DOLLARS, "dollars": _DOLLARS, "us dollar": "USD",
    "us dollars": "USD", "u.s. dollars": "USD", "canadian dollars": "CAD", "australian dollars": "AUD", "rmb": "CNY",
    "rupees": _RUPEES, "zł": "PLN", "kč": "CZK", "ringgit": "MYR", "franken": "CHF", "sfr": "CHF", "kronor": "SEK",
}  # fmt: skip
# Money only beside a figure, or alone.
_ABBREVIATIONS = {
    "kr": _CROWNS, "Kr": _CROWNS, "KR": _CROWNS, "zl": "PLN", "Kc": "CZK", "kn": "HRK", "Kn": "HRK", "Ft": "HUF",
    "lei": "RON", "TL": "TRY", "Rs": _RUPEES, "RS": _RUPEES, "RM": "MYR", "Rp": "IDR", "Fr": "CHF", "yen": "JPY",
}  # fmt: skip
_MEANINGS = _SIGNS | _NAMES | {code.lower(): code for code in _PLAIN_CODES.split()}

_MENTION = re.compile(r"(?:u\.?s\.?|canadian|australian) dollars?|\$us(?!d)|u\$s|[a-zÀ-ž]+\$?|人民币|[^\w\s]|[円元]")
# Rs, RM and Rp are never glued to the end of a figure, but a part's code may end so.
_ABBREVIATION = re.compile(
    r"(?:^|(?<=\d)(?!R)|(?<=[\d-] ))([A-Za-z]{2,3})\.?(?:$|(?= ?-?\d))|\b([A-Za-z]{2,3})\.? ?-?\d+[.,]\d"
)
_CODE_AND_AMOUNT = re.compile(r"\W*(?:([A-Z]{3})\W*\d[\d\W]*[.,]\d+|\d[\d\W]*[.,]\d+ ?([A-Z]{3}))\W*")


@lru_cache(maxsize=4096)
def currencies_in(text: str) -> tuple[str, ...]:
    """The ISO codes that the signs, codes and names in this text can mean, the likeliest first.

    A code narrows a sign: "$12.00 CAD" is only CAD.
    """
    text = unicodedata.normalize("NFKC", text).strip()
    meanings = []
    for mention in _MENTION.findall(text.lower()):
        if mention.endswith("$") and mention not in _MEANINGS:  # "AUD$", or any word with the sign glued on
            meanings += [_MEANINGS.get(mention[:-1]), _DOLLARS]
        else:
            meanings.append(_MEANINGS.get(mention))
    meanings += [_ABBREVIATIONS.get(after or before) for after, before in _ABBREVIATION.findall(text)]
    if (found := _CODE_AND_AMOUNT.fullmatch(text)) and (code := found[1] or found[2]) in CODES:
        meanings.append(code)
    options = [meaning.split() for meaning in meanings if meaning]
    certain = [codes[0] for codes in options if len(codes) == 1]
    open_ended = [code for codes in options if not set(codes) & set(certain) for code in codes]
    return tuple(dict.fromkeys(certain + open_ended))


def is_bare_currency(text: str) -> bool:
    """A sign or code with nothing beside it."""
    return len(text) <= 5 and not any(map(str.isdigit, text)) and bool(currencies_in(text))
