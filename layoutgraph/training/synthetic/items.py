"""The table of line items: which columns it has, and the rows among the items that are none."""

from dataclasses import replace
from decimal import Decimal

from layoutgraph.schema import ITEM_CELLS
from layoutgraph.training.synthetic.bill import ZERO, Item
from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.formats import code, shortest
from layoutgraph.training.synthetic.marks import Line, Run, bind
from layoutgraph.training.synthetic.parties import made_up
from layoutgraph.training.synthetic.tables import Cells, Column, Table, TableStyle, cell
from layoutgraph.training.synthetic.typeset import CENTRE, LEFT, RIGHT, Block

_TEXTS = ("position", "date", "code", "description", "other", "other2", "unit", "currency")
_MONEY = ("unit_price", "amount", "counterpart", "tax_amount", "credits", "balance", "part_amount", "part_amount2")
_PARTS = ("part_rate", "part_amount", "part_rate2", "part_amount2")  # of a tax that is levied in two halves


def item_cell(name: str, text: str, *answers: object) -> list[Line]:
    return cell(name, Run(text, answers=tuple(map(str, answers)) or (text,)))


def set_apart(line: Line, draft: Draft, widest: str) -> Line:
    """Move an amount's currency sign to the left edge of its cell, as spreadsheets do."""
    figure, sign = line[0], draft.formats.sign
    if len(line) > 1 or not figure.text.startswith(sign):
        return line
    mark = replace(figure, text=sign, answers=())
    figure.lead = max(0.0, draft.pen.measure(widest) - draft.pen.measure(figure.text)) / draft.pen.size + 1
    figure.text = figure.text.removeprefix(sign)
    return [mark, figure]


def described(name: str, more: list[str]) -> list[Line]:
    """A description and its detail lines. The name alone and the whole text are both right."""
    answers = (name, " ".join([name, *more])) if more else (name,)
    lines = [[Run(name, column="description", answers=answers)], *([Run(text, column="description")] for text in more)]
    return bind(lines, "value")


