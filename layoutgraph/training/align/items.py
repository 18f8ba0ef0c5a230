"""Find each labelled line item's row, and its cells in that row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from math import inf

from layoutgraph.text.amounts import amount_readings
from layoutgraph.training.align.meanings import meanings
from layoutgraph.training.align.search import Search, with_signs
from layoutgraph.training.align.sheet import Span, Spot
from layoutgraph.training.align.truth import answers, figures
from layoutgraph.training.labels import Truth

FIGURES = ("quantity", "unit_price", "amount")  # in their usual order from left to right
_HEADERS = {
    "quantity": {"quantity"},
    "unit_price": {"unit_price"},
    "amount": {"amount", "net_amount", "gross_amount", "charges"},
}
_SUMS = frozenset({"subtotal", "net_total", "total", "amount_due", "amount_paid", "tendered", "tax", "tax_total"})
# Costs: 0 is a row with all its cells on one line, and 1 is about one odd thing, such as a cell a line off.
_LOST_ROW = 7.0
_LOST_CELL = 3.5
_CLOSE_CALL = 0.45
_BEAM = 60
_REACH = 4  # text heights between a description and its figures


@dataclass(eq=False)
class Row:
    item: Truth
    cells: dict[str, Span]
    cost: float
    rivals: list[tuple[str, Span]] = field(default_factory=list)  # figures that may be a cell as well

    @property
    def span(self) -> Span:
        return Span([spot for cell in self.cells.values() for spot in cell])

    @property
    def lost(self) -> tuple[str, ...]:
        """The cells that are labelled but weren't found."""
        return tuple(
            name for name in ("description", *FIGURES) if answers(self.item.get(name)) and name not in self.cells
        )


def find_rows(search: Search, items: Sequence[Truth]) -> list[Row]:
    """The rows of the items that were found, in order."""
    rows = _in_order([list(_candidates(search, item)) for item in items])
    spans = [row.span for row in rows]
    options = [_figure_options(search, rows, spans, index) for index in range(len(rows))]
    votes: dict[tuple[int, str], list[Span]] = defaultdict(list)
    for span, found in zip(spans, options, strict=True):
        for name, cells in found.items():
            if len(cells) == 1 or (cells and cells[1][0] > cells[0][0] + 1):
                votes[span.page, name].append(cells[0][1])
    tops = {span.page: span for span in reversed(spans)}
    taken: set[Spot] = set()
    for row, span, found in zip(rows, spans, options, strict=True):
        for name, cells in found.items():
            column, top = votes[span.page, name], tops[span.page]
            found[name] = [
                (cost + (_off_column(cell, column) + _off_header(search, name, cell, top)) * (len(cells) > 1), cell)
                for cost, cell in cells
                if taken.isdisjoint(cell)
            ]
        _choose_figures(row, found)
        taken.update(spot for cell in row.cells.values() for spot in cell)
    return [row for row in rows if row.cells]


def _candidates(search: Search, item: Truth) -> Iterator[Row]:
    """Rows that the item may be, each held by its description and its last figure."""
    found = {
        name: [span for value in values for span in search.amount(value)]
        for name in FIGURES
        if (values := figures(item.get(name)))
    }
    last = next(reversed(found), "amount")
    anchors = found.pop(last, [])
    texts = answers(item.get("description"))
    longest = max(map(len, texts), default=1)

    def support(span: Span) -> float:
        """The cost of other figures that aren't near, or that the span has swallowed."""
        cost = 0.0
        for cells in found.values():
            apart = [span.gap_down(cell) for cell in cells if cell.page == span.page and not cell.shares(span)]
            nearest = min(apart, default=_REACH)
            cost += (nearest > 1.5) + 0.8 * (nearest > -0.4 and any(cell.first is span.first for cell in cells))
            cost += 1.2 * any(cell.last.is_money and cell.shares(span) for cell in cells)
        return cost

    for text in texts:
        for description in search.text(text):
            cost = 10 * description.errors / len(text) + 1.5 * (1 - len(text) / longest) + support(description)
            cost += 0.3 * (not description.starts_phrase) + 0.3 * (not description.ends_phrase)
            yield Row(item, {"description": description}, cost + _LOST_CELL * bool(figures(item.get(last))))
            for anchor in anchors:
                if _near(description, anchor, _REACH) and not anchor.shares(description):
                    yield Row(item, {"description": description, last: anchor}, cost + _off_row(anchor, description))
    for anchor in anchors:
        is_sum = meanings("keys", Span(anchor.first.line[0].phrase).text) & _SUMS
        yield Row(item, {last: anchor}, (5 if texts else 1) + support(anchor) + 3 * bool(is_sum) + (not found))


def _figure_spans(search: Search, item: Truth, name: str, row: Span) -> list[tuple[float, Span]]:
    """Where a cell's figure stands near its row. A second-best answer costs, as do other decimals than labelled."""
    return [
        (0.4 * rank + 0.3 * (str(abs(value)) not in [str(abs(read)) for read in amount_readings(span.text)]), span)
        for rank, value in enumerate(figures(item.get(name)))
        for span in search.amount(value)
        if _near(row, span, _REACH)
    ]


