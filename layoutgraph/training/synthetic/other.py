"""Pages that are no invoice: letters, forms, reports, delivery notes and terms of business."""

from layoutgraph.training.synthetic import closings, details
from layoutgraph.training.synthetic.addresses import logo, party_block, party_pairs
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.formats import code
from layoutgraph.training.synthetic.heads import title_line
from layoutgraph.training.synthetic.marks import Run, bind, paired, plain
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.parties import person, phrase
from layoutgraph.training.synthetic.sheets import Sheets
from layoutgraph.training.synthetic.tables import Column, Table, TableStyle, cell
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, in_columns, spread, stack, within


def _prose(draft: Draft, subject: str, limit: float, scale: float = 1.0) -> Block:
    sentences = [text for text in draft.phrases.all(f"sentences.{subject}") if "{" not in text]
    sentences += [phrase(draft.language, draft.dice, 6, 20) + "." for _ in range(3)]
    text = ("" if draft.unspaced else " ").join(draft.dice.some(sentences, 2, 5))
    return draft.pen.scaled(scale).set(plain(text), limit)


def small_print(draft: Draft) -> list[Block]:
    """Terms of business under numbered headings, in one column or two."""
    look, pen = draft.look("small print"), draft.pen
    count, scale = look.pick(1, 2), look.uniform(0.7, 1)
    limit, clauses = draft.width / count - pen.size * (count - 1), []
    for number in range(1, look.randint(4, 8)):
        heading = plain(f"{number}. {draft.dice.choice(draft.phrases.all('keys.notes'))}")
        clauses.append(stack([pen.scaled(scale).set(heading, limit), _prose(draft, "terms", limit, scale)], 2))
    if count == 1:
        return clauses
    halves = (clauses[: len(clauses) // 2], clauses[len(clauses) // 2 :])
    return [in_columns([stack(half, pen.size) for half in halves], draft.width, pen.size)]


def _table(draft: Draft, delivery: bool) -> Table:
    look, dice, formats = draft.look("other table"), draft.dice, draft.formats
    names = ["position", "code", "description", "quantity", "unit"]
    if not delivery:
        names = look.sample(["date", "description", "other", "quantity", "code", "amount"], look.randint(2, 5))
    rows = []
    for number, item in enumerate(draft.bill.items * (1 if len(draft.bill.items) > 2 else 3), 1):
        texts = {
            "position": str(number),
            "code": code(draft.look("codes"), dice),
            "description": item.description if delivery else dice.pick(item.description, person(draft.country, dice)),
            "quantity": formats.number(item.quantity),
            "unit": item.unit,
            "date": formats.date(item.day),
            "other": dice.fill("%#[|#|.#]"),
            "amount": formats.money(item.amount),
        }
        rows.append({name: cell("cell", Run(texts[name])) for name in names})
    columns = [
        Column(
            name, "cell", [Run(draft.phrases.one(f"columns.{name}"))], RIGHT if name in ("quantity", "amount") else LEFT
        )
        for name in names
    ]
    return Table(draft.pen, columns, rows, draft.width, TableStyle.chosen(look))


def other_pages(draft: Draft) -> list[Block]:
    look, dice, pen, width, phrases = draft.look("other page"), draft.dice, draft.pen, draft.width, draft.phrases
    sort = look.weighted({"letter": 3, "form": 3, "report": 2, "delivery": 2, "terms": 1.5})
    setter, align = PairSetter(draft, "document"), look.pick(LEFT, CENTRE)
    title = within(pen.scaled(look.uniform(1.2, 2.4)).set([title_line(draft)], width, align), width, align)
    facts = [paired([Run(key)], [Run(code(look, dice))]) for key in phrases.several("keys.other_id", 0, 3)]
    facts += [paired([Run(key)], [draft.other_date()]) for key in phrases.several("keys.other_date", 1, 2)]
    facts.append(draft.pair("contact_person", Run(person(draft.country, dice))))
    blocks = []
    if sort in ("letter", "delivery") or look.chance(0.3):
        blocks.append(
            spread(look.jumbled([logo(draft, width * 0.45), party_block(draft, "seller", width * 0.45)], 1), width, 9)
        )
    if sort in ("letter", "delivery"):
        buyer = party_block(
            draft, "ship_to" if sort == "delivery" else "buyer", width * 0.45, headed=sort == "delivery"
        )
        blocks.append(spread([buyer, setter.set(facts, width * 0.45)], width, pen.size))
    if look.chance(0.5 if sort == "letter" else 0.93):
        blocks.append(title)
    if sort == "letter":
        blocks += [pen.set(draft.sentences("greeting"), width)] + [_prose(draft, "prose", width) for _ in range(3)]
        blocks.append(pen.set(bind([*draft.sentences("closing"), [Run(draft.seller.person)]]), width))
    elif sort == "form":
        blanks = [paired([Run(key)]) for key in phrases.several("keys.medical", 0, 4)]
        groups = (
            party_pairs(draft, "buyer") + details.contact_pairs(draft, "buyer"),
            facts + blanks,
            details.bank_pairs(draft),
        )
        blocks += [setter.columns(group, width, look.pick(1, 2)) for group in look.some(groups, 2, 3)]
        blocks += [_prose(draft, "prose", width), closings.signatures(draft)]
    elif sort == "terms":
        blocks += small_print(draft)
    elif sort == "report":
        blocks += [setter.set(facts, width), _prose(draft, "prose", width), _prose(draft, "prose", width)]
    sheets = Sheets(draft, closings.footer(draft) if look.chance(0.5) else Block(), letterhead=Block(0, 1))
    for block in blocks:
        sheets.add(block)
    if sort in ("report", "delivery"):
        sheets.add_table(_table(draft, sort == "delivery"))
        sheets.skip(draft.gap)
        sheets.add(closings.signatures(draft) if sort == "delivery" else _prose(draft, "prose", width))
    return sheets.finished()
