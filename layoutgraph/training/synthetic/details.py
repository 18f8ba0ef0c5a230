"""The key-value pairs that a document states, by subject."""

import re

from layoutgraph.training.synthetic.countries import data_file
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.formats import clock, code
from layoutgraph.training.synthetic.marks import Pair, Run, paired, stating
from layoutgraph.training.synthetic.parties import iban, made_up, person

_NUMBERED = {"travel": 0.5, "hotel": 0.6}  # how often these families print a number of their own
_BOOKING = re.compile("folio|conf|r[eé][sz]er|book|buchung|prenot", re.IGNORECASE)
_CARD_DATA = (
    "[XXXXXXXXXXXX|************|xxxx xxxx xxxx |**** ]####", "%#######", "######", "A000000004101#", "00%###", "00",
    "[MASTERCARD|VISA|Debit|Contactless|CHIP]", "^^^^^^^^^^^^^^^^", "0%/2#", "%##########",
)  # fmt: skip


def number_pair(draft: Draft) -> Pair:
    look = draft.look("number key")
    key = {"credit_note": "credit_note_number", "receipt": "receipt_number"}.get(draft.kind, "invoice_number")
    number = draft.number()
    if look.chance(0.04):
        number.text = "#" + number.text
    return draft.pair(look.weighted({key: 16, "bare_number": 2, "invoice_number": 2}), number)


def _booking_keys(draft: Draft) -> list[str]:
    keys = draft.phrases.all("keys.hotel_id") + draft.phrases.all("keys.other_id")
    return [key for key in keys if _BOOKING.search(key)]


def date_pair(draft: Draft) -> Pair:
    look = draft.look("date key")
    timed = look.chance(0.5 if draft.head == "till" else 0.06)
    return draft.pair("invoice_date", draft.issue_date(), *([Run(clock(look, draft.dice))] if timed else []))


def _numbered(draft: Draft, name: str, least: int, most: int, short: float = 0.0) -> list[Pair]:
    """Pairs that matter only as something to tell the fields from."""
    look, dice, pairs = draft.look(f"numbered {name}"), draft.dice, []
    for key in draft.phrases.several(f"keys.{name}", least, most):
        shape = look.weighted({"": 1 - short, "%[|#|##]": short, "[{{last_name}}|{{city}}|{{name}}|@@@]": 0.2})
        pairs.append(paired([Run(key)], [Run(made_up(draft.country, dice, shape) if shape else code(look, dice))]))
    return pairs


def sundry_pairs(draft: Draft, place: str, least: int, most: int) -> list[Pair]:
    """Pairs from sundries.toml. Each `place` on the page gets others."""
    tables, look = data_file("sundries.toml"), draft.look(f"sundries {place}")
    local = tables.get(draft.country.code, {}) if draft.language == draft.country.language else {}
    patterns = local if local and look.chance(0.8) else tables.get(draft.language, local)
    keys = [key for key in look.some(list(patterns), least, most) if draft.first_time(key)]
    return [paired([Run(key)], [Run(made_up(draft.country, draft.dice, patterns[key]))]) for key in keys]


def _merged(first: Pair, second: Pair) -> Pair:
    """Two pairs in one, as in "No. / Date: 12 / 3 May"."""
    return paired([*first.key, Run("/"), *second.key], [*first.value[0], Run("/"), *second.value[0]])


