"""`invoices.csv` and `line_items.csv`."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from layoutgraph.document import spell
from layoutgraph.output.files import write_atomically
from layoutgraph.output.rows import ITEM_HEADER, Cell, Documents, tabulate

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(documents: Documents, folder: Path) -> None:
    header, all_rows = tabulate(documents)
    with _table(folder / "invoices.csv", header) as invoices, _table(folder / "line_items.csv", ITEM_HEADER) as items:
        for rows in all_rows:
            invoices(rows.document)
            for row in rows.items:
                items(row)


@contextmanager
def _table(path: Path, header: Sequence[str]) -> Iterator[Callable[[Sequence[Cell]], None]]:
    # Excel takes a file for UTF-8 only by its byte order mark.
    with write_atomically(path) as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)

        def append(row: Sequence[Cell]) -> None:
            writer.writerow(map(_spelled, row))

        append(header)
        yield append


def _spelled(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, int):
        return str(cell).lower()
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return "'" + cell
    return spell(cell)
