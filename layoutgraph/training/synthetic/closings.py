"""What follows the totals: how to pay, small print, signatures, slips and footers."""

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.addresses import SEPARATORS, address_lines, one_line
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import Line, Pair, Run, bind, joined, paired, plain, stating
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.parties import address, person, phrase
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, in_columns, spread, stack, within


def summary_block(draft: Draft, limit: float, align: float) -> Block:
    """What to pay and by when, at a glance."""
    look, bill = draft.look("summary"), draft.bill
    setter, pairs = PairSetter(draft, "summary", draft.pen.scaled(look.uniform(1, 1.4))), [draft.payable(signed=True)]
    if bill.previous_balance:
        setter.value_align = RIGHT
        account = [
            draft.pair("previous_balance", draft.amount(bill.previous_balance)),
            draft.pair("amount_paid", draft.amount(0 - bill.paid, "amount_paid")),
            draft.pair("total", draft.total()),
        ]
        pairs = account + pairs
    if draft.has_due_date and look.chance(0.6):
        pairs.insert(look.pick(0, len(pairs), len(pairs)), draft.pair("due_date", draft.due_date()))
    if draft.language == "en" and draft.owes_total and draft.has_due_date and look.chance(0.25):
        figure = draft.due(True) if draft.names_due or draft.shows_balance else draft.total(True)
        return setter.pen.set(bind([[figure, Run(look.pick("due", "due on", "is due by")), draft.due_date()]]), limit)
    if len(pairs) == 1 and look.chance(0.4):
        return setter.stacked(pairs[0], limit, align, look.uniform(1.2, 2))
    return setter.grid(pairs, limit, fill=False) if look.chance(0.25) else setter.set(pairs, limit, align)


def bank_block(draft: Draft, limit: float) -> Block:
    look, setter = (
        draft.look("bank block"),
        PairSetter(draft, "bank", draft.pen.scaled(draft.look("size").pick(1, 0.9))),
    )
    setter.value_align, pairs = LEFT, details.bank_pairs(draft)
    if look.chance(0.2):
        pairs.append(details.reference_pair(draft))
    if look.chance(0.07):
        pairs.append(draft.pair("address", Run(", ".join(address(draft.country, look)))))
    heading = draft.phrases.one("keys.bank_details") + look.pick("", ":")
    if look.chance(0.1) and limit > draft.width * 0.8:
        body = setter.grids(pairs, limit, 4)
    elif look.chance(0.12):
        body = setter.pen.set([setter.run_on(pairs, look.choice(SEPARATORS))], limit)
    else:
        body = setter.listed(pairs, limit) if look.chance(0.45) else setter.inline(pairs, limit)
    return stack([draft.pen.set(plain(heading) if look.chance(0.65) else [], limit), body], setter.air + 2)


def note_block(draft: Draft, limit: float, subject: str) -> Block:
    look = draft.look(f"note {subject}")
    pen, setter = draft.pen.scaled(look.pick(1, 1, 0.9, 0.8)), PairSetter(draft, "notes")
    most = look.pick(1, 2, 3, 5)
    lines = draft.sentences(subject, 1, most) if look.chance(0.5) else draft.paragraph(subject, 1, most + 1)
    if subject == "terms" and look.chance(0.4):
        lines = plain(phrase(draft.language, look, 8, 45) + ".")
    if len(lines) > 1 and look.chance(0.35):
        lines = bind([[Run(f"{number}."), *line] for number, line in enumerate(lines, 1)])
    if not any(lines) or look.chance(0.6):
        return pen.set(lines, limit)
    key = look.choice(draft.phrases.all("keys.payment_terms" if subject == "payment" else "keys.notes")[:6])
    setter.pen = pen
    return setter.stacked(paired([Run(key)], *lines, doubtful=True), limit)


