"""The countries that documents come from."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True, slots=True, eq=False)
class Country:
    """One table of countries.toml, which explains the entries."""

    code: str
    language: str
    faker: str
    weight: float
    names: list[str]
    currency: str
    signs: list[str]
    sign_first: float
    price_level: int
    numbers: list[str]
    dates: list[str]
    address: list[str]
    rates: list[float]
    tax_parts: dict[str, float]
    tax_ids: list[list[str]]
    iban: str
    phone: str
    domain: str
    paper: list[int]
    wording: dict[str, list[str]]

    @property
    def unspaced(self) -> bool:
        """Whether its script puts no spaces between words."""
        return self.language in ("zh", "ja")


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / name).read_text(encoding="utf-8"))


@cache
def countries() -> dict[str, Country]:
    tables = dict(data_file("countries.toml"))
    default = tables.pop("default")
    return {code: Country(code, **default | table) for code, table in tables.items()}
