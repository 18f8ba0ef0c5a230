"""A result as a person reads it in a terminal."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from layoutgraph.document import Document, Value, spell
from layoutgraph.output.messages import printable
from layoutgraph.output.rows import page_range
from layoutgraph.schema import ITEM_CELLS


def summary(document: Document, min_confidence: float) -> RenderableType:
    def shown(value: Value | None) -> Text:
        if value is None:
            return Text()
        return _text(spell(value.value), "yellow" if value.confidence < min_confidence else "")

    pages = "page" if len(document.pages) == 1 else "pages"
    heading = _text(document.source, "bold") + Text(f"  {document.kind}, {pages} {page_range(document)}", "dim")
    fields = Table("field", "value", "confidence", "printed key", box=box.SIMPLE_HEAD)
    for name, value in document.fields.items():
        key = "(derived)" if value.derived else value.key or ""
        fields.add_row(_text(name), shown(value), f"{value.confidence:.2f}", _text(key, "dim"))
    columns = [name for name in ITEM_CELLS if any(name in item for item in document.line_items)]
    items = Table(box=box.SIMPLE_HEAD)
    for name in columns:
        items.add_column(name, justify="right" if ITEM_CELLS[name] == "amount" else "left")
    for item in document.line_items:
        items.add_row(*(shown(item.get(name)) for name in columns))
    for column in (*fields.columns, *items.columns):
        column.overflow = "fold"  # a value cut short would be a wrong value
    verdict = [_text(f"Needs review: {reason}", "yellow") for reason in document.review_reasons]
    if not document.needs_review:
        verdict.append(Text("No review needed", "green"))
    return Group(heading, *(table for table in (fields, items) if table.rows), *verdict, Text())


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
