"""Lays out a till receipt."""

from decimal import ROUND_CEILING, Decimal

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.addresses import address_lines, logo
from layoutgraph.training.synthetic.bill import Item
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.formats import clock, shortest
from layoutgraph.training.synthetic.heads import title_line
from layoutgraph.training.synthetic.items import described, item_cell
from layoutgraph.training.synthetic.marks import Line, Pair, Row, Run, bind, joined, paired, plain
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.parties import phrase
from layoutgraph.training.synthetic.tables import Column, Table, TableStyle, cell
from layoutgraph.training.synthetic.totals import Sums, tax_table
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, Pen, spread, stack, within

# The columns of an item's main line, and where the rest goes.
_ITEM_LAYOUTS = {
    ("quantity description amount", ""): 22,
    ("quantity description unit_price amount", ""): 12,
    ("description quantity unit_price amount", ""): 14,
    ("description quantity amount", ""): 5,
    ("description amount", "count below"): 14,
    ("description amount", "count above"): 8,
    ("description code amount", "count below"): 4,
    ("description quantity unit_price amount", "above"): 8,
    ("description code quantity unit_price amount", "above"): 6,
    ("code description quantity unit_price amount", "below"): 6,
}


class Receipt:
    def __init__(self, draft: Draft) -> None:
        look = draft.look("receipt")
        mono = look.chance(0.75) and not draft.unspaced
        stretch = 1 if draft.unspaced else look.uniform(0.68, 1) if mono else look.uniform(0.8, 1.05)
        capitals = look.chance(0.6 if draft.country.code == "MY" else 0.25)
        draft.pen = Pen("mono" if mono else "sans", 10, stretch, look.triangular(1.15, 1.5, 1.15), capitals)
        draft.width = draft.pen.measure("0") * look.pick(32, 38, 40, 42, 42, 48, 48, 56)
        self.draft, self.look, self.pen, self.width = draft, look, draft.pen, draft.width
        self.setter = PairSetter(draft, "till")
        self.setter.air, self.setter.key_align = self.pen.line_gap, LEFT
        self.align = look.pick(CENTRE, CENTRE, CENTRE, CENTRE, LEFT)

    def page(self) -> Block:
        draft, look = self.draft, self.look
        taxes = tax_table(draft, self.pen, self.width) if draft.has("tax_table") else Block()
        seller_last, facts_place = look.chance(0.07), look.weighted({"top": 65, "bottom": 20, "both": 15})
        title = self._centred([title_line(draft)], look.pick(1, 1, 1.3, 1.8)) if look.chance(0.5) else Block()
        head = [within(logo(draft, self.width, CENTRE), self.width, CENTRE) if look.chance(0.4) else Block()]
        seller, facts = self._seller(), self._facts()
        cut = {"top": len(facts), "bottom": 0, "both": len(facts) // 2}[facts_place]
        head += look.jumbled([Block() if seller_last else seller, title, stack(facts[:cut], self.pen.line_gap)], 0.35)
        card = self._listed([*details.card_pairs(draft), self._charged()]) if draft.has("card_data") else Block()
        tail = [taxes, card, stack(facts[cut:], self.pen.line_gap), seller if seller_last else Block()]
        tail += [self._centred(draft.sentences("receipt_footer", 1, 4)), self._codes()]
        if look.chance(0.3):
            tail.append(self._centred(plain(phrase(draft.language, look, 5, 25))))
        if look.chance(0.2):
            tail.append(self.setter.inline(details.sundry_pairs(draft, "fiscal", 1, 3), self.width))
        if look.chance(0.12):  # the number that is called out
            head.append(self._centred(plain(draft.dice.fill("%#[#|]")), 2))
        rule = look.pick("", "", "", "", "-", "=", "*")
        body = [
            stack(head, self.pen.size * look.uniform(0.2, 1.2)),
            self._items(),
            self._totals(),
            *look.jumbled(tail, 0.6),
        ]
        blocks = []
        for block in body:
            ruled = rule and block.height and look.chance(0.4)
            blocks += [block, self.pen.set(plain(rule * int(self.width / self.pen.measure(rule))) if ruled else [])]
        paper = stack(blocks, self.pen.line_gap + self.pen.size * look.pick(0.1, 0.5, 1, 1.2))
        left, top = look.weighted({10: 5, 25: 3, 90: 1, 220: 0.5}) * look.uniform(0.6, 1.4), look.uniform(8, 70)
        return Block(paper.width + left * 2, paper.height + top + look.uniform(10, 80)).put(paper, left, top)

    def _centred(self, lines: list[Line], scale: float = 1.0) -> Block:
        pen = self.pen.scaled(scale, self.look.pick(1, 1 / scale))
        return within(pen.set(lines, self.width, self.align), self.width, self.align)

    def _listed(self, pairs: list[Pair]) -> Block:
        if self.setter.manner == "listed":
            return self.setter.listed(pairs, self.width, fill=self.setter.value_align == RIGHT)
        return self.setter.inline(pairs, self.width)

    def _seller(self) -> Block:
        draft, look = self.draft, self.draft.look("till seller")
        name = [[draft.name("seller")]] if look.chance(0.7) else [[draft.brand()]]
        postal = address_lines(draft, "seller") if look.chance(0.93) else []
        if postal and look.chance(0.3):
            postal = [joined(postal, "" if draft.unspaced else ",")]
        bind(name + postal)
        registered = [[Run(look.fill("(%#####-@)"))]] if draft.country.code == "MY" and look.chance(0.75) else []
        pairs = look.jumbled(
            details.contact_pairs(draft, "seller")[: look.randint(0, 2)] + details.seller_tax_pairs(draft), 0.6
        )
        lines = [*registered, *postal, *map(self.setter.line, pairs)]
        if name[0][0].text != draft.seller.name and look.chance(0.5):  # the firm behind the shop
            lines.insert(0, [draft.name("seller")])
        if look.chance(0.15):
            name.append(plain(look.pick(draft.seller.city, draft.phrases.one("values.taglines")))[0])
        return stack([self._centred(name, look.pick(1, 1, 1.2, 1.7)), self._centred(lines)], self.pen.line_gap)

    def _facts(self) -> list[Block]:
        draft, look, pen = self.draft, self.draft.look("till facts"), self.pen
        pairs, lines = details.till_pairs(draft), []
        if look.chance(0.8):
            pairs.insert(look.pick(0, 0, len(pairs)), details.number_pair(draft))
        if look.chance(0.5):
            pairs.insert(look.randint(0, 2), details.date_pair(draft))
            if look.chance(0.3):
                pairs.append(draft.pair("time", Run(clock(look, draft.dice))))
        else:
            stamp = [draft.issue_date(), Run(clock(look, draft.dice))]
            stamp += [Run(draft.dice.fill("[%##|00#|%###]")) for _ in range(look.pick(0, 0, 1, 3))]
            parts = [pen.set([[run]]) for run in look.jumbled(stamp, 0.6)]
            lines.append(spread(parts, self.width * look.pick(0.6, 1, 1), pen.measure(" ")))
        if look.chance(0.45):
            lines.append(self.setter.rows(pairs, self.width, look.pick(2, 2, 3)))
        else:
            lines.append(self._listed(pairs))
        return look.jumbled(lines, 1)

    def _items(self) -> Block:
        draft, look = self.draft, self.draft.look("till items")
        plan, rest = look.weighted(_ITEM_LAYOUTS)
        names, lettered, headed = plan.split(), look.chance(0.4), look.chance(0.65 if plan.count(" ") > 2 else 0.2)
        times, upper = look.pick("", "", "x", " x", " X"), look.chance(0.4)
        signed, article = draft.signs_totals and look.chance(0.5), look.pick("%############", "%#####", "%###")
        letters = (
            look.pick("AB", "AB", "12", "TF", "*#") if draft.country.code != "MY" else look.pick(("SR", "ZR"), "SZ")
        )
        room = int(self.width / self.pen.measure("0")) - (0 if rest in ("above", "below") else 6 * len(names))
        longest, rows = look.pick(60, max(10, room), max(10, room)), []
        for item in draft.bill.items:
            text = item.description[:longest].strip()
            cells = {
                "code": item_cell("code", draft.dice.fill(article)),
                "quantity": item_cell("quantity", draft.formats.number(item.quantity) + times, shortest(item.quantity)),
                "description": described(text.upper() if upper else text, item.details[:1]),
                "unit_price": item_cell("unit_price", draft.formats.money(item.unit_price), item.unit_price),
                "amount": item_cell("amount", draft.formats.money(item.amount, signed), item.amount),
                "letter": cell("item_other", Run(letters[item.rate != draft.bill.items[0].rate])),
            }
            rows.append(cells)
        columns = [
            Column(
                name,
                name,
                [Run(draft.phrases.one(f"columns.{name}"))] if headed else [],
                LEFT if name in ("description", "code") or not index else RIGHT,
            )
            for index, name in enumerate(names)
        ]
        if lettered:
            columns.append(Column("letter", "item_other", [], RIGHT))
        own_line = rest if rest in ("above", "below") else ""
        style = TableStyle(
            0, look.pick(0, 0, 1), evenness=0.9 if own_line else 0.15, detail_indent=1, own_line=own_line
        )
        table = Table(self.pen, columns, rows, self.width, style)
        blocks = [table.header]
        for item, cells, block in zip(draft.bill.items, rows, table.rows, strict=True):
            counted = rest.startswith("count") and (item.quantity != 1 or times == " X")
            count = self._count(item, cells["amount"][0][0].row) if counted else Block()
            blocks += [count, block] if rest == "count above" else [block, count]
        return stack(blocks, table.gap)

    def _count(self, item: Item, row: Row | None) -> Block:
        """The line "2 x 3.50" that goes with an item."""
        formats, look = self.draft.formats, self.draft.look("till count")
        line = [
            *item_cell("quantity", formats.number(item.quantity), shortest(item.quantity))[0],
            *cell("item_other", Run(look.pick("x", "x", "X", "@", "*")))[0],
            *item_cell("unit_price", formats.money(item.unit_price, look.chance(0.25)), item.unit_price)[0],
        ]
        for run in line:
            run.row = row
        return Block().put(self.pen.set([line]), self.width * look.pick(0, 0.05, 0.1, 0.3), 0)

    def _charged(self) -> Pair:
        """The card terminal's own line for the amount."""
        run = self.draft.amount(self.draft.bill.total, "amount_paid")
        run.unsure = {"total": str(self.draft.bill.total)}
        return paired([Run(self.draft.phrases.all("columns.amount")[0])], [run], doubtful=True)

    def _totals(self) -> Block:
        draft, look, total = self.draft, self.draft.look("till totals"), self.draft.bill.total
        sums = Sums(draft)
        note = Decimal(draft.dice.pick(1, 5, 10, 20, 50, 100) * draft.formats.price_level)
        in_cash = not draft.has("card_data") and draft.dice.chance(0.75)
        tendered = draft.formats.rounded((total / note).to_integral(ROUND_CEILING) * note) if in_cash else total
        given = draft.amount(tendered, "amount_paid" if tendered == total else "")
        means = draft.phrases.all("keys.tendered")
        given.unsure = {"total": str(total)} if tendered == total else {}
        payment = [paired([Run(draft.dice.common(means[:3] if in_cash else means[3:] or means))], [given])]
        if tendered != total or look.chance(0.3):
            payment.append(draft.pair("change", draft.amount(tendered - total)))
        if look.chance(0.08):
            saved = draft.amount(draft.formats.rounded(total / draft.dice.randint(5, 20)))
            payment.append(paired([Run(draft.phrases.one(look.pick("keys.tip", "keys.discount")))], [saved]))
        if look.chance(0.25):
            count = draft.pair("item_count", Run(str(len(draft.bill.items))))
            (payment if look.chance(0.5) else sums.before).insert(look.pick(0, 2), count)
        sums.after = payment + sums.after if look.chance(0.7) else sums.after + payment
        fill = look.chance(0.65)
        limit = self.width * look.pick(1, 1, 1, 0.8)
        return within(sums.block(self.pen, limit, fill), self.width, RIGHT)

    def _codes(self) -> Block:
        dice, look = self.draft.dice, self.draft.look("till codes")
        shapes = ("####################", "^^^^^^^^-^^^^-^^^^-^^^^", "#### ## ### #### ####", self.draft.seller.web)
        return self._centred(plain(*map(dice.fill, look.some(shapes, 0, 2))))
