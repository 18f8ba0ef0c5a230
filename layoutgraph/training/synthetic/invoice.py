"""Lays out an invoice or a credit note."""

from layoutgraph.training.synthetic import closings, details
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.heads import Head
from layoutgraph.training.synthetic.items import ItemTable
from layoutgraph.training.synthetic.other import small_print
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.sheets import Sheets
from layoutgraph.training.synthetic.totals import Sums, sum_row, tax_table
from layoutgraph.training.synthetic.typeset import LEFT, RIGHT, Block, across, stack, within


def invoice_pages(draft: Draft) -> list[Block]:
    look = draft.look("invoice")
    head = Head(draft).blocks()
    items = ItemTable(draft)
    several_sums = any(name in items.names for name in ("counterpart", "tax_amount", "credits"))
    caption = draft.phrases.all("keys.total")[0]
    last_row = sum_row(draft, items, caption) if look.chance(0.55 if several_sums else 0.03) else Block()
    ending = _ending(draft, items)
    slip = closings.slip(draft) if draft.has("slip") and not draft.is_paid else None
    repeats_head = look.chance(0.6 if draft.family.name == "hotel" else 0.2)
    whole_head = stack(head, draft.gap)
    letterhead = whole_head if repeats_head and whole_head.height < draft.paper[1] * 0.42 else None
    sheets = Sheets(draft, closings.footer(draft), letterhead)
    for block in head:
        sheets.add(block, draft.gap * look.uniform(0.7, 1.4) if block.parts or block.words else 0)
    sheets.add_table(items.table, items.carried)
    sheets.add(last_row, items.table.gap)
    spare = sheets.room - sum(block.height + draft.gap for block in ending) - (slip.height if slip else 0)
    tall_table = look.chance(0.45 if draft.head in ("grid", "form") else 0.12)
    sheets.skip(spare * look.uniform(0.5, 0.98) if tall_table else min(spare, draft.gap * look.pick(0, 0.3, 0.6, 1.2)))
    for block in ending:
        sheets.add(block)
    if slip:
        sheets.add_at_bottom(slip)
    if look.chance(0.025):
        sheets.new_page()
        for block in small_print(draft):
            sheets.add(block)
    return sheets.finished()


def _ending(draft: Draft, items: ItemTable) -> list[Block]:
    """The totals, with whatever stands beside and under them."""
    look, pen, width = draft.look("ending"), draft.pen, draft.width
    tax_width = width * look.uniform(0.42, 0.52)
    taxes = tax_table(draft, pen.scaled(look.pick(1, 0.9)), tax_width) if draft.has("tax_table") else Block()
    sums = Sums(draft)
    manner = look.weighted({"right": 72, "full": 14, "left": 5, "grid": 20 if draft.head == "form" else 7})
    setter = PairSetter(draft, "payment")
    makers = {
        "taxes": lambda limit: taxes,
        "payment": lambda limit: setter.set(closings.payment_pairs(draft), limit),
        "request": lambda limit: closings.note_block(draft, limit, "paid" if draft.is_paid else "payment"),
        "bank": lambda limit: closings.bank_block(draft, limit),
        "card": lambda limit: setter.columns(details.card_pairs(draft), limit, 2 if limit == width else 1),
        "legal": lambda limit: closings.note_block(draft, limit, look.pick("legal", "terms")),
    }
    wanted = {
        "taxes": bool(taxes.height),
        "payment": True,
        "request": look.chance(0.15 if draft.family.name == "minimal" else 0.55) and draft.kind == "invoice",
        "bank": draft.has("bank") and "bank" not in draft.printed and look.chance(0.3 if draft.has("footer") else 0.95),
        "card": draft.has("card_data"),
        "legal": look.chance(0.05 if draft.family.name == "minimal" else 0.35),
    }
    names = look.jumbled([name for name, wish in wanted.items() if wish], 0.7)
    if manner == "grid":
        row = PairSetter(draft, "totals").grids(sums.pairs, width, 7, fill=look.chance(0.6))
        blocks = [within(row, width, RIGHT)]
    elif manner == "right":
        totals = sums.block(pen, width * look.uniform(0.36, 0.5), fill=look.chance(0.5))
        count = look.pick(0, 0, 0, 1, 2, 3) if draft.head != "letter" else look.pick(0, 0, 0, 0, 0, 1)
        limit = max(width * 0.3, width - totals.width - pen.size * 3)
        aside, names = stack([makers[name](limit) for name in names[:count]], pen.size), names[count:]
        edge = next(column.left + column.width for column in reversed(items.table.columns))
        blocks = [across([aside, totals], [0, edge - totals.width], width, pen.size, look.pick(0, 0, 0, 1))]
    else:
        indent = look.pick(0, next(column.left for column in items.table.columns if column.name == "description"))
        limit = max(width * 0.5, items.table.width - indent) if manner == "full" else width * 0.5
        totals = sums.block(pen, limit, fill=manner == "full")
        blocks = [within(totals, items.table.width, RIGHT if manner == "full" else LEFT)]
    if names[:1] == ["taxes"] and look.chance(0.4):
        blocks.insert(0, within(makers[names.pop(0)](width), width, look.pick(LEFT, RIGHT)))
    while names:
        if len(names) > 1 and "taxes" not in names[:2] and look.chance(0.2):
            halves = [makers[names.pop(0)](width * 0.46) for _ in range(2)]
            blocks.append(across(halves, [0, width * 0.53], width, pen.size))
        else:
            blocks.append(makers[names.pop(0)](width))
    return [*blocks, closings.farewell(draft), closings.signatures(draft) if draft.has("signature") else Block()]
