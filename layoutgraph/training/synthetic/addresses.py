"""Logos, and the blocks that name the seller and the buyer."""

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import Line, Pair, Run, bind, joined, paired, plain, stating
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.parties import address, party
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, beside, stack

_REMIT_TO = "[Remit To|Please Remit To|Remittance Address|Mail Payment To|Make Checks Payable To]"
_TOWN = {
    "en": "[City|City, State, ZIP|City/State|Town]",
    "de": "[Ort|PLZ, Ort|PLZ/Ort]",
    "fr": "Ville",
    "es": "[Población|Ciudad]",
    "it": "[Comune|Città]",
    "pt": "[Município|Localidade]",
    "nl": "Plaats",
}
SEPARATORS = (",", "·", "|", "•", "-", ",", "–", "")


def address_lines(draft: Draft, side: str) -> list[Line]:
    """`side` is "seller" or "buyer". A country's name comes along where the two are in different ones."""
    look, owner = draft.look(f"address {side}"), draft.seller if side == "seller" else draft.buyer
    texts = list(owner.address)
    at_home = 0.02 if draft.head == "till" else 0.15
    if look.chance(at_home if draft.buyer.country is draft.country else 0.85) and not owner.country.unspaced:
        texts.append(look.common(owner.country.names))
    draft.printed.add(f"{side}_address")
    fields = {f"{side}_address": ", ".join(texts)}
    return [[Run(text, fields)] for text in texts]


def one_line(draft: Draft, separator: str, named: bool = True) -> Line:
    """The seller's name and address, as above a window or in a footer."""
    lines = [[draft.name("seller")]] if named else []
    return joined(bind(lines + address_lines(draft, "seller")), separator)


def logo(draft: Draft, limit: float, align: float = LEFT) -> Block:
    look = draft.look("logo")
    pen = draft.pen.scaled(look.uniform(1.4, 3), look.uniform(0.95, 1.25)).spaced(1.15)
    manner = look.weighted({"brand": 55, "name": 22, "picture": 23 if draft.head != "till" else 5})
    if manner == "picture":
        return Block(min(limit, pen.size * 4), pen.size * 2)
    run = draft.brand() if manner == "brand" else draft.name("seller")
    run.text = look.pick(run.text, run.text, run.text, run.text.upper(), run.text.upper(), run.text.lower())
    if manner == "name":
        draft.printed.add("seller_name")
    length = pen.width_of([[run]])
    if length > limit:
        pen = pen.scaled(max(limit / length, 1.15 * draft.pen.size / pen.size))
    block = pen.set([[run]], limit * look.pick(1, 1, 1, 0.6), align)
    if look.chance(0.25):
        tagline = draft.pen.scaled(look.uniform(0.75, 1.1)).set(plain(draft.phrases.one("values.taglines")), limit)
        block = stack([block, tagline], pen.size * 0.1, look.pick(align, CENTRE))
    if look.chance(0.3) and block.width + pen.size * 2.5 < limit:
        initials = "".join(word[0] for word in run.text.split()[:2])
        emblem = pen.set(plain(initials)) if look.chance(0.3) else Block(pen.size * 1.7, pen.size * 1.7)
        block = beside([emblem, block], pen.size * 0.5, CENTRE)
    return block


def _buyer_names(draft: Draft) -> list[Line]:
    look, buyer, phrases = draft.look("buyer names"), draft.buyer, draft.phrases
    lines = [[draft.name("buyer")]]
    honorific = Run(draft.dice.common(phrases.all("values.honorifics")))
    if draft.unspaced:
        return [[*lines[0], Run("様" if buyer.is_person else "御中")]] if draft.language == "ja" else lines
    if buyer.is_person:
        if draft.dice.chance(0.25):
            own_line = draft.language == "de" and look.chance(0.6)
            return [[honorific], *lines] if own_line else [[honorific, *lines[0]]]
        return lines
    if look.chance(0.42):
        contact = [Run(buyer.person, unsure={"buyer_name": buyer.person})]
        if look.chance(0.3):
            return [contact, *lines]
        attention = Run(phrases.one("keys.attention") + look.pick(":", ""))
        lines.append([*look.pick([], [], [attention], [honorific]), *contact])
    if look.chance(0.1):
        lines.append([Run(draft.dice.choice(phrases.all("values.departments")))])
    return lines


def _lines_and_pairs(draft: Draft, side: str, headed: bool) -> tuple[list[Line], list[Line], list[Pair]]:
    """A party's names, its address, and the pairs that follow them."""
    look, dice = draft.look(f"party {side}"), draft.dice
    if side == "remit_to":
        box = [dice.fill("[PO|P.O.] Box %####"), address(draft.country, look)[-1]]
        return [[draft.name("seller")]], [[Run(text, unsure={"seller_address": ", ".join(box)})] for text in box], []
    if side == "ship_to":
        receiver = draft.buyer
        if dice.chance(0.2):
            receiver = party(receiver.country, draft.phrases, dice, 0.5)
        texts = receiver.address if dice.chance(0.5) else address(receiver.country, dice)
        return [[Run(dice.pick(receiver.name, receiver.name, receiver.person))]], [[Run(text)] for text in texts], []
    postal = address_lines(draft, side) if look.chance(0.92) else []
    if side == "buyer":
        pairs = details.buyer_tax_pairs(draft) if look.chance(0.8) else []
        if draft.head != "letter" and look.chance(0.5 if draft.family.name == "template" else 0.25):
            pairs += details.contact_pairs(draft, side)
        if draft.head != "letter" and draft.has("customer_id") and look.chance(0.15):
            pairs.append(draft.pair("customer_id", stating("customer_id", draft.customer)))
        return _buyer_names(draft), postal, look.jumbled(pairs, 1)
    names = [[draft.name(side)]] if draft.first_time("seller_name") or look.chance(0.35) or headed else []
    if names and not draft.seller.is_person and look.chance(0.08):
        names.append([Run(draft.seller.person)])
    pairs = details.contact_pairs(draft, side) if look.chance(0.7) else []
    if look.chance(0.95 if draft.head in ("form", "list", "till") else 0.5):
        pairs = look.jumbled(pairs + details.seller_tax_pairs(draft), 1.2)
    if look.chance(0.12):
        pairs += details.register_pairs(draft)[:1]
    return names, postal, pairs


