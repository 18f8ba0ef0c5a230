"""The result of an extraction, and its JSON form."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, model_validator

from layoutgraph import markdown
from layoutgraph.schema import Kind, LinkKind, Role, ValueType
from layoutgraph.words import Box

Parsed = str | Decimal | date  # str first, or validation would read the id "0042" as a number


def spell(value: Parsed) -> str:
    """A value as JSON holds it: "119.00", "2024-03-05"."""
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Span(_Part):
    """Printed text and where it stands. Boxes are in the page as a viewer shows it."""

    text: str
    page: int
    box: Box


class Title(Span):
    confidence: float


class Value(_Part):
    """A field or a cell. A derived value follows from the page without being printed, and has no text or box."""

    value: Annotated[Parsed, PlainSerializer(spell, return_type=str, when_used="json")]
    type: ValueType = "text"
    text: str | None = None
    key: str | None = None
    page: int | None = None
    box: Box | None = None
    nodes: list[int] = []
    confidence: float = 1.0
    derived: bool = False

    @model_validator(mode="after")
    def _restore_type(self) -> Self:
        # JSON holds every value as a string: only `type` tells the id "0042" from an amount.
        if isinstance(self.value, str) and self.type == "amount":
            try:
                self.value = Decimal(self.value)
            except ArithmeticError:
                raise ValueError(f"{self.value!r} is no amount") from None
        elif isinstance(self.value, str) and self.type == "date":
            self.value = date.fromisoformat(self.value)
        return self


class Pair(_Part):
    key: Span
    value: Span
    confidence: float


class Table(_Part):
    """A table as printed. A row is one item, wrapped lines and all."""

    pages: list[int]
    header: list[str]
    rows: list[list[str]]


class Check(_Part):
    name: str
    passed: bool
    detail: str


class Node(_Part):
    """A phrase: the words of one line that belong together. Its id is unique in the document."""

    id: int
    text: str
    box: Box
    role: Role
    confidence: float


class Link(_Part):
    source: int
    target: int
    kind: LinkKind
    confidence: float


class Page(_Part):
    number: int
    width: float
    height: float
    unit: Literal["pt", "px"]
    rotation: int = 0  # the clockwise turn, in degrees, that would set the page upright
    text_source: Literal["ocr", "pdf", "mixed", "given"]
    nodes: list[Node] = []
    links: list[Link] = []

    def lines(self) -> list[str]:
        """All text in reading order, with nodes that stand side by side on one line."""
        across = 0 if self.rotation % 180 else 1
        lines: list[list[str]] = []
        low = high = 0.0
        for node in self.nodes:
            if not (lines and low <= (node.box[across] + node.box[across + 2]) / 2 <= high):
                lines.append([])
            lines[-1].append(node.text)
            low, high = node.box[across], node.box[across + 2]
        return [" ".join(line) for line in lines]


class Document(_Part):
    schema_version: Literal[1] = 1
    source: str
    sha256: str | None = None
    kind: Kind
    title: Title | None = None
    fields: dict[str, Value] = {}
    line_items: list[dict[str, Value]] = []
    tax_lines: list[dict[str, Value]] = []
    pairs: list[Pair] = []
    tables: list[Table] = []
    checks: list[Check] = []
    needs_review: bool
    review_reasons: list[str] = []
    pages: list[Page] = []

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def to_json(self, indent: int | None = None) -> str:
        return self.model_dump_json(indent=indent)

    def to_markdown(self) -> str:
        """For search and language models: the fields, the line items, then all text of each page."""
        blocks = [f"# {markdown.escaped(self.title.text if self.title else self.source)}"]
        if self.needs_review:
            blocks.append(f"Needs review: {markdown.escaped('; '.join(self.review_reasons))}")
        blocks.append(markdown.table([{"field": name, "value": spell(v.value)} for name, v in self.fields.items()]))
        for heading, records in (("Line items", self.line_items), ("Taxes", self.tax_lines)):
            if rows := [{name: spell(cell.value) for name, cell in record.items()} for record in records]:
                blocks += [f"## {heading}", markdown.table(rows)]
        for page in self.pages:
            blocks += [f"## Page {page.number}", "  \n".join(map(markdown.escaped, page.lines()))]
        return "\n\n".join(filter(None, blocks)) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate_json(text)
