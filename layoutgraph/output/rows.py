"""Results as the rows of two tables: documents, and their line items."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from layoutgraph.document import Document, Parsed, Value
from layoutgraph.schema import FIELDS, ITEM_CELLS

Cell = Parsed | int | bool | None
Documents = Callable[[], Iterable[Document]]  # starts afresh at each call, so that a batch need not fit in memory

ITEM_HEADER = ["source", "pages", "invoice_number", "item", *ITEM_CELLS, "duplicate_of"]


@dataclass(frozen=True)
class Rows:
    """What one document adds to each table."""

    document: list[Cell]
    items: list[list[Cell]]


def tabulate(documents: Documents) -> tuple[list[str], Iterator[Rows]]:
    """The header of the documents' table, which takes in a model's own fields, and all rows."""
    names = [*FIELDS, *sorted({name for document in documents() for name in document.fields} - FIELDS.keys())]
    header = ["source", *names, "kind", "pages", "needs_review", "review_reasons", "duplicate_of"]
    return header, (_rows(document, names, original) for document, original in with_duplicates(documents()))


def with_duplicates(documents: Iterable[Document]) -> Iterator[tuple[Document, str | None]]:
    """Each document, with the source of an earlier one that is the same file or has its seller and number."""
    seen: dict[tuple[object, ...], str] = {}
    for document in documents:
        marks = list(_marks(document))
        original = next((seen[mark] for mark in marks if mark in seen), None)
        for mark in marks:
            seen.setdefault(mark, original or document.source)
        yield document, original


def page_range(document: Document) -> str:
    """Such as "2 to 4". A spreadsheet would take "2-4" for a date."""
    numbers = [page.number for page in document.pages]
    return " to ".join(map(str, dict.fromkeys(numbers[:1] + numbers[-1:])))


def _marks(document: Document) -> Iterator[tuple[object, ...]]:
    if document.sha256:
        yield document.sha256, page_range(document)  # the parts of a split file share its hash
    if number := _bare(document.fields.get("invoice_number")):
        for name in ("seller_name", "seller_tax_id"):
            if seller := _bare(document.fields.get(name)):
                yield seller, number, document.kind == "credit_note"  # which may repeat its invoice's number


def _bare(value: Value | None) -> str:
    return "".join(filter(str.isalnum, str(value.value).casefold())) if value else ""


def _values(found: dict[str, Value], names: Iterable[str]) -> list[Cell]:
    return [found[name].value if name in found else None for name in names]


def _rows(document: Document, names: list[str], original: str | None) -> Rows:
    pages = page_range(document)
    review: list[Cell] = [document.needs_review, "; ".join(document.review_reasons)]
    owner: list[Cell] = [document.source, pages, *_values(document.fields, ["invoice_number"])]
    return Rows(
        [document.source, *_values(document.fields, names), document.kind, pages, *review, original],
        [[*owner, n, *_values(item, ITEM_CELLS), original] for n, item in enumerate(document.line_items, 1)],
    )
