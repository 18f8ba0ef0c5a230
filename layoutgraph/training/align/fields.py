"""Decide which occurrences of a field's value state that field."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from layoutgraph.schema import ValueType
from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings
from layoutgraph.training.align.meanings import meanings, plain_meanings
from layoutgraph.training.align.search import Search, is_currency, with_signs
from layoutgraph.training.align.sheet import Sheet, Span, Spot, doubt, skeleton
from layoutgraph.training.align.truth import Truth, answers, figures, may_be_absent

# For each field, the meanings of keys that name it, and of keys that neither name it nor rule it out.
_KEYS = {
    "invoice_number": ("invoice_number credit_note_number receipt_number bare_number", ""),
    "invoice_date": ("invoice_date", "time invoice_number receipt_number"),
    "due_date": ("due_date", "payment_terms amount_due invoice_date"),
    "purchase_order": ("purchase_order order_number", ""),
    "seller_tax_id": ("tax_id", ""),
    "buyer_tax_id": ("tax_id buyer_tax_id", ""),
    "iban": ("iban account_number", ""),
    "subtotal": ("subtotal net_total", "tax"),
    "tax": ("tax tax_total tax_included", ""),
    "total": ("total", "amount_due"),
    "amount_due": ("amount_due", "total"),
}
# Label files don't have these. Their keys in the word lists are named like them.
_KNOWN_BY_KEY = ("amount_paid", "discount", "shipping", "payment_terms", "customer_id", "payment_reference")
_PARTIES = ("seller_name", "seller_address", "buyer_name", "buyer_address")
_SHORTEST_UNIQUE = 4  # characters; a shorter value may stand anywhere by chance


def label_fields(search: Search, truth: Truth, field_types: Mapping[str, ValueType]) -> list[str]:
    """Label all fields, and return those whose value wasn't found."""
    sheet, labels, missing = search.sheet, truth.get("fields") or {}, []
    for name, kind in field_types.items():
        if name == "currency":
            _unsure(name, (spot for spot in sheet.spots if _names_currency(spot.text)))
        elif name not in labels:
            by_key = name in _KNOWN_BY_KEY and truth.get("pairs") is not None
            _label_by_key(sheet, name, kind) if by_key else _unsure(name, sheet.spots)
        elif texts := answers(labels[name]):
            found = [_occurrences(search, text, kind) for text in texts]
            optional = may_be_absent(labels[name])
            if kind == "text":
                _label_text(search, name, texts, found, optional=optional)
            else:
                rivals = [other for other in labels if other != name and _same(labels[other], texts[0], kind)]
                _label_value(sheet, name, kind, found, optional=optional, contested=bool(rivals))
            if not any(found) and not optional:
                missing.append(name)
                _unsure(name, sheet.spots)
    return missing


def _names_currency(text: str) -> bool:
    return is_currency(text) or (not text.isalpha() and bool(currencies_in(text)))


def _same(label: object, text: str, kind: ValueType) -> bool:
    if may_be_absent(label):
        return False
    return figures(label)[:1] == figures(text) if kind == "amount" else text in answers(label)[:1]


def _occurrences(search: Search, text: str, kind: ValueType) -> list[Span]:
    if kind == "amount":
        return [span for value in figures(text) for span in search.amount(value) if "%" not in span.text]
    if kind == "date":
        return [span for day in set(date_readings(text).values()) for span in search.date(day)]
    spans = search.text(text)
    if kind == "text":
        return spans
    exact = [span for span in spans if span.errors < 1]
    glued = [span for span in search.within_words(text) if _is_glued(span, text)]
    return exact + glued or [span for span in spans if span.errors <= spans[0].errors] or search.within_words(text)


def _is_glued(span: Span, text: str) -> bool:
    """Whether the token is the id after a few letters, as of a key or a country, and not some longer id."""
    prefix = span.first.skeleton.removesuffix(skeleton(text))
    return len(text) > 6 and len(prefix) <= 5 and not any(map(str.isdigit, span.text[: len(prefix)]))


def _unsure(name: str, spots: Iterable[Spot]) -> None:
    for spot in spots:
        spot.unsure.add(name)


def _state(name: str, spots: Iterable[Spot]) -> None:
    for spot in spots:
        spot.fields.add(name)


def _key_of(sheet: Sheet, span: Span) -> str:
    """The key of the pair that the span is in, or else the words that lead up to it."""
    if span.last.key_text:
        return span.last.key_text
    line = span.first.line
    words = [spot for spot in line[: line.index(span.first)] if spot.skeleton and not is_currency(spot.text)]
    words = [spot for spot in words if any(map(str.isalpha, spot.text))]
    if words:
        return " ".join(spot.text for spot in words[-6:] if spot.phrase is words[-1].phrase)
    return next((phrase.text for phrase in sheet.above(span, 2) if len(phrase.spots) <= 4), "")


