"""Label the item table: the cells that were found, the rest of their rows, and the header."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from layoutgraph.schema import COLUMNS
from layoutgraph.training.align.items import FIGURES, Row
from layoutgraph.training.align.meanings import meanings, plain_meanings
from layoutgraph.training.align.search import Search
from layoutgraph.training.align.sheet import Sheet, Span, Spot, doubt
from layoutgraph.training.align.truth import answers, figures
from layoutgraph.training.labels import Truth

OUTSIDE_ITEMS = ("none", "cell", "tax_line_rate", "tax_line_base", "tax_line_amount")
_UNLABELLED_CELLS = ("code", "unit", "tax_rate", "discount", "date", "item_other")
_HEADER_REACH = 12  # text heights above the first item


def label_cells(sheet: Sheet, rows: Sequence[Row]) -> None:
    """Label the cells that were found. The rest of the table waits until the pairs have taken their words."""
    for spot in sheet.spots:
        spot.columns = OUTSIDE_ITEMS
    grid = {name: sheet.new_number() for name in ("description", *FIGURES)}
    for row in rows:
        if not row.item.get("optional"):
            number = sheet.new_number()
            for name, cell in row.cells.items():
                sheet.claim(cell, "value")
                # One printed figure may be labelled as both the price and the amount.
                twin = (
                    name == "amount"
                    and "unit_price" in row.lost
                    and figures(row.item["unit_price"]) == figures(row.item[name])
                )
                for spot in cell:
                    spot.columns = (name, "unit_price") if twin else (name,)
                    spot.row, spot.grid_column = number, grid[name]


def label_rest(search: Search, items: Sequence[Truth], rows: Sequence[Row]) -> None:
    sheet = search.sheet
    for page, group in groupby(rows, key=lambda row: row.span.page):
        on_page = list(group)
        lines = [line for line in sheet.lines if line.page == page]
        header = _label_header(sheet, lines, on_page)
        _label_body(lines, on_page, header)
    found = {id(row.item) for row in rows}
    for item in items:
        if id(item) not in found:
            spans = [span for text in answers(item.get("description")) for span in search.text(text)]
            spans += [span for value in figures(item.get("amount")) for span in search.amount(value)]
            _mask(spot for span in spans if span.is_free or item.get("optional") for part in span for spot in part.line)
    if len(found) < sum(not item.get("optional") for item in items):
        _mask(spot for line in sheet.lines if any(s.is_money and s.role is None for s in line) for spot in line)


def doubt_other_tables(sheet: Sheet) -> None:
    """Payments, tax summaries and other tables carry no labels: they are known by loose amounts and column words."""
    for line in sheet.lines:
        loose = [spot for spot in line if spot.role is None and spot.is_money and len(spot.phrase) <= 3]
        if loose or _header_words(line, plain=True) >= 3:
            doubt(line)
        if len(loose) > 1:
            doubt(spot for figure in loose for phrase in sheet.above(Span([figure]), 2.5) for spot in phrase.first.line)


def _mask(spots: Iterable[Spot]) -> None:
    for spot in spots:
        if spot.row is None:
            spot.columns, spot.in_doubt = COLUMNS, True


def _phrases(line: Span) -> list[Span]:
    return [Span(spot.phrase) for spot in line if spot is spot.phrase[0] and spot.role is None]


def _header_words(line: Span, *, plain: bool = False) -> int:
    """How many of the line's free phrases name a column; none if it holds an amount."""
    if any(spot.is_money for spot in line):
        return 0
    phrases = _phrases(line)
    if len(phrases) == 1 and not plain:  # a till sets its header with single spaces
        named = sum(bool(plain_meanings("columns", spot.text)) for spot in line)
        return named if 2 * named > len(line.spots) else 0
    meaning = plain_meanings if plain else meanings
    return sum(bool(meaning("columns", phrase.text)) for phrase in phrases if len(phrase.spots) <= 6)


