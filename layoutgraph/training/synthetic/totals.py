"""The sums under the items, and tax summaries."""

from decimal import Decimal

from layoutgraph.training.synthetic.bill import ZERO, TaxLine
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.items import ItemTable, set_apart
from layoutgraph.training.synthetic.marks import Line, Pair, Row, Run, bind, paired
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.tables import Cells, Column, Table, TableStyle, cell
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block, Pen, stack

_TAX_LABELS = ("tax_line_base", "tax_line_amount")


def tax_run(draft: Draft, line: TaxLine, signed: bool | None) -> Run:
    """One rate's tax is the document's tax only where there is no other."""
    levied = [other for other in draft.bill.taxes if other.amount] or draft.bill.taxes[:1] or [line]
    run = draft.amount(line.amount, "tax" if len(levied) == 1 and levied[0] is line else "", signed)
    if len(levied) > 1 and "tax_sum" not in draft.printed:
        run.unsure = {"tax": str(draft.bill.tax)}
    return run


class Sums:
    """The lines of the totals block, in the issuer's order."""

    def __init__(self, draft: Draft) -> None:
        self.draft, look, bill = draft, draft.look("sums"), draft.bill
        self._signed = draft.signs_totals and look.chance(0.85)  # else only the last figure has a sign
        self._minus, self._zero_lines = look.chance(0.6), look.chance(0.1) and draft.head != "till"
        self._rate_shape = look.weighted({"{} {}": 10, "{} ({})": 5, "{1} {0}": 2.5, "{} @ {}": 1, "{}": 4.5, "own": 2})
        self._shows_base, self._in_columns = look.chance(0.16), look.chance(0.12) and draft.head != "till"
        per_rate = look.chance(0.3 if draft.has("tax_table") else 0.92)
        sums_tax = look.chance(0.3) or not per_rate
        shows_subtotal, shows_net = look.chance(0.93), look.chance(0.4)
        net_key, tax_first = look.chance(0.3 if draft.language == "en" else 0.6), look.chance(0.35)
        if sums_tax and len(bill.taxes) > 1:
            draft.printed.add("tax_sum")
        adjustments = self._adjustments()
        adjusted = bill.item_sum != (bill.total if bill.gross_prices else bill.net)
        taxes = self._taxes(per_rate, sums_tax)
        net = draft.pair("net_total", self._figure(bill.net, "subtotal"))
        self.total = draft.pair("amount_due", draft.due()) if draft.names_due else draft.pair("total", draft.total())
        if bill.gross_prices:
            breakdown = look.jumbled([net, *taxes] if look.chance(0.55) else taxes, 0.4)
            if draft.has("tax_table") and look.chance(0.65):
                breakdown = []
            before = [self._item_sum()] if adjusted or look.chance(0.25) else []
            before, after = before + adjustments + (breakdown if tax_first else []), [] if tax_first else breakdown
        elif adjusted:
            before = [self._item_sum(), *adjustments, *([net] if shows_net and bill.taxes else []), *taxes]
            if draft.country.code in ("US", "CA") and not shows_net:
                before[1:] = look.jumbled(before[1:], 1)
            after = []
        else:
            first = net if net_key and bill.taxes else self._item_sum()
            before, after = [first] if shows_subtotal and (bill.taxes or look.chance(0.6)) else [], []
            before += adjustments + taxes
        if bill.rounding:
            if look.chance(0.6):
                unrounded = self._figure(bill.total - bill.rounding)
                before.append(paired([Run(draft.phrases.all("keys.total")[0])], [unrounded]))
            before.append(draft.pair("rounding", self._figure(bill.rounding)))
        if look.chance(0.03):
            before, after = [], before + after
        self.before, self.after = before, after + self._settlement()
        self.states_total = True  # a table's last row may state it instead

    def _figure(self, value: Decimal, field: str = "") -> Run:
        return self.draft.amount(value, field, self._signed)

    def _item_sum(self) -> Pair:
        bill = self.draft.bill
        run = self._figure(bill.item_sum, "subtotal")
        if bill.gross_prices:
            run.fields, run.unsure = {}, run.fields
        elif bill.item_sum != bill.net:
            run.fields, run.fallback = {}, run.fields
        return self.draft.pair("subtotal", run)

    def _adjustments(self) -> list[Pair]:
        draft, bill, pairs = self.draft, self.draft.bill, []
        if bill.discount or self._zero_lines:
            key = [Run(draft.phrases.one("keys.discount"))]
            if bill.discount and self._rate_shape != "{}":
                key.append(
                    Run(("({})" if "(" in self._rate_shape else "{}").format(draft.formats.percent(bill.discount_rate)))
                )
            pairs.append(paired(key, [self._figure(0 - bill.discount if self._minus else bill.discount, "discount")]))
        if bill.shipping or self._zero_lines:
            pairs.append(draft.pair("shipping", self._figure(bill.shipping, "shipping")))
        if bill.fee:
            pairs.append(draft.pair("fee", self._figure(bill.fee)))
        return pairs

    def _taxes(self, per_rate: bool, summed: bool) -> list[Pair]:
        draft, bill = self.draft, self.draft.bill
        if not bill.taxes:
            nothing = TaxLine("", ZERO, bill.net, draft.formats.rounded(ZERO))
            return self._tax_line(nothing) if draft.look("zero tax").chance(0.35) else []
        pairs = [pair for line in bill.taxes for pair in self._tax_line(line)] if per_rate else []
        if summed and (len(bill.taxes) > 1 or not per_rate):
            pairs.append(draft.pair("tax_total", self._figure(bill.tax, "tax")))
        return pairs

    def _tax_line(self, line: TaxLine) -> list[Pair]:
        draft, phrases, shape, row = self.draft, self.draft.phrases, self._rate_shape, Row()
        included = draft.bill.gross_prices and draft.look("included").chance(0.6)
        name = Run(line.name or phrases.one("keys.tax_included" if included else "keys.tax"))
        amount, percent = tax_run(draft, line, self._signed), draft.formats.percent(line.rate)
        if shape == "{}" and (len(draft.bill.taxes) <= 1 or line.name):
            return [paired([name], [amount])]
        rate = Run(f"({percent})" if "(" in shape else percent, column="tax_line_rate", row=row)
        amount.column, amount.row = "tax_line_amount", row
        if shape == "own" and len(draft.bill.taxes) <= 1:
            return [paired([Run(phrases.one("columns.tax_rate"))], [rate]), paired([name], [amount])]
        key = [rate, name] if shape == "{1} {0}" else [name, Run("@"), rate] if "@" in shape else [name, rate]
        if phrases.plus and not draft.bill.gross_prices:
            key.insert(0, Run(phrases.plus))
        if self._in_columns:
            key[-1].lead = 2.5
        if self._shows_base:
            base = self._figure(line.base)
            base.column, base.row, base.lead = "tax_line_base", row, 2 * self._in_columns
            if line.base == draft.bill.net:
                base.fallback = {"subtotal": str(line.base)}
            key += [Run(phrases.on), base] if phrases.on else [base]
        return [paired(key, [amount])]

    def _settlement(self) -> list[Pair]:
        draft, bill = self.draft, self.draft.bill
        if draft.head == "till":
            return []
        pairs = []
        if bill.withheld:
            pairs.append(draft.pair("withholding", self._figure(-bill.withheld if self._minus else bill.withheld)))
        if bill.previous_balance:
            pairs.append(draft.pair("previous_balance", self._figure(bill.previous_balance)))
        elsewhere = draft.has("ledger") or draft.has("payments_table")
        if (bill.paid and not elsewhere) or (draft.shows_balance and draft.look("paid line").chance(0.4)):
            paid = self._figure(0 - bill.paid if self._minus else bill.paid, "amount_paid")
            by_means = bill.paid and draft.look("means").chance(0.3)
            pairs.append(paired([Run(draft.phrases.one("items.payments" if by_means else "keys.amount_paid"))], [paid]))
        if draft.shows_balance:
            pairs.append(draft.pair("amount_due", draft.due()))
        return pairs

    @property
    def pairs(self) -> list[Pair]:
        return [*self.before, self.total, *self.after] if self.states_total else self.after

    def block(self, pen: Pen, limit: float, fill: bool) -> Block:
        draft, look = self.draft, self.draft.look("totals block")
        setter, pairs = PairSetter(draft, "totals", pen), self.pairs
        setter.key_align, setter.value_align = look.pick(LEFT, LEFT, RIGHT), look.weighted({RIGHT: 12, LEFT: 1})
        if draft.head == "till":
            setter.air, setter.key_align = pen.line_gap, LEFT if fill else setter.key_align
        else:
            setter.air += pen.size * look.pick(0, 0.2, 0.5)
        if not draft.signs_totals and look.chance(0.3):
            self._name_currency(pairs if look.chance(0.3) else [self.total], look.pick("{}", "{}", "({})"))
        if look.chance(0.07) and draft.head != "till":
            return setter.inline(pairs, limit, setter.key_align)
        emphasis = look.pick(1, 1, 1, 1.1, 1.25, 1.5)
        stressed = pairs[-1] if draft.shows_balance else self.total
        scales = [emphasis if pair is stressed else 1 for pair in pairs]
        self._space_signs()
        natural = max(pen.width_of([pair.inline]) * scale for pair, scale in zip(pairs, scales, strict=True))
        limit = max(limit, min(natural * 1.1 + pen.size * 4, draft.width * 0.65))
        if look.chance(0.06) and len(pairs) > 1:  # the last figure stands under its key
            last = setter.stacked(pairs[-1], limit, RIGHT, look.uniform(1.2, 2))
            return stack([setter.listed(pairs[:-1], limit, fill), last], pen.size, RIGHT)
        return setter.listed(pairs, limit, fill, scales)

    def _space_signs(self) -> None:
        if self.draft.has("accounting"):
            widest = self.draft.formats.money(self.draft.bill.total, True)
            for pair in self.pairs:
                pair.value[0] = set_apart(pair.value[0], self.draft, widest)

    def rows(self, table: Table) -> Block:
        """The totals as further rows of the item table, each figure under the amounts."""
        look, setter, pen = self.draft.look("totals rows"), PairSetter(self.draft, "totals"), table.pen
        self._space_signs()
        amounts = table.column("amount")
        keys = [pen.set([setter.key(pair, setter.has_colon)], amounts.left - pen.size) for pair in self.pairs]
        values = [pen.set(pair.value) for pair in self.pairs]
        lefts = [amounts.left + (amounts.width - value.width) * amounts.align for value in values]
        end = min(amounts.left, *lefts) - pen.size
        latest = max(0.0, end - max(key.width for key in keys))
        starts = [column.left for column in table.columns if column.left <= latest]
        start = look.weighted({None: 5, starts[-1]: 5, starts[0]: 1})
        rows = []
        for key, value, left in zip(keys, values, lefts, strict=True):
            key_left = max(0.0, end - key.width) if start is None else start
            rows.append(Block().put(key, key_left, 0).put(value, max(left, key_left + key.width + pen.size / 2), 0))
        return stack(rows, table.gap)

    def _name_currency(self, pairs: list[Pair], shape: str) -> None:
        for pair in pairs:
            run = self.draft.currency(shape.format(self.draft.formats.currency))
            run.lead = self.draft.look("currency").pick(0, 0, 3) if shape == "{}" and len(pairs) == 1 else 0
            run.entity = pair.key[0].entity
            pair.key.append(run)


