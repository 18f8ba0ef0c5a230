"""An issuer's choice of words."""

from functools import cache

from layoutgraph.training.synthetic.countries import Country, data_file
from layoutgraph.training.synthetic.dice import Dice, commonest_first, draw

# The small words in "Invoice 12 of 3 May" and "plus VAT 19% on 100.00".
_DATED = {"en": "[dated|of|from]", "de": "vom", "fr": "du", "es": "de", "it": "del", "nl": "van", "pl": "z dnia"}
_ON = {"en": "[on|of]", "de": "[auf|von|aus]", "fr": "sur", "es": "[sobre|s/]", "it": "su", "nl": "over", "sv": "på"}
_PLUS = {"en": "[||||||||Plus|Add:|+]", "de": "[||zzgl.|zzgl.|+|zuzüglich]"}


@cache
def wording(language: str) -> dict[str, list[str]]:
    """A language's lists, by names such as "keys.total"."""
    tables = data_file(f"wording/{language}.toml")
    return {f"{table}.{name}": phrases for table, lists in tables.items() for name, phrases in lists.items()}


class Phrases:
    """Gives the same phrase for the same name every time, as one issuer's forms do."""

    def __init__(self, issuer: int, country: Country, language: str) -> None:
        self.language = language
        self._issuer = issuer
        look = Dice.named(issuer, "phrases")
        self._local = country.wording if language == country.language and look.chance(0.9) else {}
        self._second = ""
        if look.chance(0.06):
            self._second = "en" if language != "en" else look.pick("de", "fr", "es", "zh")
        self._translation = look.pick("{} / {}", "{} / {}", "{}/{}", "{} ({})", "{}\n{}")
        self.dated = look.settle(_DATED.get(language, "/"))
        self.on = look.settle(_ON.get(language, ""))
        self.plus = look.settle(_PLUS.get(language, "[||||+]"))
        self._chosen: dict[str, str] = {}

    def all(self, name: str) -> list[str]:
        return self._local.get(name) or wording(self.language).get(name) or wording("en")[name]

    def one(self, name: str) -> str:
        if name not in self._chosen:
            luck = draw(self._issuer, name)
            phrase = commonest_first(self.all(name), luck)
            translations = wording(self._second).get(name) if self._second else None
            if translations and name.startswith(("keys", "columns", "titles")) and len(phrase) < 24:
                phrase = self._translation.format(phrase, commonest_first(translations[:3], luck))
            self._chosen[name] = phrase
        return self._chosen[name]

    def several(self, name: str, least: int, most: int) -> list[str]:
        return Dice.named(self._issuer, f"several {name}").some(self.all(name), least, most)