def _label_value(
    sheet: Sheet, name: str, kind: ValueType, found: list[list[Span]], *, optional: bool, contested: bool
) -> None:
    """`found` has the occurrences of each right answer. `contested`: another field has the same value."""
    naming, neutral = (set(concepts.split()) for concepts in _KEYS.get(name, ("", "")))
    printed = [spans for spans in ([span for span in spans if span.first.row is None] for spans in found) if spans]
    if not printed:
        _unsure(name, (spot for spans in found for span in spans for spot in span))
        return
    keys = {span: _key_of(sheet, span) for spans in printed for span in spans}
    said = {span: meanings("keys", key) if naming else frozenset() for span, key in keys.items()}
    best = printed[0]
    # A figure in a row of figures belongs to a summary, where the words before it say little.
    named = [span for span in best if said[span] & naming and (span.last.keys or not _in_grid(span))]
    stated = [span for span in named if span.last.keys] or named
    stated += [span for span in named if span not in stated and plain_meanings("keys", keys[span]) & naming]
    if optional and len(printed) > 1:
        stated = [span for span in stated if plain_meanings("keys", keys[span]) & naming]
    if not optional:
        stated += _unopposed(
            [span for span in best if span not in stated], said, neutral, kind, bool(stated), contested
        )
    for span in keys:
        spots = with_signs(span) if kind == "amount" and span.is_free else _with_currency(span, kind)
        ruled_out = kind != "id" and said[span] and not said[span] & (naming | neutral) and (stated or optional)
        if span in stated:
            _state(name, spots)
        elif not ruled_out or not plain_meanings("keys", keys[span]):
            _unsure(name, spots)


def _unopposed(
    spans: list[Span],
    said: dict[Span, frozenset[str]],
    neutral: set[str],
    kind: ValueType,
    named: bool,
    contested: bool,
) -> list[Span]:
    """Of the occurrences whose key doesn't name the field, those that state it all the same."""
    distinctive = [
        span for span in spans if len(skeleton(span.text).lstrip("0")) >= _SHORTEST_UNIQUE - (kind == "amount")
    ]
    if named:
        return [span for span in distinctive if kind == "id" and not contested and not (said[span] and span.last.keys)]
    if len(spans) == 1:
        return spans
    for choice in (
        [span for span in spans if said[span] & neutral and span.last.keys],
        [span for span in distinctive if kind == "id" or not (said[span] - neutral or contested)],
        [span for span in spans if span.last.keys],
    ):
        paired = [span for span in choice if span.last.keys and kind != "id"] or choice
        if paired and (kind == "id" or len({span.last.key_text for span in paired}) == 1):
            return paired
    return []


def _in_grid(span: Span) -> bool:
    return sum(spot.is_money for spot in span.first.line) > 2


def _with_currency(span: Span, kind: ValueType) -> list[Spot]:
    """The span, and for an amount the signs within the value that it is part of."""
    if kind != "amount":
        return list(span)
    value = [spot for spot in span.first.line if spot.entity == span.first.entity and spot not in span.spots]
    return [*span, *value] if all(is_currency(spot.text) or not spot.skeleton for spot in value) else list(span)


def _label_text(search: Search, name: str, texts: list[str], found: list[list[Span]], *, optional: bool) -> None:
    sheet = search.sheet
    spans = [span for spans in found for span in spans]
    if name.endswith("_address"):  # a shorter form of it may stand elsewhere
        parts = {part for text in texts for part in text.split(", ") if len(part) > 5}
        _unsure(name, (spot for part in parts for span in search.text(part) for spot in span))
    _unsure(name, (spot for span in spans for spot in span))
    stated: list[Span] = []
    for text, occurrences in zip(texts, found, strict=True):
        least = min((span.errors for span in occurrences), default=0)
        stated = [span for span in occurrences if span.errors <= least + 0.08 * len(text) + 0.5]
        stated = [span for span in stated if span.first.row is None and span.first.role not in ("key", "title")]
        if stated:
            break
    if name.startswith("buyer_") and len(stated) > 1:
        headings = {span: _heading(sheet, span) for span in stated}
        stated = [span for span in stated if headings[span] != "ship_to"] or stated[:1]
    if not optional:
        _state(name, (spot for span in stated for spot in span))
    if name in _PARTIES:
        for span in spans:
            if span.starts_phrase or span.ends_phrase:
                _doubt_block(sheet, span)


def _heading(sheet: Sheet, span: Span) -> str | None:
    """Whether the nearest heading of this part of a party's block says "buyer" or "ship_to"."""
    texts = [span.first.key_text] + [phrase.text for phrase in sheet.above(span, 7)]
    said = (meanings("keys", text) & {"buyer", "ship_to"} for text in texts if len(text) < 40)
    return next((min(concepts) for concepts in said if concepts), None)


def _doubt_block(sheet: Sheet, span: Span) -> None:
    """A party's block may or may not be the value of the heading over or before it."""
    doubt(span)
    beside = span.first.before.phrase if span.first.before and span.first.before.text.endswith(":") else []
    doubt(beside)
    doubt(spot for phrase in sheet.above(Span(span.first.phrase), 2.5)[:1] if len(phrase.spots) <= 4 for spot in phrase)


def _label_by_key(sheet: Sheet, name: str, kind: ValueType) -> None:
    for phrase in sheet.phrases:
        has_figure = any(map(str.isdigit, phrase.text))
        for spot in phrase:
            in_text = spot.role is None and has_figure and (kind == "text" or any(map(str.isdigit, spot.text)))
            if spot.key_text or (spot.row is None and in_text):
                spot.unsure.add(name)
    for _, group in groupby((spot for line in sheet.lines for spot in line if spot.keys), key=lambda spot: spot.entity):
        value = Span(list(group))
        said = plain_meanings("keys", value.first.key_text)
        fits = kind != "amount" or (any(spot.is_money for spot in value) and parse_amount(value.text) is not None)
        if said == {name} and fits:
            _state(name, value)