def _near(one: Span, other: Span, reach: float) -> bool:
    return one.page == other.page and one.gap_down(other) < reach


def _off_row(cell: Span, row: Span) -> float:
    if cell.first.line is row.first.line:
        return 0
    gap = row.gap_down(cell)
    if gap < -0.4 or cell.first.line is row.last.line:
        return 0.3
    return 1 + 0.6 * max(0, gap) + 0.4 * (cell.top < row.top)


def _in_order(candidates: list[list[Row]]) -> list[Row]:
    """The cheapest choice of at most one row an item, such that the rows follow each other down the pages."""
    beam: list[tuple[float, tuple[Row, ...]]] = [(0, ())]
    for rows in candidates:
        grown = [(cost + _LOST_ROW, chosen) for cost, chosen in beam]
        for row in rows:
            earlier = next((entry for entry in beam if not entry[1] or _follows(row, entry[1][-1])), None)
            if earlier and row.cost < _LOST_ROW:
                grown.append((earlier[0] + row.cost, (*earlier[1], row)))
        beam = sorted(grown, key=lambda entry: (round(entry[0], 2), _place(entry[1])))[:_BEAM]
    return list(beam[0][1])


def _place(chosen: tuple[Row, ...]) -> tuple[int, float]:
    cell = next(iter(chosen[-1].cells.values())) if chosen else None
    return (cell.page, cell.top) if cell else (0, 0)


def _follows(row: Row, earlier: Row) -> bool:
    for name, cell in row.cells.items():
        before = earlier.cells.get(name) or next(iter(earlier.cells.values()))
        if (cell.page, cell.first.middle) < (before.page, before.last.middle + 0.4 * before.last.height):
            return False
    return True


def _figure_options(
    search: Search, rows: list[Row], spans: list[Span], index: int
) -> dict[str, list[tuple[float, Span]]]:
    """For each of a row's figures, the places where it may stand, with their costs."""
    row, span = rows[index], spans[index]
    top = max((other.bottom for other in spans[:index] if other.page == span.page), default=-inf)
    bottom = min((other.top for other in spans[index + 1 :] if other.page == span.page), default=inf)
    words = [spot for other in rows[max(0, index - 1) : index + 2] for spot in other.cells.get("description", ())]
    options: dict[str, list[tuple[float, Span]]] = {}
    for name in FIGURES:
        cells = []
        for cost, cell in _figure_spans(search, row.item, name, span):
            if cell.shares(words):
                continue
            off = min(_off_row(cell, held) for held in row.cells.values())
            in_text = sum(len(spot.skeleton) > 3 for spot in cell.first.phrase if spot not in cell.spots) > 1
            if off < 1 or (not in_text and top < cell.first.middle < bottom):
                cells.append((off + cost + 0.6 * in_text + 2 * ("%" in cell.text), cell))
        cells.sort(key=lambda option: option[0])
        options[name] = [option for option in cells[:4] if option[0] < cells[0][0] + 2.5]
    return options


def _off_column(cell: Span, column: list[Span]) -> float:
    return 1.5 * sum(cell.gap_across(other) > 0.5 for other in column) / len(column) if column else 0


def _off_header(search: Search, name: str, cell: Span, first_row: Span) -> float:
    top = first_row.top
    for phrase in reversed(search.sheet.phrases_between(cell.page, top - 6 * first_row.height, top)):
        if cell.gap_across(phrase) < 0.7 and (said := meanings("columns", phrase.text)):
            return 0 if said & _HEADERS[name] else 1
    return 0.5


def _choose_figures(row: Row, options: dict[str, list[tuple[float, Span]]]) -> None:
    def cost(choice: tuple[tuple[float, Span | None], ...]) -> float:
        cells = [cell for _, cell in choice if cell]
        pairs = list(combinations(cells, 2))
        if any(one.shares(other) for one, other in pairs):
            return inf
        quantity, price = choice[0][1], choice[1][1]
        swapped = sum(one.left > other.left for one, other in pairs)
        parted = bool(quantity and price and quantity.first.line is not price.first.line)
        return sum(own for own, _ in choice) + 0.6 * swapped + parted - 1e-3 * sum(c.left / c.height for c in cells)

    # Where one figure must serve two cells, it is the amount.
    lost = {name: [(2 * _LOST_CELL + (name == "amount"), None)] for name in FIGURES}
    best, *others = sorted(product(*([*options[name], *lost[name]] for name in FIGURES)), key=cost)
    for index, (name, (_, cell)) in enumerate(zip(FIGURES, best, strict=True)):
        row.cells.pop(name, None)
        if cell:
            row.cells[name] = cell if name == "quantity" else with_signs(cell)
        for other in others[:4]:
            rival = other[index][1]
            if rival and rival is not cell and cost(other) < cost(best) + _CLOSE_CALL:
                row.rivals.append((name, rival))
