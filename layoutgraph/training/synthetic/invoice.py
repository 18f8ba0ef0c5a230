"""Lays out an invoice or a credit note."""

from layoutgraph.training.synthetic import asides, closings, details
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.heads import Head
from layoutgraph.training.synthetic.items import ItemTable
from layoutgraph.training.synthetic.other import small_print
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.sheets import Sheets
from layoutgraph.training.synthetic.totals import Sums, sum_row, tax_table
from layoutgraph.training.synthetic.typeset import LEFT, RIGHT, Block, across, stack, within

_ASIDES = {
    "ageing": asides.ageing,
    "bank": closings.bank_block,
    "conversion": asides.conversion,
    "fiscal": asides.fiscal_data,
    "payments": asides.payments_table,
    "readings": asides.readings_table,
    "schedule": asides.schedule_table,
}


def invoice_pages(draft: Draft) -> list[Block]:
    look, arranger = draft.look("invoice"), Head(draft)
    sidebar, sidebar_left = _make_room(draft, arranger) if draft.has("sidebar") else (Block(), 0.0)
    head, items = arranger.blocks(), ItemTable(draft)
    ending = Ending(draft, items)
    slip = closings.slip(draft) if draft.has("slip") and not draft.is_paid else Block()
    whole_head = stack(head, draft.gap)
    repeats_head = look.chance(0.6 if draft.family.name == "hotel" else 0.2)
    letterhead = whole_head if repeats_head and whole_head.height < draft.paper[1] * 0.42 else None
    sheets = Sheets(draft, closings.footer(draft), letterhead)
    sheets.add_beside(sidebar, sidebar_left)
    for block in head:
        sheets.add(block, draft.gap * look.uniform(0.7, 1.4) if block.parts or block.rows else 0)
    if ending.totals_first:
        sheets.add(ending.blocks.pop(0))
    sheets.add_table(items.table, items.carried)
    sheets.add(ending.last_row, items.table.gap)
    spare = sheets.room - sum(block.height + draft.gap for block in ending.blocks) - slip.height
    if look.chance(0.4 if draft.head in ("grid", "form") else 0.1):  # the table's frame is taller than its rows
        sheets.skip(spare * look.uniform(0.3, 0.98))
    elif ending.manner != "rows":
        sheets.skip(min(spare, draft.gap * look.pick(0, 0.3, 0.6, 1.2)))
    for block in ending.blocks[:1]:
        sheets.add(block, draft.gap * look.uniform(1, 1.8))
    if look.chance(0.2):  # the notes stand at the foot of the page
        sheets.skip(sheets.room - sum(block.height + draft.gap for block in ending.blocks[1:]) - slip.height - 1)
    for block in ending.blocks[1:]:
        sheets.add(block)
    if slip.height:
        sheets.add_at_bottom(slip)
    if look.chance(0.025):
        sheets.new_page()
        for block in small_print(draft):
            sheets.add(block)
    return sheets.finished()


def _make_room(draft: Draft, arranger: Head) -> tuple[Block, float]:
    """Narrow the page for a column beside it. Gives the column and its left edge."""
    pen = draft.pen
    draft.pen = arranger.setter.pen = pen.scaled(0.8)
    column = arranger.sidebar(draft.width * 0.22)
    draft.pen = arranger.setter.pen = pen.scaled(0.9)
    taken = column.width + pen.size * 2
    draft.width -= taken
    if draft.look("sidebar").chance(0.4):
        draft.left += taken
        return column, draft.left - taken
    return column, draft.left + draft.width + pen.size * 2


