import json

import pypdfium2
import pytest
import typer
from typer.testing import CliRunner

from layoutgraph.cli.synthesize import synthesize
from layoutgraph.errors import SetupError
from layoutgraph.training.synthetic import generate, render, write
from layoutgraph.training.synthetic.draft import Draft


def document_in(language):
    return generate(next(seed for seed in range(2000) if Draft(seed, seed).language == language), noise=False)


@pytest.mark.parametrize("language", ["en", "de", "pl", "cs", "tr", "zh", "ja"])
def test_the_pdf_holds_every_word(tmp_path, language):
    document = document_in(language)
    write(document, tmp_path / "a.pdf")
    pdf = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    for page, labelled in zip(pdf, document.pages, strict=True):
        text = "".join(page.get_textpage().get_text_range().replace("\ufffe", "-").split())
        assert [word.text for word in labelled.page.words if word.text not in text] == []
    assert json.loads((tmp_path / "a.json").read_text(encoding="utf-8")) == document.truth


def test_a_missing_font_is_named_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(render, "_registered", lambda name: None)
    with pytest.raises(SetupError, match="DejaVu"):
        write(document_in("cs"), tmp_path / "a.pdf")
    assert list(tmp_path.iterdir()) == []


def test_the_command_writes_labelled_pdfs(tmp_path):
    app = typer.Typer()
    app.command()(synthesize)
    result = CliRunner().invoke(app, ["-o", str(tmp_path / "out"), "--count", "2", "--seed", "7", "--issuer", "3"])
    assert result.exit_code == 0
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == [f"issuer-3-00000{seed}.{suffix}" for seed in (7, 8) for suffix in ("json", "pdf")]
    assert json.loads((tmp_path / "out" / names[0]).read_text(encoding="utf-8")) == generate(7, issuer=3).truth
