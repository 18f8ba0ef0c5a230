"""Small tables and stray figures that look like fields or items and are neither."""

from decimal import Decimal

from layoutgraph.training.synthetic import details
from layoutgraph.training.synthetic.bill import ZERO
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.formats import clock
from layoutgraph.training.synthetic.marks import Run, bind, paired, plain
from layoutgraph.training.synthetic.pairs import PairSetter
from layoutgraph.training.synthetic.tables import Column, Table, TableStyle, cell
from layoutgraph.training.synthetic.typeset import LEFT, RIGHT, Block, spread, stack


def _table(draft: Draft, headings: list[str], rows: list[list[Run]], limit: float) -> Block:
    look, last = draft.look("small table"), len(headings) - 1
    columns = [
        Column(str(index), "cell", [Run(heading)], RIGHT if index == last else LEFT)
        for index, heading in enumerate(headings)
    ]
    cells = [{str(index): cell("cell", run) for index, run in enumerate(row)} for row in rows]
    return Table(draft.pen, columns, cells, limit * look.pick(1, 1, 0.8), TableStyle(look.pick(0, 0.3, 0.8))).block()


def payments_table(draft: Draft, limit: float) -> Block:
    look, one = draft.look("payments table"), draft.phrases.one
    paid = draft.bill.paid * look.pick(1, 1, -1)
    columns = [
        (one("columns.date"), draft.other_date(-3, 0)),
        (one("keys.payment_method"), Run(draft.dice.common(draft.phrases.all("items.payments")))),
        (one("keys.payment_reference"), Run(draft.dice.fill(look.pick("************####", "%#######", "@@######")))),
    ]
    columns = [
        *look.jumbled(columns[: look.pick(2, 3)], 0.6),
        (one("columns.amount"), draft.amount(paid, "amount_paid")),
    ]
    return _table(draft, [heading for heading, _ in columns], [[run for _, run in columns]], limit)


def schedule_table(draft: Draft, limit: float) -> Block:
    """What is due when: in full at the due date, or less a discount before it."""
    look, one, total = draft.look("schedule"), draft.phrases.one, draft.bill.total
    rows = [[draft.due_date(), Run(draft.formats.percent(ZERO)), draft.total()]]
    if look.chance(0.5):
        rate = Decimal(look.pick(2, 3))
        early = draft.amount(draft.formats.rounded(total * (100 - rate) / 100))
        rows.insert(0, [draft.other_date(5, 6), Run(draft.formats.percent(rate)), early])
    return _table(draft, [one("keys.due_date"), one("columns.discount"), one("columns.amount")], rows, limit)


def readings_table(draft: Draft, limit: float) -> Block:
    """Meter readings, or the packages of a shipment."""
    look, dice = draft.look("readings"), draft.dice
    headings = [draft.phrases.one("columns.date"), *draft.phrases.several(f"keys.{draft.family.extra_keys}", 2, 4)]
    shapes = [look.pick("%####", "%##", "%#######", "%#.#", "@@####") for _ in headings[1:]]
    rows = [
        [draft.other_date(-60, -1), *(Run(dice.fill(shape)) for shape in shapes)] for _ in range(dice.randint(2, 3))
    ]
    return _table(draft, headings, rows, limit)


def ageing(draft: Draft, limit: float) -> Block:
    """How old the open amounts are."""
    look, total = draft.look("ageing"), draft.bill.total
    suffix = look.pick("", " Days", " Days Past Due")
    current = Run(draft.formats.money(total), unsure={"total": str(total)})
    pairs = [paired([Run("Current")], [current])]
    pairs += [paired([Run(span + suffix)], [draft.amount(ZERO)]) for span in ("1-30", "31-60", "61-90", "Over 90")]
    return PairSetter(draft, "ageing").grid([*pairs, draft.payable()], limit)


def conversion(draft: Draft, limit: float) -> Block:
    """The sums once more in another currency."""
    look, formats = draft.look("conversion"), draft.formats
    other = look.choice([name for name in ("EUR", "USD", "GBP", "CHF") if name != formats.currency])
    rate = Decimal(draft.dice.randint(7000, 14000)) / 10000
    sums = {"keys.total": draft.bill.total} | ({"keys.tax": draft.bill.tax} if look.chance(0.5) else {})
    pairs = [
        paired([Run(f"{draft.phrases.all(key)[0]} {other}")], [Run(formats.money(formats.rounded(value * rate)))])
        for key, value in sums.items()
    ]
    quote = draft.pen.set(plain(f"1 {formats.currency} = {formats.number(rate, 4)} {other}"))
    return stack([quote, PairSetter(draft, "payment").set(pairs, limit)], draft.pen.line_gap)


def fiscal_data(draft: Draft, limit: float) -> Block:
    setter = PairSetter(draft, "fiscal", draft.pen.scaled(0.8))
    return setter.inline(details.sundry_pairs(draft, "fiscal", 2, 5), limit)


def margin_note(draft: Draft) -> Block:
    """What a browser or an accounting program prints at the edge of every page."""
    look, pen = draft.look("margin note"), draft.pen.scaled(0.75)
    printed = f"{draft.other_date(0, 40).text}{look.pick(',', '')} {clock(look, draft.dice)}"
    notes = [
        plain(printed),
        plain(f"https://{draft.seller.email.partition('@')[2]}/{draft.dice.fill('[billing|account|print]/^^^^^^^^')}"),
        plain(look.fill("[Form|@@|V]%##[-|/|.]0%[| Rev. %]")),
        bind([[draft.number()]]),
    ]
    return spread([pen.set(note) for note in look.some(notes, 1, 2)], draft.width, pen.size)
