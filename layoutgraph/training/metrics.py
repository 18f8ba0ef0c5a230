"""Compare results with labels. A wrong value counts as one false answer and one missed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from rapidfuzz import fuzz

from layoutgraph.document import Document, Value, spell
from layoutgraph.text.tokens import fold
from layoutgraph.training.labels import Truth

_CELLS = ("description", "quantity", "unit_price", "amount")


@dataclass
class Count:
    right: int = 0
    given: int = 0
    wanted: int = 0
    judged: int = 0  # the cases in which a value was given or wanted

    @property
    def accuracy(self) -> float:
        return self.right / max(1, self.judged)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, self.given + self.wanted)

    def add(self, *, right: bool, given: bool, required: bool) -> None:
        self.right, self.given, self.wanted = self.right + right, self.given + given, self.wanted + (right or required)
        self.judged += given or required


@dataclass(frozen=True)
class Fault:
    source: str
    name: str
    got: str | None
    wanted: str | None


def _answers(label: Any) -> list[str | None]:
    return label if isinstance(label, list) else [label]


def _alike(got: str, wanted: str) -> bool:
    """Text may have a slip of OCR, or lack its legal form or country."""
    shorter, longer = sorted((fold(got), fold(wanted)), key=len)
    return fuzz.ratio(shorter, longer) >= 85 or (longer.startswith(shorter) and len(shorter) >= 0.7 * len(longer))


def is_right(name: str, value: Value | None, label: Any) -> bool:
    if value is None:
        return False
    got, answers = spell(value.value), [answer for answer in _answers(label) if answer is not None]
    match value.type:
        case "amount":
            return any(value.value == Decimal(answer) for answer in answers)
        case "text":
            return any(_alike(got, answer) for answer in answers)
    if name.endswith("_tax_id"):  # with or without the country
        return any(fold(got) in (fold(answer), fold(answer)[2:]) or fold(got)[2:] == fold(answer) for answer in answers)
    return any(fold(got) == fold(answer) for answer in answers)


@dataclass
class Report:
    """F1 for each field, and for `fields`, `item_cells`, `pairs` and `title`."""

    counts: dict[str, Count] = field(default_factory=lambda: defaultdict(Count))
    faults: list[Fault] = field(default_factory=list)

    def add(self, document: Document, truth: Truth) -> None:
        for name, label in truth.get("fields", {}).items():
            self._judge(document, name, document.fields.get(name), label, "fields", name)
        if "title" in truth:
            title = Value(value=document.title.text) if document.title else None
            self._judge(document, "title", title, truth["title"], "title")
        if truth.get("line_items") is not None:
            self._add_items(document, truth["line_items"])
        if truth.get("pairs") is not None:
            self._add_pairs(document, truth["pairs"], truth.get("optional_pairs", []))

    def _judge(self, document: Document, name: str, value: Value | None, label: Any, *totals: str) -> None:
        right, required = is_right(name, value, label), None not in _answers(label)
        for total in totals:
            self.counts[total].add(right=right, given=value is not None, required=required)
        if not right and (value or required):
            self.faults.append(Fault(document.source, name, spell(value.value) if value else None, _answers(label)[0]))

    def _add_items(self, document: Document, labelled: list[Truth]) -> None:
        """Each labelled row takes the free result row that agrees with it most."""
        free = list(document.line_items)
        for number, wanted in enumerate(labelled, 1):
            agreement = [sum(is_right(name, item.get(name), wanted.get(name)) for name in _CELLS) for item in free]
            item = free.pop(agreement.index(max(agreement))) if max(agreement, default=0) else {}
            for name in _CELLS if item or not wanted.get("optional") else ():
                if name in wanted:
                    self._judge(document, f"item {number} {name}", item.get(name), wanted[name], "item_cells")
        for item in free:
            for name in _CELLS:
                self._judge(document, f"further item's {name}", item.get(name), None, "item_cells")

    def _add_pairs(self, document: Document, labelled: list[list[str]], optional: list[list[str]]) -> None:
        def among(pair: Iterable[str], others: Iterable[Iterable[str]]) -> bool:
            return any(all(map(_alike, pair, other)) for other in others)

        found = list(
            {(fold(p.key.text), fold(p.value.text)): (p.key.text, p.value.text) for p in document.pairs}.values()
        )
        for pair in labelled:
            self.counts["pairs"].add(right=(right := among(pair, found)), given=right, required=True)
            if not right:
                self.faults.append(Fault(document.source, "pair", None, ": ".join(pair)))
        for extra in (pair for pair in found if not among(pair, labelled + optional)):
            self.counts["pairs"].add(right=False, given=True, required=False)
            self.faults.append(Fault(document.source, "pair", ": ".join(extra), None))
