"""Rows and columns, as clusters of the cells that the network links."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from layoutgraph.structure.clusters import cluster
from layoutgraph.structure.links import Links
from layoutgraph.structure.phrases import Phrase


@dataclass(frozen=True, eq=False)
class Row:
    phrases: list[Phrase]  # in reading order

    @property
    def is_header(self) -> bool:
        return 2 * sum(phrase.role == "column_header" for phrase in self.phrases) > len(self.phrases)


@dataclass(frozen=True, eq=False)
class Grid:
    rows: list[Row]  # from the top; only the first may be a header
    columns: list[list[Phrase]]  # from the left

    def cells(self) -> list[list[list[Phrase]]]:
        """The phrases of each row and column."""
        place = {phrase: number for number, column in enumerate(self.columns) for phrase in column}
        cells: list[list[list[Phrase]]] = [[[] for _ in self.columns] for _ in self.rows]
        for row, filled in zip(self.rows, cells, strict=True):
            for phrase in row.phrases:
                filled[place[phrase]].append(phrase)
        return cells


def _is_cell(phrase: Phrase) -> bool:
    return phrase.role == "column_header" or (phrase.role in ("value", "other") and phrase.columns[0] < 0.5)


def find_rows(phrases: list[Phrase], same_row: Links, key_value: Links) -> list[Row]:
    """A value that has a key of its own is no cell, even where it lines up with a table."""
    keyed = {value for value, key, score in key_value if score > 0.5 and key.role == "key"}
    cells = [phrase for phrase in phrases if _is_cell(phrase) and phrase not in keyed]
    return [Row(group) for group in cluster(cells, same_row)]


def _tidy(columns: Iterable[list[Phrase]]) -> list[list[Phrase]]:
    """From the left, with each stray cell in the column that it stands in."""
    kept: list[list[Phrase]] = []
    for column in sorted(columns, key=len, reverse=True):
        stray = column[0]
        homes = (other for other in kept if len(column) == 1 and any(stray.gap_across(p) < 0 for p in other[:20]))
        if home := next(homes, None):
            home.append(stray)
        else:
            kept.append(column)
    return sorted(kept, key=lambda column: sum(p.box[0] + p.box[2] for p in column) / len(column))


def find_grids(rows: list[Row], same_column: Links) -> list[Grid]:
    """A row belongs to the table that holds most of its columns, unless it is a header and starts a new one."""
    columns = cluster([phrase for row in rows for phrase in row.phrases], same_column)
    column_of = {phrase: number for number, column in enumerate(columns) for phrase in column}
    tables: list[list[Row]] = []
    table_of: dict[int, int] = {}
    for row in rows:
        own = [column_of[phrase] for phrase in row.phrases]
        known = Counter(table_of[number] for number in own if number in table_of)
        if row.is_header or not known:
            known = Counter([len(tables)])
            tables.append([])
        table = known.most_common(1)[0][0]
        tables[table].append(row)
        table_of.update(dict.fromkeys(own, table))
    grids = []
    for members in tables:
        own_columns = defaultdict(list)
        for phrase in (phrase for row in members for phrase in row.phrases):
            own_columns[column_of[phrase]].append(phrase)
        if len(members) > 1 and len(own_columns) > 1:
            grids.append(Grid(members, _tidy(own_columns.values())))
    return grids
