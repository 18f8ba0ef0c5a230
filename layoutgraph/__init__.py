"""Scanned invoices to structure: offline, on a CPU, without templates."""

import logging
import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# ONNX Runtime reads this once, when it is first imported, in every process.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
logging.getLogger(__name__).addHandler(logging.NullHandler())

if TYPE_CHECKING:
    from layoutgraph.document import Document
    from layoutgraph.errors import LayoutGraphError
    from layoutgraph.extractor import Extractor, Outcome, extract
    from layoutgraph.options import Limits
    from layoutgraph.words import PageWords, Word

__all__ = ["Document", "Extractor", "LayoutGraphError", "Limits", "Outcome", "PageWords", "Word", "extract"]

# Imported on first use, so that `layoutgraph --help` doesn't wait for NumPy and ONNX Runtime.
_HOMES = {
    "Document": "document",
    "Extractor": "extractor",
    "LayoutGraphError": "errors",
    "Limits": "options",
    "Outcome": "extractor",
    "PageWords": "words",
    "Word": "words",
    "extract": "extractor",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