class Ending:
    """The totals, with whatever stands beside and under them."""

    def __init__(self, draft: Draft, items: ItemTable) -> None:
        self.draft, self.look, self.table = draft, draft.look("ending"), items.table
        look, pen, bill = self.look, draft.pen, draft.bill
        tax_pen, tax_width = pen.scaled(look.pick(1, 0.9)), draft.width * look.pick(0.42, 0.46, 0.5, 0.5, 0.7, 1)
        self._taxes = tax_table(draft, tax_pen, tax_width) if draft.has("tax_table") else Block()
        self._sums, self._names = Sums(draft), self._wanted()
        several_sums = any(name in items.names for name in ("counterpart", "tax_amount", "credits"))
        self.last_row = Block()
        if look.chance(0.75 if draft.has("ledger") else 0.5 if several_sums else 0.03):
            self.last_row = sum_row(draft, items, draft.phrases.all("keys.total")[0])
            self._sums.states_total = not (bill.item_sum == bill.total and self._sums.after and look.chance(0.8))
        in_rows = 28 if items.table.column("amount").left > draft.width * 0.6 else 0
        grid = 20 if draft.head == "form" else 5
        self.manner = look.weighted({"right": 52, "rows": in_rows, "full": 12, "left": 4, "grid": grid})
        self.totals_first = look.chance(0.15 if draft.family.name in ("saas", "utility") else 0.005)
        self.blocks = [self._totals(), *self._notes(), closings.farewell(draft)]
        if draft.has("signature"):
            self.blocks.append(closings.signatures(draft))

    def _wanted(self) -> list[str]:
        draft, look, family = self.draft, self.look, self.draft.family.name
        unbanked = draft.has("bank") and "bank" not in draft.printed
        open_invoice = draft.owes_total and draft.kind == "invoice"
        wanted = {
            "payments": draft.has("payments_table") and bool(draft.bill.paid) and not draft.has("ledger"),
            "taxes": bool(self._taxes.height),
            "conversion": look.chance(0.025),
            "payment": True,
            "schedule": look.chance(0.05) and open_invoice and draft.has_due_date,
            "readings": look.chance(0.6) and family in ("utility", "freight"),
            "request": look.chance(0.2 if family == "minimal" else 0.62) and draft.kind == "invoice",
            "bank": look.chance(0.3 if draft.has("footer") else 0.95) and unbanked,
            "ageing": look.chance(0.04) and open_invoice and draft.language == "en",
            "card": draft.has("card_data"),
            "fiscal": look.chance(0.35 if draft.head in ("form", "list") else 0.04),
            "legal": look.chance(0.05 if family == "minimal" else 0.35),
            "terms": look.chance(0.03 if family == "minimal" else 0.36),
        }
        return look.jumbled([name for name, wish in wanted.items() if wish], 1)

    def _next(self, limit: float) -> Block:
        draft, name = self.draft, self._names.pop(0)
        match name:
            case "taxes":
                return self._taxes
            case "payment":
                return PairSetter(draft, name).set(closings.payment_pairs(draft), limit)
            case "card":
                return PairSetter(draft, name).columns(details.card_pairs(draft), limit, 1 + (limit == draft.width))
            case "request":
                return closings.note_block(draft, limit, "paid" if draft.is_paid else "payment")
            case "legal" | "terms":
                return closings.note_block(draft, limit, name)
        return _ASIDES[name](draft, limit)

    def _totals(self) -> Block:
        draft, look, table, sums = self.draft, self.look, self.table, self._sums
        pen, width = draft.pen, draft.width
        match self.manner:
            case "grid":
                row = PairSetter(draft, "totals").grids(sums.pairs, width, 7, fill=look.chance(0.6))
                return within(row, width, RIGHT)
            case "left":
                return sums.block(pen, width * 0.5, fill=False)
            case "full":
                indent = look.pick(0, min(table.column("description").left, width * 0.3))
                return within(sums.block(pen, table.width - indent, fill=True), table.width, RIGHT)
            case "rows":
                return sums.rows(table)
        totals = sums.block(pen, width * look.uniform(0.3, 0.5), fill=look.chance(0.5))
        count = look.pick(0, 0, 1, 2, 3) if draft.head != "letter" or draft.has("ledger") else look.pick(0, 0, 0, 0, 1)
        limit = width - totals.width - pen.size * 3
        aside: list[Block] = []
        while self._names and len(aside) < count and limit > width * 0.3:
            if self._names[0] == "taxes" and self._taxes.width > limit:
                break
            aside.append(self._next(limit))
        blocks = [stack(aside, pen.size), totals]
        return across(blocks, [0, table.width - totals.width], width, pen.size, look.pick(0, 0, 0, 1))

    def _notes(self) -> list[Block]:
        look, width, blocks = self.look, self.draft.width, []
        while self._names:
            if self._names[0] == "taxes":
                blocks.append(within(self._next(width), width, look.pick(LEFT, RIGHT)))
            elif len(self._names) > 1 and self._names[1] != "taxes" and look.chance(0.25):
                halves = [self._next(width * 0.46) for _ in range(2)]
                blocks.append(across(halves, [0, width * 0.53], width, self.draft.pen.size))
            else:
                blocks.append(self._next(width))
        return blocks
