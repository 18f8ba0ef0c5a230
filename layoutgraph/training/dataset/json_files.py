"""Labels in JSON: label files, results that a user has corrected, and the review page's corrections."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from layoutgraph.errors import DataError
from layoutgraph.schema import ITEM_CELLS, Kind, ValueType
from layoutgraph.text.amounts import parse_amount
from layoutgraph.training.dataset.entry import Entry, Place, Written
from layoutgraph.words import Box

_Answers = Annotated[
    list[str | None], BeforeValidator(lambda label: label or [None] if isinstance(label, list) else [label])
]


class _Lenient(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class _Item(_Lenient):
    description: _Answers = [None]
    quantity: _Answers = [None]
    unit_price: _Answers = [None]
    amount: _Answers = [None]
    optional: bool = False

    @field_validator("quantity", "unit_price", "amount")
    @classmethod
    def _plain_decimals(cls, answers: list[str | None]) -> list[str | None]:
        if wrong := [answer for answer in answers if answer is not None and parse_amount(answer) is None]:
            raise ValueError(f"{wrong[0]!r} is no amount")
        return [answer and f"{parse_amount(answer, '.'):f}" for answer in answers]


class _LabelFile(_Lenient):
    kind: Kind | None = None
    title: _Answers = [None]
    fields: dict[str, _Answers] = {}
    line_items: list[_Item] | None = None
    pairs: list[tuple[str, str]] | None = None
    optional_pairs: list[tuple[str, str]] = []


class _Found(_Lenient):
    """A value in a result or a correction."""

    value: str | None
    type: ValueType | None = None
    page: int | None = None
    box: Box | None = None
    derived: bool = False
    corrected: bool = False

    @property
    def answers(self) -> list[str | None]:
        return [self.value, None] if self.value and self.derived else [self.value or None]


# Whoever corrects a result may well write "total": "119.00" or null in place of the whole object.
_Value = Annotated[_Found, BeforeValidator(lambda found: found if isinstance(found, dict) else {"value": found})]


class _Page(_Lenient):
    number: int


class _Result(_Lenient):
    source: str
    sha256: str | None = None
    kind: Kind | None = None
    fields: dict[str, _Value] = {}
    line_items: list[dict[str, _Value]] = []
    pages: list[_Page] = []


class _Corrections(_Lenient):
    layoutgraph_corrections: Literal[1]
    documents: list[_Result]


def read_json(path: Path, document: Path | None = None) -> list[Entry]:
    """The entries of a result or of corrections, or those of a label file for `document`."""
    try:
        content = json.loads(path.read_bytes())
        keys = content if isinstance(content, dict) else {}
        if "layoutgraph_corrections" in keys:
            return [_correction(path, one) for one in _Corrections.model_validate(content).documents]
        if "schema_version" in keys:
            return [_result(path, _Result.model_validate(content))]
        if document and not _LabelFile.model_fields.keys().isdisjoint(keys):
            return [_label_file(path, document, _LabelFile.model_validate(content))]
    except ValidationError as error:
        first = error.errors()[0]
        raise DataError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except ValueError as error:
        raise DataError(f"{path}: not valid JSON: {error}") from error
    raise DataError(f"{path}: neither a label file beside its document, nor a result, nor corrections")


def _label_file(path: Path, document: Path, labels: _LabelFile) -> Entry:
    fields = {name: Written(answers, plain=True) for name, answers in labels.fields.items()}
    rest = labels.model_dump(mode="json", exclude_unset=True, exclude={"fields"})
    return Entry(path, str(path), document.name, fields, rest=rest)


def _result(path: Path, result: _Result) -> Entry:
    """Boxes are left aside, as whoever edits a value leaves its old box."""
    fields = {name: Written(found.answers, plain=True) for name, found in result.fields.items()}
    types = {name: found.type for name, found in result.fields.items() if found.type}
    rest: dict[str, Any] = {"kind": result.kind}
    if result.line_items:
        cells = (
            {name: item[name].answers if name in item else None for name in ITEM_CELLS} for item in result.line_items
        )
        rest["line_items"] = [_Item.model_validate(item).model_dump() for item in cells]
    pages = frozenset(page.number for page in result.pages) or None
    return Entry(path, str(path), result.source, fields, types, rest, result.sha256, pages)


def _correction(path: Path, reviewed: _Result) -> Entry:
    """A value that the reviewer left alone counts as right; if it has no box, it was derived."""
    fields = {}
    for name, found in reviewed.fields.items():
        place = Place(found.page, found.box) if found.page and found.box else None
        answers = found.answers if place or found.corrected else [found.value, None]
        fields[name] = Written(answers, place, plain=not found.corrected)
    return Entry(path, f"{path}, {reviewed.source}", reviewed.source, fields, sha256=reviewed.sha256)
