"""The review page: `index.html`, and in `index_files` a script for each document that holds its result and pictures.

Scripts are the only data that a page opened from a folder may load. Nor can a later run mistake them for scans.
"""

import base64
import hashlib
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from PIL import Image

from layoutgraph.document import Document, spell
from layoutgraph.options import Options
from layoutgraph.output.files import write_atomically
from layoutgraph.output.palette import LINK_COLOURS, ROLE_COLOURS
from layoutgraph.output.rows import Documents, page_range, with_duplicates
from layoutgraph.reading import load, page_images
from layoutgraph.schema import FIELDS, ITEM_CELLS

_PARTS = {"index.html": ".", "review.css": "index_files", "review.js": "index_files"}


@dataclass(frozen=True)
class SheetWriter:
    """Writes the scripts of one file's documents. A task for workers, as rendering is slow and can crash."""

    folder: Path
    options: Options

    def is_due(self, documents: list[Document]) -> bool:
        return not all(_sheet_path(self.folder, _key(document)).exists() for document in documents)

    def __call__(self, job: tuple[Path | bytes, list[Document]]) -> None:
        content, documents = job
        images = page_images(load(content, self.options.limits), self.options)
        pictures = {number: _data_uri(image) for number, image in enumerate(images, 1)}
        for document in documents:
            key = _key(document)
            shown = [pictures.get(page.number) for page in document.pages]
            sheet = {"key": key, "document": document.to_dict(), "pictures": shown}
            _write_script(_sheet_path(self.folder, key), "showSheet", sheet)


def write_index(documents: Documents, failures: Iterable[tuple[str, str]], folder: Path, options: Options) -> None:
    """The page itself, listing the documents that need review first."""
    entries = [_entry(document, original) for document, original in with_duplicates(documents())]
    entries.sort(key=lambda entry: not entry["needs_review"])
    index = {
        "entries": entries,
        "failures": list(failures),
        "fields": list(FIELDS),
        "item_cells": ITEM_CELLS,
        "colours": ROLE_COLOURS | LINK_COLOURS,
        "min_confidence": options.min_confidence,
    }
    _write_script(folder / "index_files" / "index.js", "showIndex", index)
    for name, place in _PARTS.items():
        with write_atomically(folder / place / name) as file:
            file.write((files(__package__) / "review_page" / name).read_bytes())
    listed = {_sheet_path(folder, entry["key"]) for entry in entries}
    for stale in set(folder.glob("index_files/sheet-*.js")) - listed:
        stale.unlink()


def _entry(document: Document, original: str | None) -> dict[str, Any]:
    gist = [document.fields.get(name) for name in ("seller_name", "total", "currency")]
    return {
        "key": _key(document),
        "source": document.source,
        "sha256": document.sha256,
        "pages": page_range(document),
        "gist": " ".join(spell(value.value) for value in gist if value),
        "needs_review": document.needs_review,
        "duplicate_of": original,
    }


def _key(document: Document) -> str:
    return hashlib.sha256(document.to_json().encode()).hexdigest()[:24]


def _sheet_path(folder: Path, key: str) -> Path:
    return folder / "index_files" / f"sheet-{key}.js"


def _data_uri(image: Image.Image) -> str:
    jpeg = io.BytesIO()
    image.convert("RGB").save(jpeg, "JPEG", quality=70)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()


def _write_script(path: Path, function: str, data: object) -> None:
    with write_atomically(path) as file:
        file.write(f"{function}({json.dumps(data)});\n".encode())
