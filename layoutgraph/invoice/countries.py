"""How countries write money and dates, and the marks by which a page gives its country away."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple


class Country(NamedTuple):
    currency: str
    date_order: str | None  # None: both day first and month first are common
    decimal_mark: str | None
    phone: str
    clues: str  # its names, and words found only on its papers; "_" stands for a space


COUNTRIES = {
    "US": Country("USD", "MDY", ".", "", "usa united_states"),
    "GB": Country("GBP", "DMY", ".", "44", "uk united_kingdom england scotland great_britain sort_code"),
    "CA": Country(
        "CAD",
        None,
        None,
        "",
        "canada hst qst tvq ontario quebec québec alberta toronto vancouver montreal montréal calgary",
    ),
    "AU": Country("AUD", "DMY", ".", "61", "australia abn bsb bpay sydney melbourne brisbane"),
    "NZ": Country("NZD", "DMY", ".", "64", "new_zealand auckland"),
    "IE": Country("EUR", "DMY", ".", "353", "ireland"),
    "DE": Country("EUR", "DMY", ",", "49", "deutschland germany hrb amtsgericht steuernummer"),
    "AT": Country("EUR", "DMY", ",", "43", "österreich austria wien firmenbuch"),
    "CH": Country("CHF", "DMY", ".", "41", "schweiz suisse svizzera switzerland zürich"),
    "FR": Country("EUR", "DMY", ",", "33", "france siret siren rcs cedex"),
    "BE": Country("EUR", "DMY", ",", "32", "belgium belgië belgique"),
    "NL": Country("EUR", "DMY", ",", "31", "nederland netherlands kvk"),
    "LU": Country("EUR", "DMY", ",", "352", "luxembourg luxemburg"),
    "ES": Country("EUR", "DMY", ",", "34", "españa spain irpf"),
    "PT": Country("EUR", "DMY", ",", "351", "portugal atcud contribuinte"),
    "IT": Country("EUR", "DMY", ",", "39", "italia italy partita_iva codice_fiscale"),
    "GR": Country("EUR", "DMY", ",", "30", "greece"),
    "FI": Country("EUR", "DMY", ",", "358", "suomi finland tunnus"),
    "SK": Country("EUR", "DMY", ",", "421", "slovensko slovakia"),
    "SI": Country("EUR", "DMY", ",", "386", "slovenija slovenia"),
    "EE": Country("EUR", "DMY", ",", "372", "eesti estonia"),
    "HR": Country("EUR", "DMY", ",", "385", "hrvatska croatia oib"),
    "PL": Country("PLN", "DMY", ",", "48", "polska poland nip regon"),
    "CZ": Country("CZK", "DMY", ",", "420", "česká_republika czech_republic czechia praha"),
    "HU": Country("HUF", "YMD", ",", "36", "magyarország hungary adószám"),
    "RO": Country("RON", "DMY", ",", "40", "românia romania"),
    "SE": Country("SEK", "YMD", ",", "46", "sverige sweden bankgiro plusgiro"),
    "NO": Country("NOK", "DMY", ",", "47", "norge norway foretaksregisteret mva"),
    "DK": Country("DKK", "DMY", ",", "45", "danmark denmark cvr"),
    "IS": Country("ISK", "DMY", ",", "354", "ísland iceland kennitala"),
    "TR": Country("TRY", "DMY", ",", "90", "türkiye kdv vkn"),
    "IN": Country("INR", "DMY", ".", "91", "india gstin cgst sgst igst ifsc"),
    "PK": Country("PKR", "DMY", ".", "92", "pakistan"),
    "LK": Country("LKR", "DMY", ".", "94", "sri_lanka"),
    "CN": Country("CNY", "YMD", ".", "86", "china"),
    "JP": Country("JPY", "YMD", None, "81", "japan tokyo"),
    "KR": Country("KRW", "YMD", None, "82", "korea"),
    "TW": Country("TWD", "YMD", ".", "886", "taiwan"),
    "HK": Country("HKD", "DMY", ".", "852", "hong_kong"),
    "SG": Country("SGD", "DMY", ".", "65", "singapore uen"),
    "MY": Country("MYR", "DMY", ".", "60", "malaysia sdn bhd selangor johor kuala_lumpur"),
    "ID": Country("IDR", "DMY", ",", "62", "indonesia npwp"),
    "TH": Country("THB", "DMY", ".", "66", "thailand"),
    "PH": Country("PHP", "MDY", ".", "63", "philippines"),
    "AE": Country("AED", "DMY", ".", "971", "uae united_arab_emirates dubai"),
    "IL": Country("ILS", "DMY", ".", "972", "israel"),
    "ZA": Country("ZAR", None, None, "27", "south_africa"),
    "BR": Country("BRL", "DMY", ",", "55", "brasil brazil cnpj cpf"),
    "MX": Country("MXN", "DMY", ".", "52", "méxico rfc cfdi"),
    "AR": Country("ARS", "DMY", ",", "54", "argentina cuit"),
    "CL": Country("CLP", "DMY", ",", "56", "chile"),
    "CO": Country("COP", "DMY", ",", "57", "colombia"),
}
# Everyday words of invoices in each language, under the country that stands for it where nothing else tells.
_LANGUAGE_WORDS = {
    "DE": "rechnung mwst ust betrag summe gesamt menge und für danke rechnungsnummer",
    "FR": "facture tva ttc montant désignation quantité merci échéance prix",
    "ES": "factura fecha importe cantidad precio gracias imponible concepto",
    "IT": "fattura importo quantità totale prezzo grazie imponibile descrizione",
    "NL": "factuur btw bedrag totaal aantal omschrijving factuurdatum prijs",
    "PT": "fatura quantidade preço descrição obrigado pagamento emissão vencimento",
    "PL": "sprzedawca nabywca razem ilość wartość zapłaty paragon wystawienia",
    "CZ": "dph celkem dodavatel odběratel splatnosti množství úhradě",
    "HR": "račun pdv ukupno količina cijena iznos",
    "TR": "toplam tarih tarihi tutar miktar vergi fiyat",
    "SE": "att belopp summa förfallodatum kvitto betala och",
    "NO": "beløp forfallsdato antall betale mva",
    "DK": "beløb forfaldsdato ialt betaling moms",
    "FI": "lasku alv yhteensä eräpäivä määrä hinta kuitti",
}
_WORDS = {country: frozenset(words.split()) for country, words in _LANGUAGE_WORDS.items()}
_BY_CLUE = {clue: code for code, country in COUNTRIES.items() for clue in country.clues.split()}
_BY_PHONE = {country.phone: code for code, country in COUNTRIES.items() if country.phone}
_BY_DOMAIN = {code.lower(): code for code in COUNTRIES if code != "CO"} | {"uk": "GB", "gov": "US"}
_ISSUES_VAT_IDS = {code for code, country in COUNTRIES.items() if country.phone[:1] in ("3", "4")}  # Europe

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
    "|California|Texas|Florida|York|Illinois|Ohio|Washington|Virginia|Carolina|Georgia|Michigan|Jersey|Colorado"
)
_POSTCODES = re.compile(
    rf"\b(?=[A-Z])(?:(?P<US>(?:{_STATES})[.,]? {{0,2}}\d{{5}}(?:-\d{{4}})?)"
    r"|(?P<CA>[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d)|(?P<GB>[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2})"
    r"|(?P<AU>(?:NSW|VIC|Vic|Victoria|QLD|Qld|WA|SA|TAS|ACT|NT),? \d{4})"
    r"|(?P<DE>D-\d{5})|(?P<AT>A-\d{4})|(?P<CH>CH-\d{4}))\b"
)
_VAT_ID_OR_IBAN = re.compile(r"\b([A-Z]{2})(?:[UE]?[ -]?\d(?:[ .]?\d){7}|\d\d ?[A-Z]{4} ?\d{4}|[A-Z]\d{7})")
_PHONE = re.compile(r"\+ ?\(?(\d{2,3})[\d ()./-]{7}")
_AMERICAN_PHONE = re.compile(r"(?:\([2-9]\d\d\) ?|\b[2-9]\d\d[-.])\d{3}[-.]\d{4}\b")
_DOMAIN = re.compile(r"(?:@|www\.|//)[\w.-]+\.([a-z]{2,3})\b(?![.-]\w)")


def country_clues(text: str) -> Counter[str]:
    """How strongly names, postcodes, tax ids, IBANs, phone numbers and domains point at each country.

    Each kind of clue counts once, so that a footer on every page outweighs nothing.
    """
    lower = text.lower()
    words = re.findall(r"[^\W\d]+", lower)
    terms = {*words, *map("_".join, pairwise(words))}
    kinds = (
        (2, {_BY_CLUE[term] for term in terms & _BY_CLUE.keys()}),
        (3, {str(found.lastgroup) for found in _POSTCODES.finditer(text)}),
        (3, set(_VAT_ID_OR_IBAN.findall(text)) & _ISSUES_VAT_IDS),
        (2, {_BY_PHONE.get(digits) or _BY_PHONE.get(digits[:2]) for digits in _PHONE.findall(text)}),
        (2, {_BY_DOMAIN.get(ending) for ending in _DOMAIN.findall(lower)}),
        (1, {"US"} if _AMERICAN_PHONE.search(text) else set()),
    )
    clues: Counter[str] = Counter()
    for weight, countries in kinds:
        clues.update(dict.fromkeys(sorted(filter(None, countries)), weight))
    return clues


def country_of_language(text: str) -> str | None:
    """The country that stands for the text's language; None for English, which tells nothing."""
    if len(re.findall("[ぁ-ヺ円込]", text)) > 2:
        return "JP"
    if re.search("[发额币]", text):
        return "CN"
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    best = max(_WORDS, key=lambda country: len(words & _WORDS[country]))
    return best if len(words & _WORDS[best]) >= 2 else None