def payment_pairs(draft: Draft) -> list[Pair]:
    """Whatever the head left unsaid about paying."""
    look, pairs = draft.look("payment pairs"), []
    if draft.has("payment_terms") and "payment_terms" not in draft.printed:
        pairs.append(details.terms_pair(draft))
    if draft.has_due_date and (draft.first_time("due_date") or look.chance(0.1)):
        pairs.append(draft.pair("due_date", draft.due_date()))
    if look.chance(0.1):
        pairs.append(draft.pair("payment_method", Run(draft.phrases.one("values.payment_method"))))
    if draft.has("in_words"):
        pairs.append(draft.pair("amount_in_words", Run(draft.dice.choice(draft.phrases.all("values.number_words")))))
    if look.chance(0.04):
        pairs.append(draft.pair("item_count", Run(str(len(draft.bill.items)))))
    return pairs


def signatures(draft: Draft) -> Block:
    look, pen = draft.look("signatures"), draft.pen
    captions = [pen.set(plain(text, role="key")) for text in draft.phrases.several("keys.signature", 1, 2)]
    if look.chance(0.5) and draft.family.name != "hotel":
        signer = [Run("For"), draft.name("seller")] if draft.language == "en" else [draft.name("seller")]
        captions[-1] = stack([pen.set(bind([signer])), captions[-1]], pen.size * 2.5, RIGHT)
    if len(captions) == 1:
        return within(captions[0], draft.width, look.pick(LEFT, RIGHT, RIGHT))
    return spread(captions, draft.width, pen.size, level=1)


def farewell(draft: Draft) -> Block:
    look, pen = draft.look("farewell"), draft.pen
    if draft.has("letter_text") and look.chance(0.7):
        signer = look.pick([draft.name("seller")], [Run(person(draft.country, look))], [draft.brand()])
        lines = [pen.set(draft.sentences("closing"), draft.width), pen.set([signer], draft.width)]
        return stack(lines, pen.size * look.uniform(0.2, 2.5))
    if look.chance(0.55):
        return Block()
    align = look.pick(LEFT, CENTRE)
    thanks = pen.scaled(look.pick(1, 1, 1.2, 1.6)).set(draft.sentences("thanks"), draft.width, align)
    return within(thanks, draft.width, align)


def _addressed(draft: Draft, key: str, side: str, first: list[Line]) -> Pair:
    lines = [*first, [draft.name(side)], *address_lines(draft, side)]
    return paired([Run(key)], *lines, doubtful=True)


def slip(draft: Draft) -> Block:
    """A Swiss payment part, a Nordic giro form or a remittance stub."""
    look, phrases, width = draft.look("slip"), draft.phrases, draft.width
    setter = PairSetter(draft, "slip", draft.pen.scaled(look.uniform(0.8, 1)).spaced(1.15))
    pen, setter.air = setter.pen, 1.0

    def figure() -> Run:
        return draft.total(False) if draft.owes_total else draft.due(False)

    def column(pairs: list[Pair], limit: float) -> Block:
        return stack([setter.stacked(pair, limit) for pair in pairs], pen.size * 0.8)

    if draft.country.code == "CH" and draft.language == "de":
        setter.has_colon = False

        def parties() -> Block:
            payee = _addressed(draft, "Konto / Zahlbar an", "seller", [[draft.iban()]])
            reference = paired([Run("Referenz")], [stating("payment_reference", draft.reference)])
            return column([payee, reference, _addressed(draft, "Zahlbar durch", "buyer", [])], width * 0.3)

        def money() -> Block:
            pairs = [paired([Run("Währung")], [draft.currency()]), paired([Run("Betrag")], [figure()])]
            return setter.grid(pairs, width * 0.25)

        stub = [pen.scaled(1.3).set(plain("Empfangsschein")), parties(), money(), pen.set(plain("Annahmestelle"))]
        part = [pen.scaled(1.3).set(plain("Zahlteil")), Block(120, 125), money()]
        return in_columns([stack(stub, pen.size), stack(part, pen.size), parties()], width, pen.size)
    payee = _addressed(draft, phrases.one("keys.seller"), "seller", [])
    parties_left = look.jumbled([payee, _addressed(draft, phrases.one("keys.buyer"), "buyer", [])], 0.6)
    pairs = [details.reference_pair(draft) if draft.seller.iban else details.number_pair(draft)]
    if draft.seller.iban:
        pairs.insert(0, draft.pair("iban", draft.iban()))
    if draft.has("customer_id"):
        pairs.append(draft.pair("customer_id", stating("customer_id", draft.customer)))
    if draft.has_due_date:
        pairs.append(draft.pair("due_date", draft.due_date()))
    pairs.append(draft.payable())
    if look.chance(0.4):
        pairs.append(draft.pair("amount_paid"))
    facts = setter.grids(pairs, width * 0.48, 2) if look.chance(0.5) else setter.listed(pairs, width * 0.48)
    body = in_columns(look.jumbled([column(parties_left, width * 0.45), facts], 0.5), width, pen.size)
    code_line = pen.set(plain(draft.dice.fill("############ ########## 0000##### #")) if look.chance(0.5) else [])
    return stack([pen.set(draft.sentences("payment"), width), body, code_line], pen.size)


