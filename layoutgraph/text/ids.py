"""Document numbers, IBANs and tax ids: tidied as printed, and checked where they carry a checksum."""

import re
import unicodedata
from importlib import import_module

_NUMBER_SIGN = re.compile(r"(?:[\s#:.*]|-\s|n\.?\s?[°º]|(?:no|nr|num)(?:[.:#]|\s)|(?-i:No)(?=\d))+", re.IGNORECASE)
_TAX_KEY = re.compile(
    r"^.*:|^(?:(?:VAT|ABN|GSTIN|GST|HST|EIN|NIF|CIF|NIP|OIB|CNPJ|RFC|TVA|BTW|UID|IVA|REG|ID|NO(?=\W+[A-Z]{2}\d|\.))\b\W*)+"
)
_DIGIT_LOOK_ALIKES = str.maketrans("OQDILSBZ", "00011582")
_SHORTEST_IBAN = 15
_DOMAIN = re.compile(r"(?:@|www\.|//)([\w.-]+)\.\w+")

_VAT_PREFIXES = "AT BE BG CH CY CZ DE DK EE EL ES FI FR GB HR HU IE IT LT LU LV MT NL NO PL PT RO SE SI SK"
# The shapes that tell what kind of id this is, with its module in stdnum. Under None: in any country.
_TAX_ID_SHAPES = (
    (None, rf"(?:{_VAT_PREFIXES.replace(' ', '|')})[A-Z\d]{{0,2}}\d{{6,}}[A-Z\d]{{0,4}}", "vatin"),
    (None, r"\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]", "in_.gstin"),
    (None, r"\d{9}RT\d{4}", "ca.bn"),
    ("AU", r"\d{11}", "au.abn"),
    ("BR", r"\d{14}", "br.cnpj"),
    ("CN", r"9[A-Z\d]{17}", "cn.uscc"),
    ("ES", r"[A-Z]\d{7}[A-Z\d]|\d{8}[A-Z]", "es.nif"),
    ("FI", r"\d{8}", "fi.ytunnus"),
    ("GB", r"\d{9}", "gb.vat"),
    ("HR", r"\d{11}", "hr.oib"),
    ("IT", r"\d{11}", "it.iva"),
    ("PL", r"\d{10}", "pl.nip"),
    ("PT", r"\d{9}", "pt.nif"),
)


def clean_id(text: str) -> str:
    """An id without the "#", "No." or colon before it and the punctuation after it."""
    text = " ".join(text.split())
    if sign := _NUMBER_SIGN.match(text.replace("№", "#").replace("：", ":").replace("＃", "#")):
        text = text[sign.end() :]
    text = unicodedata.normalize("NFKC", text).rstrip(" .,;:*|-/。")
    if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        return text[1:-1].strip()
    return text if "(" in text else text.rstrip(") ")


def find_iban(text: str) -> str | None:
    """The IBAN in the text, without spaces and cut to its country's length; one with a right checksum if there is one.

    A letter where the country's format has a digit is taken for the digit that it looks like.
    """
    from stdnum import numdb

    compact, found = _compact(text), []
    for start in re.finditer(r"(?=[A-Z]{2}(?:[\dO]\d|\dO))", compact):
        rest = compact[start.start() :]
        if layout := numdb.get("iban").info(rest[:2])[0][1].get("bban"):
            kinds = "aann" + "".join(kind * int(count) for count, kind in re.findall(r"(\d+)!(\w)", layout))
            pairs = list(zip(rest, kinds, strict=False))
            misread = sum(kind == "n" and not sign.isdigit() for sign, kind in pairs)
            iban = "".join(sign.translate(_DIGIT_LOOK_ALIKES) if kind == "n" else sign for sign, kind in pairs)
            if len(iban) >= _SHORTEST_IBAN and misread <= len(iban) // 3:
                found.append(iban if iban_is_valid(iban) else rest[: len(kinds)])
    return max(found, key=iban_is_valid, default=None)


def iban_is_valid(iban: str) -> bool:
    from stdnum.iban import is_valid

    return bool(is_valid(iban, check_country=False))  # national rules need bank lists, which go out of date


def clean_tax_id(text: str) -> str:
    """A tax id in capitals, without its key and without spaces."""
    return clean_id(_TAX_KEY.sub("", unicodedata.normalize("NFKC", text).upper().strip()).replace(" ", ""))


def tax_id_is_valid(text: str, country: str | None) -> bool | None:
    """Whether the checksum is right. None where none is known, or the kind of id isn't certain."""
    compact = _compact(clean_tax_id(text))
    if re.fullmatch(r"CHE\d{9}", compact):
        compact += "MWST"  # the Swiss VAT id is the company id with this suffix, which is often left off
    elif re.fullmatch(r"NO\d{9}", compact):
        compact += "MVA"
    for place, shape, module in _TAX_ID_SHAPES:
        if place in (None, country) and re.fullmatch(shape, compact):
            return bool(import_module(f"stdnum.{module}").is_valid(compact))
    return None


def domains_in(text: str) -> list[str]:
    """The first web and e-mail domains, without their last part: "example" and "shop.example"."""
    return _DOMAIN.findall(text)[:20]


def _compact(text: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", unicodedata.normalize("NFKC", text).upper())
