"""Reads the labels off what was printed: for each word, and for the document as a label file has them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from layoutgraph.schema import FIELDS, ITEM_CELLS
from layoutgraph.training.labels import Label, LabelledPage
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.marks import Entity, Row, Run
from layoutgraph.training.synthetic.typeset import Block, Placed
from layoutgraph.words import PageWords, Word

_MAIN_FIELDS = tuple(FIELDS)[:16]  # a label file gives these even where they are null
_MAIN_CELLS = ("description", "quantity", "unit_price", "amount")


class Printout:
    def __init__(self, draft: Draft, sheets: Sequence[Block]) -> None:
        self.draft, self.sheets = draft, sheets
        self.words = [sheet.placed() for sheet in sheets]
        self.runs = list(dict.fromkeys(word.run for page in self.words for word in page))
        self._settle_fields()

    def _settle_fields(self) -> None:
        stated = {name for run in self.runs for name in run.fields}
        for run in self.runs:
            if self.draft.kind == "other":
                run.fields = run.unsure = {}
                continue
            for name, value in run.fallback.items():
                if name in stated:
                    run.unsure = {**run.unsure, name: value}
                else:
                    run.fields = {**run.fields, name: value}

    def pages(self) -> list[LabelledPage]:
        return [self._page(sheet, words) for sheet, words in zip(self.sheets, self.words, strict=True)]

    def _page(self, sheet: Block, placed: list[Placed]) -> LabelledPage:
        numbers: dict[object, int] = {}

        def number(thing: object) -> int | None:
            return None if thing is None else numbers.setdefault(thing, len(numbers))

        labels: dict[Run, Label] = {}
        for run in dict.fromkeys(word.run for word in placed):
            key = number(run.entity.key)
            labels[run] = Label(
                number(run.entity),
                run.entity.role,
                () if key is None else (key,),
                frozenset(run.fields),
                frozenset(run.unsure),
                (run.column,),
                number(run.row),
                number(run.grid_column),
            )
        words = [Word(text, (left, top, left + wide, top + high)) for text, left, top, wide, high, _, _ in placed]
        page = PageWords(sheet.width, sheet.height, words)
        return LabelledPage(page, [labels[word.run] for word in placed], self.draft.kind)

    def truth(self) -> dict[str, Any]:
        texts = self._texts()
        pairs: dict[bool, dict[tuple[str, str], None]] = {False: {}, True: {}}
        for entity, text in texts.items():
            if entity.key is not None:
                pairs[entity.doubtful][texts[entity.key].rstrip(":： "), text] = None
        return {
            "kind": self.draft.kind,
            "language": self.draft.language,
            "family": self.draft.family.name,
            "title": next((text for entity, text in texts.items() if entity.role == "title"), None),
            "fields": self._fields(),
            "line_items": self._line_items(),
            "pairs": [list(pair) for pair in pairs[False]],
            "optional_pairs": [list(pair) for pair in pairs[True] if pair not in pairs[False]],
            "capture": "digital",
        }

    def _texts(self) -> dict[Entity, str]:
        texts: dict[Entity, str] = {}
        for page in self.words:
            on_page: dict[Entity, str] = {}
            for word in page:
                before = on_page.get(word.run.entity)
                on_page[word.run.entity] = f"{before}{'' if word.glued else ' '}{word.text}" if before else word.text
            texts |= on_page
        return texts

    def _fields(self) -> dict[str, Any]:
        sure: dict[str, list[str | None]] = {}
        unsure: dict[str, list[str | None]] = {}
        for run in self.runs:
            for found, stated in ((sure, run.fields), (unsure, run.unsure)):
                for name, value in stated.items():
                    found.setdefault(name, []).append(value)
        if self.draft.kind != "other":
            self._add_implied(sure, unsure)
        fields = {}
        for name in FIELDS:
            answers = [*sure.get(name, []), *unsure.get(name, []), *([] if name in sure else [None])]
            if name in _MAIN_FIELDS or answers != [None]:
                fields[name] = _one_or_several(answers)
        return fields

    def _add_implied(self, sure: dict[str, list[str | None]], unsure: dict[str, list[str | None]]) -> None:
        """What isn't printed but follows from the page."""
        draft, bill, formats = self.draft, self.draft.bill, self.draft.formats
        signed = any(formats.sign in run.text for run in self.runs if "total" in run.fields or run.column == "amount")
        implied = {"currency": formats.currency, "subtotal": str(bill.net)}
        if signed:
            sure["currency"] = [formats.currency]
        if bill.tax:
            implied["tax"] = str(bill.tax)
        if draft.is_paid:
            implied["amount_due"] = str(formats.rounded(bill.due))
        if "payment_terms" in sure or draft.has_due_date:
            implied["due_date"] = (draft.day + timedelta(draft.days)).isoformat()
        for name, value in implied.items():
            if name not in sure or name == "subtotal":
                unsure.setdefault(name, []).insert(0, value)

    def _line_items(self) -> list[dict[str, Any]]:
        rows: dict[Row | None, dict[str, Any]] = {}
        for run in self.runs:
            if run.answers and run.column in ITEM_CELLS:
                rows.setdefault(run.row, dict.fromkeys(_MAIN_CELLS))[run.column] = _one_or_several(run.answers)
        return list(rows.values())


def _one_or_several(answers: Sequence[str | None]) -> str | list[str | None] | None:
    distinct = list(dict.fromkeys(answers))
    return distinct[0] if len(distinct) == 1 else distinct