def document_pairs(draft: Draft) -> list[Pair]:
    """Number, dates and references, less those that the title has already given."""
    look, dice, phrases = draft.look("document pairs"), draft.dice, draft.phrases
    busy = {"minimal": 0.15, "template": 0.45, "saas": 0.7, "tax_form": 1.6, "trade": 1.5}.get(draft.family.name, 1)
    leading, rest = [], []
    unnumbered = draft.first_time("number")
    if look.chance(_NUMBERED.get(draft.family.name, 0.96) if unnumbered else 0.25):
        leading.append(number_pair(draft))
        unnumbered = False
    elif unnumbered and draft.family.name in _NUMBERED and (bookings := _booking_keys(draft)):
        leading.append(paired([Run(look.choice(bookings))], [draft.number()]))  # it stands in where there is no other
        unnumbered = False
    if look.chance(0.985 if draft.first_time("date") else 0.15):
        leading.append(date_pair(draft))
    if len(leading) == 2 and look.chance(0.04):
        leading = [_merged(*leading)]
    if draft.has_due_date and look.chance(0.85):
        draft.printed.add("due_date")
        rest.append(draft.pair("due_date", draft.due_date()))
    if draft.has("customer_id"):
        rest.append(draft.pair("customer_id", stating("customer_id", draft.customer)))
    if draft.has("purchase_order"):
        rest.append(draft.pair("purchase_order", stating("purchase_order", draft.order)))
    elif look.chance(0.04):
        rest.append(draft.pair("purchase_order"))
    if draft.has("order_number"):
        order = code(look, dice)
        unsure = {} if draft.has("purchase_order") else {"purchase_order": order}
        unsure |= {"invoice_number": order} if unnumbered else {}
        rest.append(draft.pair("order_number", Run(order, unsure=unsure)))
    if draft.has("payment_terms") and look.chance(0.75):
        rest.append(terms_pair(draft))
    if look.chance(0.35 * busy):
        rest += [paired([Run(key)], [draft.other_date()]) for key in phrases.several("keys.other_date", 1, 2)]
    if look.chance(0.05 * busy):
        rest.append(_merged(_numbered(draft, "other_id", 1, 1)[0], draft.pair("other_date", draft.other_date())))
    if look.chance(0.7 if draft.family.name in ("utility", "saas") else 0.07 * busy):
        rest.append(draft.pair("period", draft.other_date(-31, -28), Run(look.pick("-", "–")), draft.other_date(-2)))
    if look.chance(0.3 * busy) or draft.kind == "credit_note":
        rest += _numbered(draft, "other_id", 1, 2)
    if look.chance(0.4 * busy):
        rest += sundry_pairs(draft, "head", 1, 6 if busy > 1 else 2)
    if look.chance(0.25 if draft.head == "letter" else 0.04):
        rest += contact_pairs(draft, "seller")[:3]
    if look.chance(0.2 * busy):
        rest.append(draft.pair("contact_person", Run(person(draft.country, dice))))
    if look.chance(0.18 * busy):
        rest.append(draft.pair("payment_method", Run(phrases.one("values.payment_method"))))
    if look.chance(0.08 * busy):
        rest.append(draft.pair("currency", draft.currency()))
    if look.chance(0.06 * busy):
        rest.append(reference_pair(draft))
    if look.chance(0.1 * busy):
        rest.append(draft.pair("page", Run(look.pick("1", "1", "1 / 1", "1/1")), doubtful=True))
    if look.chance(0.07 * busy):
        rest += [paired([Run(key)]) for key in phrases.several("keys.other_id", 1, 3)]
    if look.chance(0.12):
        rest += seller_tax_pairs(draft)
    if look.chance(0.12):
        rest += buyer_tax_pairs(draft, own_key=True)
    if look.chance(0.08):
        rest.append(draft.payable(signed=True))
    rest = look.jumbled(rest, 2.5) + trade_pairs(draft)
    return look.jumbled(leading + rest, look.pick(0.3, 0.6, 0.6, 3))


def trade_pairs(draft: Draft) -> list[Pair]:
    name = draft.family.extra_keys
    if not name:
        return []
    pairs = _numbered(draft, name, 1, 4, short=0.5)
    if name == "hotel_id":
        keys = draft.phrases.all("keys.hotel_date")
        start = draft.look("stay").common(range(0, max(1, len(keys) - 1), 2))
        days = (draft.other_date(-6, -1), draft.other_date(0, 0))
        pairs += [paired([Run(key)], [day]) for key, day in zip(keys[start : start + 2], days, strict=False)]
        if draft.look("guest").chance(0.5):
            pairs.append(draft.pair("guest", Run(draft.buyer.person, unsure={"buyer_name": draft.buyer.person})))
    return pairs


def terms_pair(draft: Draft) -> Pair:
    draft.printed.add("payment_terms")
    return draft.pair("payment_terms", stating("payment_terms", draft.phrases.one("values.payment_terms")))


def reference_pair(draft: Draft) -> Pair:
    run = stating("payment_reference", draft.reference)
    if draft.reference == draft.serial:
        run.unsure = {"invoice_number": draft.serial}
    return draft.pair("payment_reference", run)


