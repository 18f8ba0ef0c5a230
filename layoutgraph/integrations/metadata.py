"""What the retrieval frameworks keep beside a document's text."""

from layoutgraph.document import Document, spell
from layoutgraph.output.rows import page_range


def metadata(document: Document) -> dict[str, str | bool]:
    """Flat, and without nulls, as vector stores want it. Values are spelled as in the JSON result."""
    fields = {name: spell(value.value) for name, value in document.fields.items()}
    return {
        **fields,
        "source": document.source,
        "sha256": document.sha256 or "",
        "kind": document.kind,
        "pages": page_range(document),
        "needs_review": document.needs_review,
        "review_reasons": "; ".join(document.review_reasons),
    }
