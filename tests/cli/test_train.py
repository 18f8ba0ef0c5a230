import json
import subprocess
import sys

from tests.commands import layoutgraph
from tests.training.teaching.orders import order, write_orders


def without_torch(*arguments):
    program = "import sys; sys.modules['torch'] = None; from layoutgraph.cli import main; main()"
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


def test_train_then_extract_and_evaluate(tmp_path):
    known, unseen, model = write_orders(tmp_path / "a", range(6)), write_orders(tmp_path / "b", [9]), tmp_path / "m"
    sheet = known / "values.csv"
    header, *rows = sheet.read_text().replace(order(0)[1]["berth"], "Z-77").splitlines()
    sheet.write_text("\n".join([f"{header},remarks", *(f"{row},checked" for row in rows)]))
    trained = layoutgraph("train", known, "-o", model, "--steps", 90, text=True)
    assert trained.returncode == 0, trained.stderr
    assert "New fields: berth (id), sailing (date)" in trained.stderr
    assert "No value of remarks was found" in trained.stderr
    assert "0.pdf: berth 'Z-77' was not found" in trained.stderr
    assert "sailing 0.00 (0/1) 1.00 (1/1)" in " ".join(trained.stdout.split())
    assert not list(model.glob(".*"))

    fields = json.loads(layoutgraph("extract", unseen / "9.pdf", "--model", model).stdout)["fields"]
    assert {name: fields[name]["value"] for name in ("berth", "sailing")} == order(9)[1]

    (unseen / "values.csv").write_text(f"file,berth,sailing\n9.pdf,Z-77,{order(9)[1]['sailing']}\ngone.pdf,,\n")
    evaluated = without_torch("evaluate", unseen, "--model", model)
    assert evaluated.returncode == 1
    assert "row 3: found no file 'gone.pdf'" in evaluated.stderr
    assert f"9.pdf: berth: found '{order(9)[1]['berth']}', labelled 'Z-77'" in evaluated.stdout
    assert "all fields 0.50 (1/2)" in " ".join(evaluated.stdout.split())


def test_without_the_extra_train_says_how_to_install_it(tmp_path):
    refused = without_torch("train", tmp_path, "-o", tmp_path / "model")
    assert refused.returncode == 2
    assert refused.stderr.count("\n") == 1
    assert 'pip install ".[train]"' in refused.stderr
