"""Made-up sellers and buyers, with identifiers whose checksums hold."""

import importlib
import itertools
import re
import string
import unicodedata
from dataclasses import dataclass
from functools import cache

from faker import Faker
from stdnum import iban as iban_number

from layoutgraph.training.synthetic.countries import Country, countries
from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.training.synthetic.phrases import Phrases, wording

_BRAND = (
    "[Al|Bri|Cor|Da|El|Fi|Gra|Hel|In|Ka|Lu|Mer|No|Op|Pri|Qua|Ro|Sol|Tri|Ur|Ve|Wi|Zen|Ar|Net|Eco|Max|Pro|Sky|Tec]"
    "[ta|vi|mo|ra|li|ne|xo|do|ri|||][x|n|s|va|tec|ly|io|com|on|ra|fy|nix|soft|line|med|tron|via|hub|star|o]"
)
_EVERYDAY = (
    "[Blue|Green|Silver|Golden|Red|North|Pacific|Summit|Bright|Urban|Prime|Royal|Global|Metro|First|Atlas|Alpine|"
    "Pioneer|United|Star|Sun|Oak|City|Coastal|Apex|Delta|Smart|Iron][| River| Peak| Leaf| Bay|stone| Point|field||]"
)
_TAX_IDS_A_PATTERN = 60  # finding check characters by trial is slow, so each number is kept


@dataclass(slots=True)
class Party:
    country: Country
    name: str
    brand: str  # the name without its legal form
    is_person: bool
    person: str  # who to ask for
    address: list[str]
    city: str
    tax_ids: list[tuple[str, str]]  # each with its usual key
    phone: str
    fax: str
    email: str
    web: str
    bank: str
    iban: str
    bic: str
    account: str
    bank_code: str


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


def _seeded_faker(country: Country, dice: Dice) -> Faker:
    faker = _faker(country.faker)
    faker.random = dice  # type: ignore[attr-defined]
    return faker


@cache
def _checked(pattern: str, module: str, serial: int) -> str:
    is_valid = importlib.import_module(f"stdnum.{module}").is_valid
    dice, unknown = Dice.named(serial, pattern), pattern.count("?")
    alphabet = string.digits + (string.ascii_uppercase if unknown == 1 else "")
    while True:
        template = dice.fill(pattern).replace("?", "{}")
        for check in itertools.product(alphabet, repeat=unknown):
            if is_valid(number := template.format(*check)):
                return number


def _tax_id(dice: Dice, pattern: str, module: str) -> str:
    return _checked(dice.settle(pattern), module, dice.randrange(_TAX_IDS_A_PATTERN)) if module else dice.fill(pattern)


def iban(dice: Dice, pattern: str) -> str:
    number = dice.fill(pattern)
    number = number[:2] + iban_number.calc_check_digits(f"{number[:2]}00{number[2:]}") + number[2:]
    return iban_number.format(number) if dice.chance(0.65) else number


