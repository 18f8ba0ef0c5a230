"""What an OCR engine must do."""

from typing import NamedTuple, Protocol

import numpy as np

from layoutgraph.reading.page import Line


class Recognised(NamedTuple):
    lines: list[Line]  # in the pixels that were given, whichever way the text runs
    illegible: float  # the share of the text found that could not be read


class Engine(Protocol):
    def read(self, pixels: np.ndarray, share: float = 1) -> Recognised:
        """Read 8-bit grey or RGB pixels that cover `share` of a page. Several threads may call this at once."""
        ...
