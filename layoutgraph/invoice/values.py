"""An excerpt as a value of its type."""

import re

from layoutgraph.document import Parsed
from layoutgraph.invoice.locale import DocumentLocale
from layoutgraph.invoice.sheet import Excerpt
from layoutgraph.schema import ValueType
from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.ids import clean_id, clean_tax_id, find_iban
from layoutgraph.text.tokens import SEPARATORS

_LOOSE_ENDS = f" ,;:-–/{SEPARATORS}"
_BETWEEN_PARTS = re.compile(rf"\s*[{SEPARATORS}]\s*| [-–] ")


def parse_value(excerpt: Excerpt, name: str, kind: ValueType, locale: DocumentLocale) -> Parsed | None:
    text = excerpt.text
    if kind == "amount":
        return parse_amount(text, locale.decimal_mark)
    if kind == "date":
        return next(iter(locale.dates_in(text)), None)
    if not any(map(str.isalnum, text)):
        return None
    if name == "iban":
        return find_iban(text)
    if name.endswith("_tax_id"):
        return clean_tax_id(text) if any(map(str.isdigit, text)) else None
    if name.endswith("_address"):
        parts = (part.strip(_LOOSE_ENDS) for line in excerpt.lines for part in _BETWEEN_PARTS.split(line))
        return ", ".join(filter(None, parts))
    if name == "description":
        return text
    return (clean_id(text) if kind == "id" else text.strip(_LOOSE_ENDS)) or None
