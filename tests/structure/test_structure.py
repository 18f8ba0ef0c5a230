from layoutgraph.schema import LINKS
from tests.pages import Draft, decode, invoice


def test_pairs_title_and_table_are_read_off_the_graph():
    document = decode(invoice())
    assert document.title.text == "Rechnung"
    assert [(pair.key.text, pair.value.text) for pair in document.pairs] == [
        ("Nummer", "K-0042"),
        ("Datum", "14.03.2024"),
        ("Netto", "100,00"),
        ("MwSt. 19%", "19,00"),
        ("Gesamt", "119,00 €"),
    ]
    [table] = document.tables
    assert table.header == ["Item", "Qty", "Price", "Amount"]
    assert table.rows == [["Zange, isoliert mit Griff", "2", "25,00", "50,00"], ["Feile", "5", "10,00", "50,00"]]


def test_all_text_is_in_one_node_and_links_go_to_the_next():
    draft = invoice()
    [page] = decode(draft).pages
    assert sorted(word for node in page.nodes for word in node.text.split()) == sorted(
        word.text for word in draft.words
    )
    text = {node.id: node.text for node in page.nodes}
    links = {(text[link.source], link.kind, text[link.target]) for link in page.links}
    assert {
        ("Zange, isoliert", "continues", "mit Griff"),
        ("Feile", "same_row", "5"),
        ("2", "same_column", "5"),
    } <= links
    assert ("Feile", "same_row", "10,00") not in links


def test_a_key_and_its_value_in_one_box_come_apart():
    draft = Draft()
    draft.put("77", 66, 1, "value", keys=(draft.put("Table", 38, 1, "key"),))
    [pair] = decode(draft).pairs
    assert (pair.key.text, pair.value.text) == ("Table", "77")


def test_one_false_link_does_not_merge_two_rows():
    def add_false_link(scores, texts):
        same_row = scores.links[..., LINKS.index("same_row")]
        node, slot = (index[len(index) // 2] for index in (same_row == 0).nonzero())
        same_row[node, slot] = 1

    assert decode(invoice(), adjust=add_false_link).tables == decode(invoice()).tables


def test_a_table_runs_over_pages_and_carried_rows_are_no_items():
    first = Draft().header(5).row(6, "Nails", "1", "2.00", "2.00").row(7, "Carried forward", "", "", "2.00", item=False)
    second = Draft().header(1).row(2, "Screws", "2", "3.00", "6.00")
    document = decode(first, second)
    assert [(table.pages, len(table.rows)) for table in document.tables] == [([1, 2], 3)]
    assert [item["description"].value for item in document.line_items] == ["Nails", "Screws"]
    ids = [node.id for page in document.pages for node in page.nodes]
    assert ids == list(range(len(ids)))
