"""Decide which occurrences of a field's value state that field."""

from collections.abc import Iterable, Mapping
from itertools import chain, groupby
from typing import Literal, NamedTuple

from layoutgraph.schema import ValueType
from layoutgraph.text.amounts import amount_readings
from layoutgraph.text.currencies import currencies_in
from layoutgraph.text.dates import date_readings
from layoutgraph.training.align.meanings import meanings, plain_meanings
from layoutgraph.training.align.search import Search, is_currency, with_signs
from layoutgraph.training.align.sheet import Sheet, Span, Spot, doubt, skeleton
from layoutgraph.training.align.truth import answers, figures, may_be_absent
from layoutgraph.training.labels import Truth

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
    "total": ("total", "amount_due net_total"),
    "amount_due": ("amount_due", "total"),
}
# Label files don't have these. Their keys in the word lists are named like them.
_KNOWN_BY_KEY = ("amount_paid", "discount", "shipping", "payment_terms", "customer_id", "payment_reference")
_PARTIES = ("seller_name", "seller_address", "buyer_name", "buyer_address")
_SHORTEST_UNIQUE = 3  # characters; a shorter value may stand anywhere by chance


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
            sheet.mentions[name] = list(chain(*found))
            optional = may_be_absent(labels[name])
            if kind == "text":
                _label_text(search, name, texts, found, optional=optional)
            else:
                rivals = [other for other in labels if other != name and _same(labels[other], texts[0], kind)]
                _label_value(sheet, name, kind, labels[name], found, contested=bool(rivals))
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


class _Mention(NamedTuple):
    """One place where a field's value stands."""

    span: Span
    key: str
    verdict: Literal["names", "neutral", "silent", "opposes"]  # what the key says about the field
    plain: bool  # the key is listed word for word
    paired: bool  # it is the value of a labelled pair, not of a doubtful one


def _mention(sheet: Sheet, name: str, span: Span) -> _Mention:
    naming, neutral = (set(concepts.split()) for concepts in _KEYS.get(name, ("", "")))
    key, paired = _key_of(sheet, span), bool(span.last.keys) and not span.last.in_doubt
    in_summary = not paired and sum(spot.is_money for spot in span.first.line) > 1  # its row's heading says little
    said = meanings("keys", key) if naming and not in_summary else frozenset()
    plain = bool(said and plain_meanings("keys", key))
    if said & naming:
        return _Mention(span, key, "names", plain, paired)
    return _Mention(span, key, "neutral" if said & neutral else "opposes" if said else "silent", plain, paired)


def _label_value(
    sheet: Sheet, name: str, kind: ValueType, label: object, found: list[list[Span]], *, contested: bool
) -> None:
    """`found` has the occurrences of each right answer. `contested`: another field has the same value."""
    printed = [spans for spans in ([span for span in spans if span.first.row is None] for spans in found) if spans]
    if not printed:
        _unsure(name, (spot for spans in found for span in spans for spot in span))
        return
    best, *others = ([_mention(sheet, name, span) for span in spans] for spans in printed)
    candidates = best
    if kind == "amount":  # a payment repeats the total with the other sign
        signed = [one for one in best if set(amount_readings(with_signs(one.span).text)) & set(figures(label))]
        candidates = [one for one in signed if one.span.last.is_money or one.verdict == "names"] or signed or best
    if may_be_absent(label) and name != "invoice_number":  # a booking number does stand in where there is no other
        stated = [one for one in candidates if one.verdict == "names" and (one.plain or not others)]
    elif kind == "id":
        stated = _stating_id(candidates, contested=contested)
    else:
        stated = _stating_figure(candidates, contested=contested)
    for one in chain(best, *others):
        spots = with_signs(one.span) if kind == "amount" and one.span.is_free else _with_currency(one.span, kind)
        ruled_out = kind != "id" and one.verdict == "opposes" and one.plain and (stated or may_be_absent(label))
        if one in stated:
            _state(name, spots)
            _join(sheet, Span(list(spots)))
        elif not ruled_out:
            _unsure(name, spots)


def _join(sheet: Sheet, value: Span) -> None:
    """A value that stands by itself is one entity, whatever its role."""
    if value.is_free and value.starts_phrase and value.ends_phrase:
        entity = sheet.new_number()
        for spot in value:
            spot.entity = entity


def _is_distinctive(mention: _Mention) -> bool:
    return len(skeleton(mention.span.text).lstrip("0")) >= _SHORTEST_UNIQUE


def _stating_id(mentions: list[_Mention], *, contested: bool) -> list[_Mention]:
    """An id is the same id wherever it stands, unless a key gives it another job."""
    named = [one for one in mentions if one.verdict == "names"]
    long = [one for one in mentions if _is_distinctive(one) and one not in named]
    if named:
        return named + [one for one in long if not contested and not (one.verdict == "opposes" and one.span.last.keys)]
    return long or _stating_figure(mentions, contested=contested)


def _stating_figure(mentions: list[_Mention], *, contested: bool) -> list[_Mention]:
    """Amounts and dates recur with other meanings, so only the best evidence counts."""
    named = [one for one in mentions if one.verdict == "names"]
    if any(one.paired for one in named):
        return [one for one in named if one.paired or (one.plain and not one.span.last.in_doubt)]
    if len(mentions) == 1:
        return mentions
    paired = [one for one in mentions if one.paired]
    for choice in ([one for one in paired if one.verdict == verdict] for verdict in ("neutral", "silent")):
        if len({one.key for one in choice}) == 1:
            return choice + [one for one in named if one.plain]
    unopposed = [one for one in mentions if _is_distinctive(one) and not (one.verdict == "opposes" and one.plain)]
    return (
        named
        or (paired if len({one.key for one in paired}) == 1 else [])
        or [one for one in mentions if one.verdict == "neutral"]
        or [one for one in unopposed if not contested and not one.paired]
    )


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
        stated = [span for span in stated if span.first.row is None and span.last.role not in ("key", "title")]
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
        if said == {name} and (kind == "amount") == any(spot.is_money for spot in value):
            _state(name, value)
