import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from layoutgraph.options import Options
from layoutgraph.output.review import SheetWriter, write_index
from tests.documents import SAMPLE, result

MARKUP = "</script><img src=x onerror=alert(1)>"
DOCUMENTS = [
    result("fine.pdf", seller=MARKUP),
    result("unsure.pdf", needs_review=True, review_reasons=["seller_name is unsure"]),
]
# Chromium looks up its maker's hosts at every start, unless no name resolves.
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    SheetWriter(folder, Options())((SAMPLE, DOCUMENTS))
    write_index(lambda: DOCUMENTS, [("bad.pdf", MARKUP)], folder, Options())
    return folder


@pytest.fixture
def page(browser, folder):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or trouble.append(request))
    page.goto((folder / "index.html").as_uri())
    expect(page.locator("#editor")).to_be_visible()
    yield page
    page.context.close()
    assert trouble == []


def field(page, name):
    return page.locator(f"textarea[name={name}]")


def node(page, text):
    return page.locator(".node", has_text=text)


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "corrections.json"
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def test_documents_to_review_come_first_and_text_stays_text(page):
    expect(page.locator("#list button")).to_contain_text(["unsure.pdf", "fine.pdf"])
    expect(page.locator("#verdict")).to_contain_text("seller_name is unsure")
    page.click("#list >> text=fine.pdf")
    expect(field(page, "seller_name")).to_have_value(MARKUP)
    expect(page.locator("#failures")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_js_property("naturalHeight", 1600)  # fails, too, if there is a second image


def test_pointing_lights_a_box_and_its_key_and_the_graph_can_be_shown(page):
    for pointed, value, key in [(field(page, "invoice_number"), 396, 292), (page.locator("#items td"), 500, 492)]:
        pointed.hover()
        expect(page.locator(".lit.key")).to_have_attribute("x", str(key))
        picture, lit = page.locator("img").bounding_box(), page.locator(".lit.value").bounding_box()
        assert (lit["x"] - picture["x"]) * 595 / picture["width"] == pytest.approx(value, abs=5)
    expect(page.locator(".link")).to_have_css("display", "none")
    page.check("#graph")
    expect(page.locator(".link")).to_have_css("display", "inline")


def test_corrections_by_clicking_and_typing_survive_a_reload_and_are_saved(page):
    expect(page.locator("#save")).to_be_disabled()
    field(page, "total").click()
    node(page, "462.00").click()
    field(page, "total").fill("462")
    field(page, "seller_name").fill("Typed Ltd")
    field(page, "invoice_date").fill("")
    page.fill("#new-name", "Seller address")
    page.click("#add button")
    node(page, "Coopers").click()
    node(page, "Norwich").click(modifiers=["Shift"])
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(field(page, "seller_name")).to_have_value("Typed Ltd")
    address = "14 Coopers Yard Norwich NR3 9ZZ"
    fields = {
        "invoice_number": {"value": "0042", "page": 1, "box": [396, 186, 466, 199], "corrected": False},
        "total": {"value": "462", "page": 1, "box": [500, 346, 533, 359], "corrected": True},
        "seller_name": {"value": "Typed Ltd", "page": None, "box": None, "corrected": True},
        "invoice_date": {"value": None, "page": None, "box": None, "corrected": True},
        "seller_address": {"value": address, "page": 1, "box": [52, 94, 138, 125], "corrected": True},
    }
    document = {"source": "unsure.pdf", "sha256": DOCUMENTS[1].sha256, "fields": fields}
    assert saved(page) == {"layoutgraph_corrections": 1, "documents": [document]}


def test_a_checked_document_is_saved_unchanged_and_an_undone_one_is_not(page):
    field(page, "total").fill("1")
    page.click("#undo")
    expect(field(page, "total")).to_have_value("-1234.50")
    page.click("#list >> text=fine.pdf")
    page.check("#checked")
    [document] = saved(page)["documents"]
    assert document["source"] == "fine.pdf" and document["fields"].keys() == DOCUMENTS[0].fields.keys()
    assert document["fields"]["total"] == {"value": "-1234.50", "page": None, "box": None, "corrected": False}


def test_pictures_are_made_once_and_removed_with_their_result(tmp_path):
    writer = SheetWriter(tmp_path, Options())
    writer((SAMPLE, DOCUMENTS))
    write_index(lambda: DOCUMENTS[:1], [], tmp_path, Options())
    assert not writer.is_due(DOCUMENTS[:1]) and writer.is_due(DOCUMENTS[1:])
