"""Values in a CSV file: a row a document and a column a field."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from layoutgraph.errors import DataError
from layoutgraph.schema import ValueType
from layoutgraph.training.dataset.entry import Entry, Written, field_name

_FILE_COLUMNS = ("file", "filename", "file_name", "source")
_NO_FIELDS = ("kind", "pages", "needs_review", "review_reasons", "duplicate_of")  # `extract` writes these
_UNKNOWN = "?"
_TYPES: dict[str, ValueType] = {kind: kind for kind in get_args(ValueType)}

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


def read_spreadsheet(path: Path) -> list[Entry]:
    """An empty cell says that the document doesn't state the value, and "?" that it isn't known."""
    (top, header), *rows = _table(path)
    names, types = _columns(header, f"{path} row {top}")
    file_column = next(names.index(name) for name in _FILE_COLUMNS if name in names)
    rows = [(number, cells) for number, cells in rows if any(cells) and cells != header]
    if not rows:
        raise DataError(f"{path}: no rows below the header in row {top}")
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell} - {file_column}
    columns = {name: column for column, name in enumerate(names) if column in used and name not in ("", *_NO_FIELDS)}
    entries = []
    for number, cells in rows:
        origin, cells = f"{path} row {number}", cells + [""] * (len(names) - len(cells))
        if any(cells[len(names) :]):
            raise DataError(f"{origin}: more cells than the header has; quote values that hold the separator")
        values = {name: cells[column] for name, column in columns.items()}
        fields = {name: Written([text or None]) for name, text in values.items() if text != _UNKNOWN}
        entries.append(Entry(path, origin, cells[file_column], fields, types))
    return entries


def _table(path: Path) -> list[Row]:
    """The rows from the header on. The separator is the one that brings out a column of files."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path} row {row}: not UTF-8; save the sheet as 'CSV UTF-8'") from error
    problem = f"{path}: no header row with a 'file' column and a column for each field"
    for separator in ",;\t|":
        rows: list[Row] = []
        try:
            rows.extend(_rows(text, separator))
        except csv.Error as error:
            if any(_is_header(cells) for _, cells in rows):
                raise DataError(f"{path} row {len(rows) + 1}: a quote isn't closed ({error})") from error
        for index, (_, cells) in enumerate(rows):
            if _is_header(cells):
                return rows[index:]
    raise DataError(problem)


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    for number, cells in enumerate(reader, 1):
        # An apostrophe in front, or ="...", is how a spreadsheet is told to leave a text alone.
        bare = (cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell for cell in map(str.strip, cells))
        yield number, [" ".join(cell.removeprefix("'").split()) for cell in bare]


def _is_header(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(field_name(cell) in _FILE_COLUMNS for cell in cells)


def _columns(header: list[str], origin: str) -> tuple[list[str], dict[str, ValueType]]:
    """The columns' names, and the types that headings such as "fee:amount" state."""
    names: list[str] = []
    types = {}
    for heading in header:
        start, _, end = heading.rpartition(":")
        kind = _TYPES.get(field_name(end)) if start else None
        name = field_name(start if kind else heading)
        if name and name in names:
            raise DataError(f"{origin}: two columns are called '{name}'")
        names.append(name)
        if kind:
            types[name] = kind
    return names, types
