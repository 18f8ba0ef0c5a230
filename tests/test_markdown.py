from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from layoutgraph.markdown import escaped
from tests.documents import result

PIECES = st.sampled_from([*"\\`*_[]()<>|~&#-+=!.1a ", "amp;", "<b>", "![a](b)", "\n"])


@given(st.lists(PIECES, min_size=1, max_size=12).map("".join).filter(str.strip))
def test_escaped_text_renders_as_itself(text):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(escaped(text))
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", " ".join(text.split()))]


def test_a_document_gives_its_fields_items_and_text():
    lines = result(seller="A | B", needs_review=True, review_reasons=["no tax"]).to_markdown().splitlines()
    for line in ["# a.pdf", "Needs review: no tax", "| total | -1234.50 |", r"| seller_name | A \| B |", "| 462.00 |"]:
        assert line in lines
    assert "Invoice number 0042  " in lines
