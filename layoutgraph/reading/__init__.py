"""From a file to upright pages of words."""

from layoutgraph.reading.page import ReadPage
from layoutgraph.reading.reader import Reader, page_images
from layoutgraph.reading.source import SUFFIXES, Loaded, Source, load

__all__ = ["SUFFIXES", "Loaded", "ReadPage", "Reader", "Source", "load", "page_images"]