def seller_tax_pairs(draft: Draft, again: bool = False) -> list[Pair]:
    if not draft.has("tax_ids") or not (draft.first_time("seller_tax_id") or again):
        return []
    look = draft.look("tax ids")
    pairs = []
    for index, (key, number) in enumerate(look.some(draft.seller.tax_ids, 1, 2)):
        foreign = draft.language != draft.country.language
        general = index == 0 and look.chance(0.8 if foreign else 0.35)
        key = draft.phrases.one("keys.tax_id") if general else key
        pairs.append(paired([Run(key)], [stating("seller_tax_id", number)]))
    return pairs


def buyer_tax_pairs(draft: Draft, own_key: bool = False) -> list[Pair]:
    """Away from the buyer's address, the number needs a key of its own."""
    look = draft.look("buyer tax id")
    stated = look.chance(0.9 if draft.head in ("form", "list") else 0.45) and draft.has("tax_ids")
    if not stated or (draft.buyer.is_person and draft.head != "form") or not draft.first_time("buyer_tax_id"):
        return []
    key, number = draft.buyer.tax_ids[0]
    if own_key or look.chance(0.15):
        key = draft.phrases.one("keys.buyer_tax_id")
    elif look.chance(0.4):
        key = draft.phrases.one("keys.tax_id")
    return [paired([Run(key)], [stating("buyer_tax_id", number)])]


def contact_pairs(draft: Draft, side: str) -> list[Pair]:
    look, party = draft.look(f"contacts {side}"), draft.seller if side == "seller" else draft.buyer
    odds = {"phone": 0.85, "fax": 0.3, "email": 0.7, "web": 0.4 if side == "seller" else 0}
    return [draft.pair(name, Run(getattr(party, name))) for name, chance in odds.items() if look.chance(chance)]


def register_pairs(draft: Draft) -> list[Pair]:
    look = draft.look("register")
    shapes = "[HRB %####|%#######|%## ### ###|%#####-@|0%######]" if draft.language != "de" else "HRB %####"
    pairs = [paired([Run(key)], [Run(look.fill(shapes))]) for key in draft.phrases.several("keys.register", 1, 2)]
    if look.chance(0.7 if draft.language == "de" else 0.15):
        names = ", ".join(person(draft.country, look) for _ in range(look.pick(1, 1, 2)))
        pairs.insert(look.randint(0, 1), draft.pair("management", Run(names)))
    return pairs


def bank_pairs(draft: Draft) -> list[Pair]:
    look, seller = draft.look("bank"), draft.seller
    draft.printed.add("bank")
    pairs = [draft.pair("bank", Run(seller.bank))] if look.chance(0.75) else []
    if look.chance(0.35):
        pairs.append(draft.pair("account_holder", draft.name("seller")))
    if not seller.iban or look.chance(0.7 if draft.country.code == "GB" else 0.15):
        pairs += [draft.pair("account_number", Run(seller.account)), draft.pair("bank_code", Run(seller.bank_code))]
    if seller.iban:
        pairs.append(draft.pair(look.weighted({"iban": 8, "account_number": 1}), draft.iban()))
    if look.chance(0.75 if seller.iban else 0.3):
        pairs.append(draft.pair("bic", Run(seller.bic)))
    pairs = look.jumbled(pairs, 0.6)
    if seller.iban and look.chance(0.12):  # a second account
        other = iban(look, draft.country.iban)
        pairs.append(draft.pair("iban", stating("iban", other, other.replace(" ", ""))))
        pairs.append(draft.pair("bic", Run(look.fill(f"@@@@{draft.country.code}@@"))))
    return pairs


def till_pairs(draft: Draft) -> list[Pair]:
    pairs = _numbered(draft, "till", 1, 4, short=0.7)
    if draft.look("cashier").chance(0.5):
        pairs[0].value[0][0].text = person(draft.country, draft.dice).split()[0]
    return pairs


def card_pairs(draft: Draft) -> list[Pair]:
    look = draft.look("card")
    return [
        paired([Run(key)], [Run(draft.dice.fill(look.choice(_CARD_DATA)))], doubtful=True)
        for key in draft.phrases.several("keys.terminal", 3, 9)
    ]
