"""PP-OCRv6, run directly on ONNX Runtime."""

from layoutgraph.reading.ppocr.engine import PPOCR

__all__ = ["PPOCR"]