def _footer_column(setter: PairSetter, group: list[Pair], limit: float, manner: str) -> Block:
    if manner == "stacked":
        return stack([setter.stacked(pair, limit) for pair in group], setter.air)
    return setter.listed(group, limit) if manner == "listed" else setter.inline(group, limit)


def footer(draft: Draft) -> Block:
    """The seller's particulars. Call it last: it takes up what has found no other place."""
    look = draft.look("footer")
    pen = draft.pen.scaled(look.uniform(0.65, 0.92)).spaced(look.uniform(1.15, 1.35))
    setter = PairSetter(draft, "footer", pen)
    setter.air, setter.value_align, full = pen.line_gap, LEFT, draft.has("footer")
    named = look.chance(0.75 * full if "seller_address" in draft.printed else 0.9)
    banked = draft.has("bank") and ("bank" not in draft.printed or look.chance(0.2 * full))
    contacts = details.contact_pairs(draft, "seller") if full and look.chance(0.75) else []
    bank = details.bank_pairs(draft) if banked else []
    legal = details.register_pairs(draft) if full and look.chance(0.65) else []
    legal += details.seller_tax_pairs(draft, again=full and look.chance(0.3))
    if look.chance(0.5):  # these speak for themselves
        for pair in contacts + bank:
            if pair.value[0][0].text in (draft.seller.email, draft.seller.web, draft.seller.bank):
                pair.key, pair.value = [], bind(pair.value)
    groups = look.jumbled([group for group in (contacts, bank, legal) if group], 0.7)
    if len(groups) + named >= 2 and look.chance(0.6):
        limit = draft.width / (len(groups) + named) - pen.size
        manner = look.weighted({"inline": 7, "listed": 2, "stacked": 1.2})
        blocks = [_footer_column(setter, group, limit, manner) for group in groups]
        if bank and look.chance(0.25):
            place, heading = groups.index(bank), pen.set(plain(draft.phrases.one("keys.bank_details")), limit)
            blocks[place] = stack([heading, blocks[place]], setter.air)
        if named:
            blocks.insert(0, pen.set(bind([[draft.name("seller")], *address_lines(draft, "seller")]), limit))
        return (spread if look.chance(0.5) else in_columns)(blocks, draft.width, pen.size)
    separator, align = look.choice(SEPARATORS), look.pick(CENTRE, CENTRE, CENTRE, LEFT, LEFT, RIGHT)
    lines = ([one_line(draft, separator)] if named else []) + [setter.run_on(group, separator) for group in groups]
    if len(lines) > 1 and look.chance(0.4):
        lines[:2] = [joined(lines[:2], separator)]
    if look.chance(0.2):
        lines[:0] = draft.sentences(look.pick("legal", "thanks"))
    return within(pen.set(lines, draft.width, align), draft.width, align)
