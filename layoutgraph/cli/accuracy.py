"""What `train` and `evaluate` print: the table of accuracies, and the errors."""

from collections.abc import Iterable, Mapping

from layoutgraph.output.messages import printable
from layoutgraph.training.metrics import Report

_SUMMARIES = {"fields": "all fields", "title": "title", "item_cells": "item cells", "pairs": "pairs"}


def print_accuracies(reports: Mapping[str, Report], fields: Iterable[str]) -> None:
    """A column a report. Values that are missed, wrong or made up all count against it."""
    rows = [["", *reports]]
    for name, heading in ({name: name for name in fields} | _SUMMARIES).items():
        counts = [report.counts[name] for report in reports.values()]
        if any(count.judged for count in counts):
            rows.append([heading, *(f"{c.accuracy:.2f} ({c.right}/{c.judged})" if c.judged else "-" for c in counts)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("   ".join(map(str.ljust, row, widths)).rstrip()))


def print_faults(report: Report) -> None:
    for fault in report.faults:
        got, wanted = ("nothing" if text is None else f"'{text}'" for text in (fault.got, fault.wanted))
        print(printable(f"{fault.source}: {fault.name}: found {got}, labelled {wanted}"))
