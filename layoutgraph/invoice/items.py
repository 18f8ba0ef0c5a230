"""Line items and tax lines, from the rows and the column that the network gives each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from layoutgraph.document import Value
from layoutgraph.invoice.arithmetic import Cells, amount_of, multiplies
from layoutgraph.invoice.locale import DocumentLocale
from layoutgraph.invoice.mentions import whole_number
from layoutgraph.invoice.sheet import Sheet
from layoutgraph.invoice.values import parse_value
from layoutgraph.schema import COLUMNS, ITEM_CELLS, TAX_CELLS
from layoutgraph.structure.tables import Row
from layoutgraph.text.amounts import amount_readings

_ITEM = slice(COLUMNS.index("description"), COLUMNS.index("item_other") + 1)
_FACTORS = ("quantity", "unit_price", "amount")
_COLUMN_VOTE = 0.4  # the say that its whole column has in what a cell is
_LEAST_CELL, _LEAST_ROW = 0.1, 0.1
_PRODUCT_ODDS = 8


@dataclass(frozen=True)
class PossibleItem:
    cells: Cells
    probability: float  # that the row is an item, and not a payment or a sum


def _voted_columns(sheet: Sheet) -> np.ndarray:
    """[tokens, COLUMNS]: what each word would be if its row were an item."""
    scores = sheet.scored.scores.columns
    voted = np.zeros_like(scores)
    voted[:, _ITEM] = scores[:, _ITEM] / scores[:, _ITEM].sum(1, keepdims=True).clip(0.2)
    for column in (column for grid in sheet.structure.grids for column in grid.columns):
        vote = np.sum([phrase.columns[_ITEM] for phrase in column], 0)
        tokens = [token for phrase in column for token in phrase.tokens]
        voted[tokens, _ITEM] *= 1 - _COLUMN_VOTE + _COLUMN_VOTE * len(vote) * vote / max(vote.sum(), 1e-6)
        voted[tokens] /= voted[tokens].sum(1, keepdims=True).clip(0.2)
    return voted


def _figures(sheet: Sheet, tokens: list[int], scores: np.ndarray, locale: DocumentLocale) -> list[Value]:
    """The likeliest numbers for one cell."""
    texts, found, taken = sheet.scored.layout.tokens, list[Value](), set[int]()
    for score, peak in sorted(zip(scores[tokens].tolist(), tokens, strict=True), reverse=True):
        if score < _LEAST_CELL:
            break
        if peak not in taken and any(map(str.isdigit, texts[peak].text)) and len(found) < 3:
            extent = whole_number(sheet, peak, scores)
            taken.update(extent)
            excerpt = sheet.excerpt(extent)
            if (parsed := parse_value(excerpt, "", "amount", locale)) is not None:
                found.append(excerpt.value(parsed, "amount", scores[peak]))
    return found


def _best_factors(options: list[list[Value]]) -> Cells:
    """Quantity, price and amount: of the likely choices, one that multiplies is the likelier."""

    def choices(values: list[Value]) -> Iterator[tuple[Value | None, float]]:
        yield None, 0.8 * (1 - max((value.confidence for value in values), default=0)) + 1e-3
        for value in values:
            yield value, value.confidence
            # "1.000" may be one with three decimals, whatever mark the sums use.
            for other in amount_readings(value.text or ""):
                if other != value.value:
                    yield value.model_copy(update={"value": other}), value.confidence / 2

    likeliest = {name: values[0] for name, values in zip(_FACTORS, options, strict=True) if values}
    if all(value.confidence > 0.5 for value in likeliest.values()) and multiplies(likeliest):
        return likeliest
    best, best_odds = {}, -1.0
    for choice in product(*map(choices, options)):
        cells = {name: value for name, (value, _) in zip(_FACTORS, choice, strict=True) if value}
        odds = choice[0][1] * choice[1][1] * choice[2][1] * (_PRODUCT_ODDS if multiplies(cells) else 1)
        if odds > best_odds and len({value.box for value in cells.values()}) == len(cells):
            best, best_odds = cells, odds
    return best


def _cells(sheet: Sheet, row: Row, voted: np.ndarray, locale: DocumentLocale) -> Cells:
    tokens = [token for phrase in row.phrases for token in phrase.tokens]
    cells = _best_factors([_figures(sheet, tokens, voted[:, COLUMNS.index(name)], locale) for name in _FACTORS])
    # A word leans towards what the rest of its phrase is.
    leaning = [voted[phrase.tokens] + voted[phrase.tokens].mean(0) / 2 for phrase in row.phrases]
    named: dict[str, list[int]] = {}
    for token, column in zip(tokens, np.concatenate(leaning).argmax(1).tolist(), strict=True):
        named.setdefault(COLUMNS[column], []).append(token)
    for name, own in named.items():
        if name in ITEM_CELLS and name not in _FACTORS:
            excerpt = sheet.excerpt(own)
            if (parsed := parse_value(excerpt, name, ITEM_CELLS[name], locale)) is not None:
                cells[name] = excerpt.value(parsed, ITEM_CELLS[name], voted[own, COLUMNS.index(name)].mean())
    return {name: cells[name] for name in ITEM_CELLS if name in cells}


def _is_charged(cells: Cells) -> bool:
    """Neither a heading without figures, nor a form's empty line that shows 0.00."""
    figures = [amount_of(cells, name) for name in _FACTORS]
    if "description" in cells or "code" in cells:
        return any(figure is not None for figure in figures)
    return bool(figures[2]) and len(cells) > 1


def find_items(sheets: Sequence[Sheet], locale: DocumentLocale) -> list[PossibleItem]:
    items, pages_seen = [], set()
    for sheet in sheets:
        voted, on_page = _voted_columns(sheet), []
        for row in sheet.structure.rows:
            probability = float(np.mean([phrase.columns[_ITEM].sum() for phrase in row.phrases]))
            if (
                probability >= _LEAST_ROW
                and not row.is_header
                and _is_charged(cells := _cells(sheet, row, voted, locale))
            ):
                on_page.append(PossibleItem(cells, probability))
        # Some files hold the invoice twice, as original and copy.
        content = tuple(cell.value for item in on_page for cell in item.cells.values())
        if content not in pages_seen or sheet.scored.scores.opens[0] < 0.5:
            items += on_page
        pages_seen.add(content)
    return items


def find_tax_lines(sheets: Sequence[Sheet], locale: DocumentLocale) -> list[Cells]:
    lines: dict[tuple, Cells] = {}
    for sheet in sheets:
        scores, beside = sheet.scored.scores.columns, sheet.scored.layout.beside
        line_of = np.cumsum(beside[:, 0] == np.arange(len(beside)))
        channels = {name: scores[:, COLUMNS.index(f"tax_line_{name}")] for name in TAX_CELLS}
        for _, group in groupby(np.flatnonzero(np.max(list(channels.values()), 0) > 0.5).tolist(), line_of.__getitem__):
            tokens = list(group)
            found = {name: _figures(sheet, tokens, own * (own > 0.5), locale) for name, own in channels.items()}
            cells = {name: values[0] for name, values in found.items() if values}
            if "amount" in cells and len(cells) > 1:
                # The same line may stand in the totals and again, with its base, in a summary.
                same = cells["amount"].value, amount_of(cells, "rate"), sheet.read.number
                twice = next((key for key in lines if key[:2] == same[:2] and len(lines[key]) != len(cells)), None)
                if twice:
                    lines[twice] |= cells
                else:
                    lines[(*same, tokens[0])] = cells
    return list(lines.values())