def _label_header(sheet: Sheet, lines: list[Span], rows: list[Row]) -> Span | None:
    first = rows[0].span
    above = [line for line in lines if 0 < first.top - line.first.middle < _HEADER_REACH * first.height]
    above = [line for line in above if not line.shares(first)]
    scores = [_header_words(line) - 0.15 * first.gap_down(line) if _header_words(line) > 1 else 0 for line in above]
    if not any(score > 0.5 for score in scores):
        _mask(spot for line in above[-2:] if first.gap_down(line) < 2.5 for spot in line if spot.role is None)
        return None
    main = above[scores.index(max(scores))]
    header = [main]
    for line in above:
        phrases = _phrases(line)
        if line is not main and main.gap_down(line) < 0.6 and phrases:
            named = sum(bool(meanings("columns", phrase.text)) for phrase in phrases)
            stacked = main.gap_down(line) < -0.2 or len(phrases) > 1 or not _over(line, rows, "description")
            if stacked and 2 * named >= len(phrases) and not any(spot.is_money for spot in line):
                header.append(line)
                continue
        if line is not main and (line.top > main.top or main.gap_down(line) < 0.6):
            _mask(spot for spot in line if spot.role is None)
    cells = [phrase for line in header for phrase in _phrases(line)]
    body = Span([spot for row in rows for spot in row.span])
    strays = [cell for cell in cells if body.gap_across(cell) > 0 and not meanings("columns", cell.text)]
    _mask(spot for cell in strays for spot in cell)
    cells = [cell for cell in cells if cell not in strays]
    if not cells:
        return None
    _label_header_cells(sheet, cells, rows)
    return Span([spot for cell in cells for spot in cell])


def _over(span: Span, rows: list[Row], name: str) -> bool:
    cells = [row.cells[name] for row in rows if name in row.cells]
    return 2 * sum(span.gap_across(cell) < 0 for cell in cells) > len(cells)


def _label_header_cells(sheet: Sheet, phrases: list[Span], rows: list[Row]) -> None:
    number = sheet.new_number()
    grid = {
        name: cell.first.grid_column for row in rows for name, cell in row.cells.items() if cell.first.row is not None
    }
    stacks: list[list[Spot]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        if stacks and Span(stacks[-1]).gap_across(phrase) < 0:
            stacks[-1] += phrase.spots
        else:
            stacks.append(list(phrase))
    cells = [Span(stack) for stack in stacks]
    below = [[name for name in grid if _over(cell, rows, name)] for cell in cells]
    if "description" in grid and not any("description" in names for names in below):  # centred over short texts
        below = [
            names or list(plain_meanings("columns", cell.text) & {"description"})
            for cell, names in zip(cells, below, strict=True)
        ]
    for cell, names in zip(cells, below, strict=True):
        sheet.claim(cell, "column_header")
        clear = len(names) == 1 and below.count(names) == 1
        for spot in cell:
            spot.row, spot.columns = number, COLUMNS
            if clear:
                spot.grid_column = grid[names[0]]
            if len(cell.spots) > 1 and not plain_meanings("columns", cell.text):
                spot.entity = None  # it may be two cells, set close together


def _label_body(lines: list[Span], rows: list[Row], header: Span | None) -> None:
    spans = [row.span for row in rows]
    owners = {id(spot.line): index for index, span in enumerate(spans) for spot in span}
    table = Span([spot for span in (*spans, header or spans[0]) for spot in span])
    previous = spans[0]
    for line in lines:
        level = (index for index, span in enumerate(spans) if span.top < line.first.middle < span.bottom)
        index = owners.get(id(line.first.line), next(level, None))
        if index is not None:
            previous = line
            if rows[index].item.get("optional"):
                _mask(line)
                continue
            for spot in line:
                if spot.role is None and header and table.gap_across(Span(spot.phrase)) > 0.5:
                    _mask([spot])  # a side bar, or a column without a header
                elif spot.role is None:
                    _label_other_cell(spot, rows[index])
        elif spans[0].top < line.first.middle < spans[-1].bottom:
            _mask(spot for spot in line if spot.role is None)  # details, a section's heading or a payment
        elif line.top > spans[-1].top and line.is_free and previous.gap_down(line) < 0.8:
            previous = line
            _mask(line)


def _label_other_cell(spot: Spot, row: Row) -> None:
    columns = [*_UNLABELLED_CELLS, *row.lost, *(name for name, rival in row.rivals if spot in rival.spots)]
    columns += [name for name in ("description", *FIGURES) if name not in row.item]
    description = row.cells.get("description")
    if description and description.gap_across(Span(spot.phrase)) < 0:
        columns.append("description")
    columns += [name for name, cell in row.cells.items() if spot.phrase is cell.last.phrase and not spot.skeleton]
    spot.role, spot.keys, spot.columns = "value", (), tuple(dict.fromkeys(columns))
    spot.row = next(iter(row.cells.values())).first.row
