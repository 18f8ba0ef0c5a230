"""Thin layers over `Extractor`. Each needs its own extra, and is imported only when asked for."""
