from rich.console import Console

from layoutgraph.output.terminal import summary
from tests.documents import result


def test_the_summary_shows_text_as_text():
    document = result(seller="[red]A\x1b[2J", needs_review=True, review_reasons=["the total is unsure"])
    with (console := Console(width=100, color_system=None)).capture() as capture:
        console.print(summary(document, 0.8))
    for text in ["0042", "-1234.50", "462.00", "[red]A", "Needs review: the total is unsure"]:
        assert text in capture.get()
    assert "\x1b" not in capture.get()