class ItemTable:
    def __init__(self, draft: Draft, headings: dict[str, str] | None = None) -> None:
        """`headings` fixes the columns and their headings, for a form that the law prescribes."""
        self.draft, look = draft, draft.look("items")
        self._signs = look.chance(0.5 if draft.signs_totals else 0.05) and draft.head != "fapiao"
        self._quantity_places = look.weighted({None: 70, 2: 20, 1: 4, 3: 5})
        self._times = look.weighted({"": 96, "x": 2, " x": 2})
        self._accounting, self._widest = draft.has("accounting"), draft.formats.money(draft.bill.total, True)
        self._article, self._running = "", ZERO
        self._unit_with_quantity = draft.has("unit") and look.chance(0.35) and not headings
        self._position = look.weighted({"{}": 10, "{}.": 2, "{}0": 1, "{:03}": 1, "{:02}": 0.7})
        self._percent_signs, self._discount_as_money = look.chance(0.7), look.chance(0.25)
        self._code_in_description = look.weighted({"": 88, "before": 6, "below": 6})
        self._period_below = look.chance({"saas": 0.5, "utility": 0.5, "fapiao": 0}.get(draft.family.name, 0.03))
        self._sub_items = look.chance(0.1 if draft.family.name == "hotel" else 0.02)
        self._zero_credits, self._negative_credits = look.chance(0.25), look.chance(0.4)
        self._headings = headings or {}
        self.names = list(self._headings) or self._choose_columns()
        # "2 x 3.50" in place of two columns, under the cell of this name.
        self._count_under = look.weighted({"": 94, "amount": 3, "description": 3}) if not headings else ""
        if self._count_under:
            self.names = [name for name in self.names if name not in ("ordered", "quantity", "unit", "unit_price")]
        style = TableStyle.chosen(look)
        if draft.has("ledger") or draft.head == "fapiao":
            style.air = min(style.air, 0.5)
        if len(self.names) > 4 and look.chance(0.07) and not headings:
            style.own_line = look.pick("above", "below")
        self.sums: list[Decimal] = []  # of the items up to each row
        pen = draft.pen.scaled(look.pick(1, 1, 1, 0.9)).spaced(min(draft.pen.leading, 1.4))
        inset = look.pick(0, 0, 3, 6, 6, draft.width * look.uniform(0, 0.2) * (len(self.names) < 6))
        self.table = Table(
            pen,
            self._columns(look.chance(0.7 if len(self.names) < 3 else 0.985) or bool(headings)),
            self._rows(),
            draft.width - inset,
            style,
        )

    def _choose_columns(self) -> list[str]:
        draft, look, bill = self.draft, self.draft.look("columns"), self.draft.bill
        counted, taxed = draft.has("quantity"), draft.has("tax_columns") and bool(bill.taxes)
        counterpart = taxed and look.chance(0.5 if draft.head == "form" else 0.3)
        wanted = {
            "position": draft.has("position"),
            "date": draft.has("date"),
            "code": draft.has("code"),
            "description": True,
            "other": look.chance(0.25 if draft.family.name in ("trade", "tax_form", "freight") else 0.05),
            "other2": look.chance(0.2 if draft.has("ledger") else 0.03),
            "ordered": counted
            and draft.language == "en"
            and look.chance(0.2 if draft.family.name == "trade" else 0.01),
            "quantity": counted,
            "unit": counted and draft.has("unit") and not self._unit_with_quantity,
            "unit_price": look.chance(0.93 if counted else 0.08),
            "discount": (look.chance(0.04) and counted) or any(item.discount for item in bill.items),
            "counterpart": counterpart and bill.gross_prices,
            "tax_rate": taxed and look.chance(0.85),
            "tax_amount": taxed and look.chance(0.75 if counterpart else 0.2),
            "amount": True,
            "credits": draft.has("ledger"),
            "balance": draft.has("ledger") and look.chance(0.2),
            "currency": look.chance(0.03) and not self._signs,
        }
        names = [name for name, wish in wanted.items() if wish]

        def move(name: str, place: int) -> None:
            if name in names:
                names.remove(name)
                names.insert(place, name)

        if counterpart and not bill.gross_prices:
            move("amount", min(names.index(name) for name in ("tax_rate", "tax_amount", "amount") if name in names))
            names.append("counterpart")
        elif look.chance(0.2):
            move("tax_rate", look.pick(len(names), names.index("description") + 1))
        order = look.weighted({"usual": 62, "quantity_first": 22, "price_first": 11, "jumbled": 5})
        if order == "quantity_first":
            place = look.pick(int("position" in names), names.index("description"))
            move("unit", place)
            move("quantity", place)
        elif order == "price_first":
            move("unit_price", names.index("description") + 1)
        elif order == "jumbled":
            names = [*look.jumbled(names[:-1], 1.2), names[-1]]
        if look.chance(0.15) and "unit" in names:
            move("unit", names.index("quantity"))
        if look.chance(0.15):
            move(look.pick("code", "date"), names.index("description"))
        if draft.country.code == "IN" and taxed and bill.taxes[0].name and "tax_rate" in names and look.chance(0.7):
            place = names.index("tax_rate")
            names[place : place + 1] = look.pick(_PARTS, _PARTS, _PARTS[1::2])
            names = [name for name in names if name != "tax_amount"]
        return names

    def _columns(self, headed: bool) -> list[Column]:
        draft, look = self.draft, self.draft.look("headings")
        numbers, small = look.weighted({RIGHT: 76, LEFT: 12, CENTRE: 12}), look.pick(RIGHT, RIGHT, CENTRE, LEFT)
        upper = look.chance(0.3)
        currency = "" if self._signs or look.chance(0.7) else look.pick(draft.formats.currency, draft.formats.sign)
        currency = look.pick("({})", "{}", "{}", "[{}]").format(currency) if currency else ""
        own, other = ("gross_amount", "net_amount") if draft.bill.gross_prices else ("net_amount", "gross_amount")
        amount = "charges" if "credits" in self.names else own if "counterpart" in self.names else "amount"
        if amount == "amount" and draft.bill.taxes and look.chance(0.12):
            amount = own
        columns = []
        for name in self.names:
            wording = {"amount": amount, "counterpart": other}.get(name, name)
            text = self._headings.get(name) or self._heading(wording, look)
            heading = [Run(text.upper() if upper else text)]
            if currency and name in _MONEY and not self._headings:
                heading.append(draft.currency(currency))
            label = name if name in ITEM_CELLS else "cell" if name == "credits" else "item_other"
            align = LEFT if name in _TEXTS else numbers if name in _MONEY else small if numbers == RIGHT else numbers
            columns.append(Column(name, label, heading if headed else [], align))
        return columns

    def _heading(self, name: str, look: Dice) -> str:
        phrases = self.draft.phrases
        if name in _PARTS:
            part = self.draft.bill.taxes[name.endswith("2")].name
            return part + ("\n%" if "rate" in name else "\nAmount" if "part_rate" in self.names else "")
        special = {
            "ordered": look.pick("Ordered", "Qty Ordered", "Order Qty", "Ord."),
            "other2": look.choice(phrases.all("columns.other")),
            "balance": phrases.all("keys.amount_due")[0] if phrases.language != "en" else "Balance",
            "currency": look.pick("", phrases.all("keys.currency")[0]),
        }
        if name == "quantity" and "ordered" in self.names:
            return look.pick("Shipped", "Qty Shipped", "Ship Qty", "Invoiced")
        return special[name] if name in special else phrases.one(f"columns.{name}")

    def _money(self, value: Decimal) -> str:
        return self.draft.formats.money(value, self._signs)

    def _item(self, item: Item, position: int) -> Cells:
        self._article = code(self.draft.look("codes"), self.draft.dice)
        cells = {name: self._cell(name, item, position) for name in self.names}
        if self._count_under:
            [quantity], [price] = (self._cell(name, item, position) for name in ("quantity", "unit_price"))
            [times] = cell("item_other", Run(self.draft.look("times").pick("x", "×", "@")))
            cells[self._count_under] += [quantity + ([] if self._times else times) + price]
        return cells

    def _cell(self, name: str, item: Item, position: int) -> list[Line]:
        draft, formats = self.draft, self.draft.formats
        counterpart = item.amount + (-item.tax if draft.bill.gross_prices else item.tax)
        match name:
            case "description":
                return self._description(item)
            case "amount":
                amounts = (item.amount, counterpart) if "counterpart" in self.names else (item.amount,)
                return self._priced(item_cell(name, self._money(item.amount), *amounts))
            case "unit_price":
                return self._priced(item_cell(name, self._money(item.unit_price), item.unit_price))
            case "quantity":
                text = formats.number(item.quantity, self._quantity_places) + self._times
                lines = item_cell(name, text, shortest(item.quantity))
                return [lines[0] + item_cell("unit", item.unit)[0]] if self._unit_with_quantity else lines
            case "date":
                return item_cell(name, formats.date(item.day, main=False), item.day)
            case "code" | "unit":
                return item_cell(name, self._article if name == "code" else item.unit)
            case "discount" if not item.discount and not self._percent_signs:
                return []
            case "discount" if self._discount_as_money:
                saving = formats.rounded(item.quantity * item.unit_price) - item.amount
                return item_cell(name, self._money(saving), saving)
            case "discount" | "tax_rate":
                rate = item.discount if name == "discount" else item.rate
                return item_cell(name, formats.percent(rate, self._percent_signs), shortest(rate))
        return cell("item_other", Run(self._aside(name, item, position, counterpart)))

    def _aside(self, name: str, item: Item, position: int, counterpart: Decimal) -> str:
        """The text of a cell that states nothing of the item."""
        formats = self.draft.formats
        match name.rstrip("2"):
            case "position":
                return self._position.format(position)
            case "counterpart":
                return self._money(counterpart)
            case "tax_amount":
                return self._money(item.tax)
            case "part_rate":
                return formats.percent(item.rate / 2, self._percent_signs)
            case "part_amount":
                return self._money(formats.rounded(item.tax / 2))
            case "ordered":
                return formats.number(item.quantity + self.draft.dice.pick(0, 0, 0, 1, 5), self._quantity_places)
            case "balance":
                return self._money(self._running)
            case "credits":
                return self._money(ZERO) if self._zero_credits else ""
            case "currency":
                return formats.currency
        shapes = ("%###", "%", "@@-##", "@", "0", "%#.#", "%#######", "@@@@", "{{last_name}}", "%#.00")
        return made_up(self.draft.country, self.draft.dice, self.draft.look(name).choice(shapes))

    def _priced(self, lines: list[Line]) -> list[Line]:
        return [set_apart(lines[0], self.draft, self._widest)] if self._accounting else lines

    def _description(self, item: Item) -> list[Line]:
        draft, name, more = self.draft, item.description, list(item.details)
        if self._period_below:
            more.insert(0, f"{draft.other_date(-31, -28).text} - {draft.other_date(-1).text}")
        if "code" not in self.names and self._code_in_description == "before":
            name = f"{self._article} {name}"
        elif "code" not in self.names and self._code_in_description == "below":
            more.append(f"{draft.phrases.all('columns.code')[0]}: {self._article}")
        return described(name, more)

    def other_row(self, text: str, value: Decimal | None = None, column: str = "amount") -> dict[str, list[Line]]:
        cells = {"description": cell("cell", Run(text))}
        if value is not None:
            cells[column] = cell("cell", Run(self._money(value)))
        return cells

    def _rows(self) -> list[Cells]:
        draft, dice, items = self.draft, self.draft.dice, self.draft.bill.items
        sectioned = draft.has("sections") and len(items) > 1
        starts = {0, *dice.some(range(1, len(items)), 1, 2)} if sectioned else set()
        group_sums = draft.look("group sums").chance(0.45)
        rows: list[Cells] = []
        group = ZERO

        def add(cells: Cells) -> None:
            rows.append(cells)
            self.sums.append(self._running)

        for index, item in enumerate(items):
            if index in starts:
                add(self.other_row(dice.choice(draft.phrases.all("items.sections"))))
            self._running, group = self._running + item.amount, group + item.amount
            add(self._item(item, index + 1))
            if self._sub_items and dice.chance(0.5):
                part = draft.formats.rounded(item.amount * dice.randint(1, 4) / 10)
                for share in (item.amount - part, part):
                    add(
                        self.other_row(
                            draft.look("bullet").pick("- ", "• ", "> ") + dice.choice(items).description, share
                        )
                    )
            if sectioned and group_sums and (index + 1 in starts or index + 1 == len(items)):
                add(self.other_row(draft.phrases.one("keys.subtotal"), group))
                group = ZERO
        if "credits" in self.names and draft.bill.paid:
            place = dice.pick(len(rows), len(rows), len(rows), 0)
            rows.insert(place, self._payment())
            self.sums.insert(place, self._running if place else ZERO)
        for _ in range(dice.randint(1, 7) if draft.has("filler") else 0):
            add({"amount": cell("cell", Run(draft.look("filler").pick(self._money(ZERO), self._money(ZERO), "-")))})
        return rows

    def _payment(self) -> Cells:
        draft = self.draft
        paid = -draft.bill.paid if self._negative_credits else draft.bill.paid
        column = "amount" if self._negative_credits and self._zero_credits else "credits"
        cells = self.other_row(draft.dice.common(draft.phrases.all("items.payments")), paid, column)
        cells[column][0][0].fields = {"amount_paid": str(paid)}
        if draft.dice.chance(0.4):
            masked = Run(draft.dice.fill("XXXXXXXXXXXX####"), column="cell")
            cells["description"] = bind([*cells["description"], [masked]], "value")
        return cells | {"date": cell("cell", Run(draft.formats.date(draft.day)))}

    def carried(self, rows: int) -> Block:
        """The row that carries the sum of the first `rows` rows over a page break."""
        return self.table.row(self.other_row(self.draft.phrases.one("keys.carried_forward"), self.sums[rows - 1]))
