import pytest

import layoutgraph
from layoutgraph.errors import InputError
from layoutgraph.integrations.metadata import metadata
from tests.documents import SAMPLE, pdf, result, write_pdfs


@pytest.fixture(scope="module")
def markdown():
    return layoutgraph.extract(SAMPLE).to_markdown()


def test_metadata_is_flat():
    found = metadata(result())
    assert (found["total"], found["invoice_date"], found["needs_review"]) == ("-1234.50", "2026-03-12", False)
    assert {type(value) for value in found.values()} == {str, bool}


def test_langchain_loads_lazily_and_skips_only_on_request(tmp_path, markdown, caplog):
    from layoutgraph.integrations.langchain import LayoutGraphLoader

    paths = [SAMPLE, tmp_path / "missing.pdf", write_pdfs(tmp_path, "a.pdf")]
    documents = LayoutGraphLoader(paths).lazy_load()
    first = next(documents)
    assert (first.page_content, first.metadata["source"]) == (markdown, str(SAMPLE))
    with pytest.raises(InputError, match=r"missing\.pdf"):
        next(documents)
    assert len(LayoutGraphLoader(paths, silent_errors=True).load()) == 2 and "missing.pdf" in caplog.text


def test_llamaindex_reads_for_a_directory_reader_and_from_any_file_system(tmp_path):
    import fsspec
    from llama_index.core import SimpleDirectoryReader

    from layoutgraph.integrations.llamaindex import LayoutGraphReader

    reader = LayoutGraphReader()
    [document] = SimpleDirectoryReader(write_pdfs(tmp_path, "a.pdf"), file_extractor={".pdf": reader}).load_data()
    assert "119.00" in document.text and document.metadata["file_name"] == document.metadata["source"] == "a.pdf"
    assert "sha256" not in document.get_content("embed")
    (memory := fsspec.filesystem("memory")).pipe("/b.pdf", pdf("B-2"))
    assert "B-2" in reader.load_data("/b.pdf", fs=memory)[0].text


def test_haystack_converts_in_a_pipeline_that_was_saved_and_loaded(markdown, monkeypatch, caplog):
    from haystack import Pipeline
    from haystack.dataclasses import ByteStream
    from haystack.utils import Secret

    from layoutgraph.integrations.haystack import LayoutGraphConverter

    monkeypatch.setenv("PDF_PASSWORD", "sesame")
    pipeline = Pipeline()
    converter = LayoutGraphConverter(password=Secret.from_env_var("PDF_PASSWORD"), limits=layoutgraph.Limits(pages=1))
    pipeline.add_component("converter", converter)
    assert "sesame" not in pipeline.dumps()
    pipeline = Pipeline.loads(pipeline.dumps(), allowed_modules=["layoutgraph.integrations.haystack"])
    sources = [SAMPLE, ByteStream(pdf("1", "2")), ByteStream(pdf("L-1", password="sesame"), meta={"box": 3})]
    first, locked = pipeline.run({"converter": {"sources": sources, "meta": {"year": 2026}}})["converter"]["documents"]
    assert first.content.partition("\n")[2] == markdown.partition("\n")[2]
    assert (first.meta["file_path"], first.meta["year"], locked.meta["box"]) == (SAMPLE.name, 2026, 3)
    assert "L-1" in locked.content and "--max-pages" in caplog.text
