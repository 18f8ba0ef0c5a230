"""The pages of one document as an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from layoutgraph.document import Check, Value
from layoutgraph.invoice.arithmetic import Cells, amount_of, item_sum
from layoutgraph.invoice.candidates import Candidate, calibrated, choose, find_candidates
from layoutgraph.invoice.checks import run_checks
from layoutgraph.invoice.items import find_items, find_tax_lines
from layoutgraph.invoice.locale import DocumentLocale, infer_locale
from layoutgraph.invoice.mentions import Mention, find_mentions
from layoutgraph.invoice.names import weigh_names
from layoutgraph.invoice.settle import settle_items
from layoutgraph.invoice.sheet import Sheet
from layoutgraph.invoice.totals import SUMS, choose_totals
from layoutgraph.network.config import ModelConfig
from layoutgraph.schema import FIELDS, KINDS, Kind
from layoutgraph.text.amounts import parse_amount
from layoutgraph.text.currencies import currencies_in

_MOST_EXTRAS = 4
_NOT_AN_INVOICE = 0.75  # dropping an invoice's fields costs more than keeping a letter's
_PRINTED_CURRENCY, _IMPLIED_CURRENCY = 0.99, 0.95


@dataclass(frozen=True)
class Invoice:
    kind: Kind
    locale: DocumentLocale
    fields: Cells = field(default_factory=dict)
    items: list[Cells] = field(default_factory=list)
    tax_lines: list[Cells] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)


def mentions_of(name: str, sheets: Sequence[Sheet], config: ModelConfig) -> list[Mention]:
    """The strongest first."""
    channel, kind = list(config.fields).index(name), config.fields[name]
    found = (find_mentions(sheet, sheet.scored.scores.fields[:, channel], name, kind) for sheet in sheets)
    return sorted((mention for on_page in found for mention in on_page), key=lambda mention: -mention.score)


def _kind(sheets: Sequence[Sheet]) -> Kind:
    """By the page that looks most like a bill, since covering letters and terms come with it; the first counts most."""
    if not sheets:
        return "other"
    scores, other = np.array([sheet.scored.scores.kinds[0] for sheet in sheets]), KINDS.index("other")
    if scores[:, other].min() > _NOT_AN_INVOICE:
        return "other"
    votes = 0.3 ** np.arange(min(len(scores), 5)) @ scores[:5]
    votes[other] = -1
    return KINDS[votes.argmax()]


def _locale(sheets: Sequence[Sheet], mentions: dict[str, list[Mention]], hint: str | None) -> DocumentLocale:
    def texts(*names: str) -> list[str]:
        return [mention.excerpt.text for name in names for mention in mentions.get(name, [])[:2] if mention.score > 0.3]

    return infer_locale(
        [phrase.text for sheet in sheets for phrase in sheet.structure.phrases],
        seller="\n".join(texts("seller_address", "seller_tax_id", "iban")),
        amounts=texts("total", "currency", "amount_due", "subtotal", "tax"),
        dates=texts("invoice_date", "due_date"),
        hint=hint,
    )


def _currency(sheets: Sequence[Sheet], mentions: dict[str, list[Mention]], locale: DocumentLocale) -> Value | None:
    """Pointing at the sign or code nearest to the total, where one is printed."""
    if locale.currency is None:
        return None
    nearest = [mention.excerpt for name in ("total", "currency", "amount_due") for mention in mentions.get(name, [])]
    anywhere = (sheet.excerpt(phrase.tokens) for sheet in sheets for phrase in sheet.structure.phrases)
    for excerpts in (nearest, anywhere) if locale.currency_printed else ():
        for excerpt in excerpts:
            if locale.currency in currencies_in(excerpt.text):
                return excerpt.value(locale.currency, "id", 0.5 if locale.currency_ambiguous else _PRINTED_CURRENCY)
    return Candidate(locale.currency, 1, None).value("id", _IMPLIED_CURRENCY)


def _extras(sheets: Sequence[Sheet], fields: Cells, locale: DocumentLocale) -> list[Decimal]:
    """Discount, shipping, and whatever else stands under a key in the column of the total, just above it."""
    extras = [amount_of(fields, name) for name in ("discount", "shipping")]
    total = fields.get("total")
    for sheet in (sheet for sheet in sheets if total and sheet.read.number == total.page and total.nodes):
        last = sheet.structure.phrases[fields["total"].nodes[0] - sheet.first_node]
        above = [pair.value.phrases[0] for pair in sheet.structure.pairs]
        for phrase in reversed(above):
            if phrase.gap_across(last) < 0 and 0 < last.middle - phrase.middle < 14 * last.height:
                extras.append(parse_amount(phrase.text, locale.decimal_mark))
    sums = {amount_of(fields, name) for name in SUMS}
    return [extra for extra in dict.fromkeys(extras) if extra and extra not in sums][:_MOST_EXTRAS]


def _sums_of_items(fields: Cells) -> set[Decimal]:
    """What the items may add up to."""
    subtotal, tax, total, discount, shipping = (
        amount_of(fields, name) or Decimal(0) for name in ("subtotal", "tax", "total", "discount", "shipping")
    )
    printed = {subtotal, total, total - tax} if total else {subtotal}
    return {amount + extra for amount in printed if amount for extra in (0, abs(discount) - shipping)}


def _party_names(sheets: Sequence[Sheet], candidates: dict[str, list[Candidate]]) -> dict[str, list[Candidate]]:
    text = " ".join(phrase.text for sheet in sheets[:3] for phrase in sheet.structure.phrases)
    sellers, buyers = candidates["seller_name"], candidates["buyer_name"]
    return {
        "seller_name": weigh_names(sellers, candidates["seller_address"], buyers, text),
        "buyer_name": weigh_names(buyers, candidates["buyer_address"], sellers, text=""),
    }


def _calibrate(value: Value, candidates: list[Candidate], config: ModelConfig) -> Value:
    """A value can be the right one on the page and still be misread."""
    excerpt = next((candidate.excerpt for candidate in candidates if candidate.parsed == value.value), None)
    legibility = excerpt.legibility if excerpt and value.type != "text" else 1
    confidence = calibrated(value.confidence * legibility**0.5, config.calibration)
    return value.model_copy(update={"confidence": round(confidence, 3)})


def read_invoice(sheets: Sequence[Sheet], config: ModelConfig, locale_hint: str | None = None) -> Invoice:
    kind = _kind(sheets)
    # Fields that a user taught may well stand on orders or contracts, so those are sought on any document.
    names = [name for name in config.fields if kind != "other" or name not in FIELDS]
    mentions = {name: mentions_of(name, sheets, config) for name in names}
    locale = _locale(sheets, mentions, locale_hint)
    candidates = {
        name: find_candidates(mentions[name], name, config.fields[name], locale) for name in names if name != "currency"
    }
    if kind != "other":
        candidates |= _party_names(sheets, candidates)
    singles = {name: choose(own, name, config.fields[name]) for name, own in candidates.items() if name not in SUMS}
    fields = {name: value for name, value in singles.items() if value}
    items, tax_lines, checks = [], [], []
    if kind != "other":
        possible, tax_lines = find_items(sheets, locale), find_tax_lines(sheets, locale)
        likely = item_sum(item.cells for item in possible if item.probability >= 0.5)
        fields |= choose_totals(candidates, fields, tax_lines, likely)
        items = settle_items(possible, _sums_of_items(fields))
        checks = run_checks(fields, items, tax_lines, _extras(sheets, fields, locale), locale)
    fields = {name: _calibrate(value, candidates[name], config) for name, value in fields.items()}
    if kind != "other" and (currency := _currency(sheets, mentions, locale)):
        fields["currency"] = currency
    return Invoice(kind, locale, {name: fields[name] for name in names if name in fields}, items, tax_lines, checks)