def _slug(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", name.lower()))[:16]


def made_up(country: Country, dice: Dice, pattern: str) -> str:
    """Fill in a pattern as countries.toml has them."""
    return _seeded_faker(country, dice).parse(dice.fill(pattern))


@cache
def _vocabulary(language: str) -> list[str]:
    locale = next(country.faker for country in countries().values() if country.language == language)
    lists = [texts for name, texts in wording(language).items() if name.startswith(("items", "sentences"))]
    own = {word for texts in lists for text in texts for word in text.split() if word.isalpha() and len(word) < 20}
    return sorted({*_faker(locale).get_words_list(), *own})


def phrase(language: str, dice: Dice, least: int, most: int) -> str:
    """Words in no sensible order, so that the network can't learn the descriptions by heart."""
    words = dice.choices(_vocabulary(language), k=dice.randint(least, most))
    return "".join(words[: most // 2 + 1]) if language in ("zh", "ja") else " ".join(words).capitalize()


def person(country: Country, dice: Dice) -> str:
    faker = _seeded_faker(country, dice)
    if country.unspaced:
        return faker.name()
    return faker.parse(
        dice.common(("{{first_name}} {{last_name}}",) * 8 + ("{{name}}", "{{last_name}}, {{first_name}}"))
    )


def address(country: Country, dice: Dice) -> list[str]:
    text = "\n".join(made_up(country, dice, pattern) for pattern in country.address)
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _firm(country: Country, phrases: Phrases, dice: Dice) -> tuple[str, str]:
    """A legal name and its brand."""
    faker = _seeded_faker(country, dice)
    if country.unspaced:
        name = faker.company()
        if country.code == "CN":
            name = dice.pick("", faker.city_name()) + name
        return name, re.sub("株式会社|有限会社|合同会社|有限公司", "", name)
    stem = dice.weighted(
        {
            "{{last_name}}": 5,
            _BRAND: 5,
            _EVERYDAY: 4 if country.language == "en" else 0.7,
            "@@[@|@|]": 1.5,
            "{{last_name}} [&|&|+] {{last_name}}": 1.2,
            "{{city}}": 1,
            "{{word}}": 1.5,
            "{{word}} {{word}}": 1.5,
            "{{first_name}} {{last_name}}": 1,
            "{{last_name}}-{{last_name}}": 0.4,
        }
    )
    stem, trade = faker.parse(dice.fill(stem)), dice.choice(phrases.all("values.business_words"))
    stem = stem.title() if stem.islower() else stem
    trade_first = country.language in ("fr", "es", "it", "pt") or (country.language != "en" and dice.chance(0.3))
    brand = stem if dice.chance(0.4) else f"{trade} {stem}" if trade_first else f"{stem} {trade}"
    if dice.chance(0.25):
        return brand, dice.pick(brand, stem)
    comma = "," if country.code in ("US", "ES", "PT") and dice.chance(0.3) else ""
    return f"{brand}{comma} {dice.common(phrases.all('values.legal_forms'))}", dice.pick(brand, brand, stem)


def party(country: Country, phrases: Phrases, dice: Dice, person_share: float, trade_name: str = "{}") -> Party:
    """`trade_name` turns a brand into one of its trade, such as "Hotel {}"."""
    contact, is_person = person(country, dice), dice.chance(person_share)
    name, brand = (contact, contact) if is_person else _firm(country, phrases, dice)
    if trade_name != "{}" and not country.unspaced:
        named = dice.settle(trade_name).format(made_up(country, dice, f"[{{{{last_name}}}}|{{{{city}}}}|{_BRAND}]"))
        form = dice.common(phrases.all("values.legal_forms"))
        name, brand = dice.pick(named, named, f"{named} {form}", f"{named} {form}", name), named
    faker = _seeded_faker(country, dice)
    domain = f"{_slug(brand) or _slug(dice.settle(_BRAND))}.{dice.settle(country.domain)}"
    mailbox = dice.pick("info", "billing", "contact", "office", "sales", "hello", _slug(contact) or "mail")
    bank = faker.parse(dice.settle(f"[{{{{city}}}}|{{{{last_name}}}}|{_BRAND}]"))
    bank_shape = {"zh": "中国[工商|建设|农业|]银行{}支行", "ja": "{}銀行", "de": "[Sparkasse {}|Volksbank {}|{} Bank]"}
    return Party(
        country,
        name,
        brand,
        is_person,
        contact,
        address(country, dice),
        faker.city(),
        [(dice.settle(key), _tax_id(dice, pattern, module)) for key, pattern, module in country.tax_ids],
        dice.fill(country.phone),
        dice.fill(country.phone),
        f"{mailbox}@{domain}",
        dice.pick("www.", "www.", "www.", "", "https://", "http://www.") + domain,
        dice.settle(bank_shape.get(country.language, "[{} Bank|{} Bank|Bank of {}|Banco {}]")).format(bank),
        iban(dice, country.iban) if country.iban else "",
        dice.fill(f"@@@@{country.code}@[@|#][|XXX|###]"),
        dice.fill("[%#######|%#########|#### #### ####|%###########|###-######-##]"),
        dice.fill({"GB": "##-##-##", "IN": "@@@@0######", "AU": "###-###"}.get(country.code, "[0########|### ### ##]")),
    )
