"""`invoices.xlsx`: documents, line items and failures, a sheet each."""

import io
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from layoutgraph.errors import missing_extra
from layoutgraph.output.files import write_atomically
from layoutgraph.output.rows import ITEM_HEADER, Cell, Documents, tabulate

try:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
except ImportError as error:
    raise missing_extra("xlsx", "--format xlsx") from error

MAX_ROWS = 1_048_576  # of a sheet, in Excel
_WIDE = ("source", "_name", "_address", "iban", "_terms", "description", "_reasons", "duplicate_of", "cause")
_NOT_IN_XML = dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd")


def write_workbook(documents: Documents, failures: Iterable[tuple[str, str]], folder: Path) -> None:
    with write_atomically(folder / "invoices.xlsx") as file:
        header, all_rows = tabulate(documents)
        book = Workbook(write_only=True)
        invoices, items = _Table(book, "Invoices", header), _Table(book, "Line items", ITEM_HEADER)
        failed = _Table(book, "Failed", ["source", "cause"])
        for rows in all_rows:
            invoices.append(rows.document)
            for row in rows.items:
                items.append(row)
        for failure in failures:
            failed.append(failure)
        book.save(packed := io.BytesIO())  # on a full disk, openpyxl would leave its archive open
        file.write(packed.getbuffer())


class _Table:
    """A sheet, and further ones when it is full."""

    def __init__(self, book: Workbook, title: str, header: Sequence[str]) -> None:
        self._book, self._title, self._header = book, title, header
        self._start_sheet()

    def append(self, row: Sequence[Cell]) -> None:
        if self._rows == MAX_ROWS:
            self._start_sheet()
        self._sheet.append([self._cell(value) for value in row])
        self._rows += 1
        self._sheet.auto_filter.ref = f"A1:{get_column_letter(len(self._header))}{self._rows}"

    def _start_sheet(self) -> None:
        self._sheet = self._book.create_sheet(self._title)  # openpyxl numbers a repeated title
        self._sheet.freeze_panes = "B2"
        cells = [self._cell(name) for name in self._header]
        for column, (name, cell) in enumerate(zip(self._header, cells, strict=True), 1):
            self._sheet.column_dimensions[get_column_letter(column)].width = 34 if name.endswith(_WIDE) else 18
            cell.font = Font(bold=True)
        self._sheet.append(cells)
        self._rows = 1

    def _cell(self, value: Cell) -> Any:
        if isinstance(value, str):
            cell = WriteOnlyCell(self._sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value).translate(_NOT_IN_XML))
            cell.data_type = "s"  # or openpyxl would store "=1+1" as a formula
            cell.number_format = "@"
        elif isinstance(value, Decimal):
            cell = WriteOnlyCell(self._sheet, value)
            decimals = len(f"{value:f}".partition(".")[2])
            cell.number_format = ("#,##0." + "0" * decimals).rstrip(".")
        elif isinstance(value, date):
            cell = WriteOnlyCell(self._sheet, value)
            cell.number_format = "yyyy-mm-dd"
        else:
            return value
        return cell