def party_pairs(draft: Draft, side: str, name_key: str = "name") -> list[Pair]:
    """A party as a form has it: every line under a key."""
    names, postal, pairs = _lines_and_pairs(draft, side, headed=True)
    if postal and draft.look("form address").chance(0.6):
        postal = [joined(postal, "" if draft.unspaced else ",")]
    keyed = [(draft.phrases.one(f"keys.{name_key}"), names), (draft.phrases.one("keys.address"), postal)]
    if len(postal) > 1 and draft.language in _TOWN and draft.look("form town").chance(0.4):
        keyed[1:] = [(keyed[1][0], postal[:1]), (draft.look("town").settle(_TOWN[draft.language]), postal[1:])]
    return [paired([Run(key)], *lines) for key, lines in keyed if lines] + pairs


def party_block(draft: Draft, side: str, limit: float, align: float = LEFT, headed: bool = False) -> Block:
    """`side` is "seller", "buyer", "ship_to" or "remit_to"."""
    look, own, setter = draft.look("party blocks"), draft.look(f"block {side}"), PairSetter(draft, "parties")
    pen = draft.pen
    caption = own.settle(_REMIT_TO) if side == "remit_to" else draft.phrases.one(f"keys.{side}")
    heading_pen, heading_gap = pen.scaled(look.pick(1, 1, 0.85, 1.1, 1.3)), pen.size * look.pick(0, 0, 0.3, 0.7)
    as_form = look.chance(0.5 if draft.head == "form" else 0.1)
    heading_beside, name_scale = look.chance(0.13) and align == LEFT, look.pick(1, 1, 1, 1.1, 1.25, 1.45)
    run_together, keyless = look.weighted({0: 75, 1: 15, 2: 10}), look.chance(0.45)
    if side == "seller" and not headed:
        pen, name_scale = pen.scaled(own.pick(1, 1, 0.9, 0.8)), own.pick(1, 1, 1.15, 1.3, 1.6)
        setter.pen, run_together = pen, 1 if align == CENTRE and own.chance(0.75) else run_together
    setter.air = pen.line_gap
    if as_form and headed and side != "remit_to":
        setter.value_align = LEFT
        pairs = party_pairs(draft, side, side if heading_beside or keyless else "name")
        caption = "" if heading_beside or keyless else caption
        body = setter.inline(pairs, limit) if setter.manner == "inline" else setter.listed(pairs, limit)
        return stack([heading_pen.set(plain(caption), limit), body], pen.line_gap + heading_gap)
    names, postal, pairs = _lines_and_pairs(draft, side, headed)
    if run_together == 1 and postal:
        postal = [joined(bind(postal), own.pick(",", ",", own.choice(SEPARATORS)))]
    elif run_together == 2 and len(postal) > 2:
        postal = [postal[0], joined(postal[1:], ",")]
    if look.chance(0.08):
        for line in postal[:-1]:
            line[-1].text += ","
    if own.chance(0.07):
        for line in names + postal:
            for run in line:
                run.text = run.text.upper()
    if keyless:
        reachable = [pair for pair in pairs if not pair.value[0][0].fields]
        postal, pairs = postal + [pair.value[0] for pair in reachable], [p for p in pairs if p not in reachable]
    heading, whole = Block(), names + postal
    if headed and whole:
        pair = paired([Run(caption)], *whole, doubtful=len(whole) > 1)
        heading = heading_pen.set([setter.key(pair, setter.has_colon)], limit * (0.3 if heading_beside else 1))
        limit -= heading.width + pen.size if heading_beside else 0
    else:
        bind(whole)
    if align == CENTRE or own.chance(0.12):
        extras = pen.set([setter.run_on(pairs, own.choice(SEPARATORS))], limit, align)
    else:
        extras = (
            setter.listed(pairs, limit) if own.chance(0.2) and align != RIGHT else setter.inline(pairs, limit, align)
        )
    name = pen.scaled(name_scale, 1.05).set(names[:1], limit, align)
    body = stack(
        [name, pen.set(names[1:] + postal, limit, align)], pen.line_gap + own.pick(0, 0, 0, pen.size * 0.4), align
    )
    body = stack([body, extras], pen.line_gap + own.pick(0, 0, pen.size * 0.8), align)
    if heading_beside:
        return beside([heading, body], pen.size * look.uniform(0.7, 2))
    return stack([heading, body], pen.line_gap + heading_gap, align)