def sum_row(draft: Draft, items: ItemTable, caption: str) -> Block:
    """The columns' sums as a last row of the table."""
    bill, signed = draft.bill, draft.signs_totals and draft.look("sum row").chance(0.4)
    taxes = sum((item.tax for item in bill.items), ZERO)

    def figure(value: Decimal) -> Run:
        if value == bill.total:
            return draft.total(signed)
        return draft.amount(value, "subtotal" if value == bill.net else "", signed)

    runs = {
        "quantity": Run(draft.formats.number(sum((item.quantity for item in bill.items), ZERO))),
        "amount": figure(bill.item_sum),
        "counterpart": figure(bill.item_sum + (-taxes if bill.gross_prices else taxes)),
        "tax_amount": draft.amount(taxes, "tax" if taxes == bill.tax else "", signed),
        "credits": draft.amount(bill.paid, "amount_paid", signed),
    }
    key = bind([[Run(caption)]], "key")
    cells = {name: bind([[run]], "value", key[0][0].entity, doubtful=True) for name, run in runs.items()}
    return items.table.row({"description": key, **cells})


def tax_table(draft: Draft, pen: Pen, width: float) -> Block:
    look, bill, phrases = draft.look("tax table"), draft.bill, draft.phrases
    if not bill.taxes:
        return Block()
    signed, lettered = draft.signs_totals and look.chance(0.3) and draft.head != "till", look.chance(0.3)
    names = look.pick(
        ["rate", "base", "tax"], ["rate", "base", "tax"], ["base", "rate", "tax"], ["rate", "tax", "base"]
    )
    if look.chance(0.55) and not bill.taxes[0].name:
        names.insert(look.pick(3, 3, 3, 1), "gross")
    if lettered or bill.taxes[0].name:
        names.insert(0, "letter")
    percent_signs, headed = look.chance(0.75), look.chance(0.75 if draft.head == "till" else 0.95)
    summed = look.chance(0.5 if len(bill.taxes) > 1 else 0.2)
    if summed:
        draft.printed.add("tax_sum")

    def figures(base: Decimal, tax: Run, gross: Decimal, labels: tuple[str, str]) -> dict[str, list[Line]]:
        whole = draft.total(signed) if gross == bill.total else draft.amount(gross, signed=signed)
        net = draft.amount(base, "subtotal" if base == bill.net else "", signed)
        return {"base": cell(labels[0], net), "tax": cell(labels[1], tax), "gross": cell("cell", whole)}

    rows: list[Cells] = []
    for letter, line in zip("ABCDEFGH", bill.taxes, strict=False):
        rate = Run(draft.formats.percent(line.rate, percent_signs))
        cells = figures(line.base, tax_run(draft, line, signed), line.base + line.amount, _TAX_LABELS)
        name = line.name or draft.look("tax letters").pick(letter, phrases.one("keys.tax"))
        rows.append(cells | {"rate": cell("tax_line_rate", rate), "letter": cell("cell", Run(name))})
    if summed:
        cells = figures(bill.net, draft.amount(bill.tax, "tax", signed), bill.net + bill.tax, ("cell", "cell"))
        rows.append(
            cells | {names[0] if names[0] != "base" else "rate": cell("cell", Run(phrases.all("keys.total")[0]))}
        )
    headings = {"rate": "tax_rate", "base": "tax_base", "tax": "tax_amount", "gross": "gross_amount"}
    labels = {"rate": "tax_line_rate", "base": _TAX_LABELS[0], "tax": _TAX_LABELS[1]}
    align = look.pick(RIGHT, RIGHT, RIGHT, CENTRE, LEFT)
    columns = [
        Column(
            name,
            labels.get(name, "cell"),
            [Run(phrases.one(f"columns.{headings[name]}"))] if headed and name in headings else [],
            align if index else LEFT,
        )
        for index, name in enumerate(names)
    ]
    return Table(pen, columns, rows, width, TableStyle(look.pick(0, 0, 0.3, 0.6) * (draft.head != "till"))).block()
