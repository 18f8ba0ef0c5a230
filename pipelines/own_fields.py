"""Measure `layoutgraph train` as a user runs it: `python pipelines/own_fields.py DATA`.

DATA holds `adbuy/train` and `adbuy/test` (documents with values.csv) and `invoices/dev` (with label files). Each part
prints a line of JSON when it is done.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from layoutgraph.network.folder import SHIPPED, ModelFolder
from layoutgraph.network.runtime import ExportedModel
from layoutgraph.options import Options
from layoutgraph.reading import ReadPage
from layoutgraph.training.corpus import LabelledDocument, measure
from layoutgraph.training.dataset import find_dataset
from layoutgraph.training.metrics import Count
from layoutgraph.training.synthetic import generate, write

PARTS = ("orders", "few_orders", "issuer")
FEW, CORRECTED, FURTHER, ISSUERS = 10, 5, 20, 60

Figures = dict[str, object]


class Bench:
    def __init__(self, data: Path, work: Path, base: Path) -> None:
        self.data, self.work, self.base = data, work, base

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def train(self, folder: Path, name: str) -> tuple[Path, Figures]:
        model, began, used = self.fresh(f"{name}-model"), time.monotonic(), sum(os.times()[2:4])
        command = [sys.executable, "-m", "layoutgraph", "train", folder, "-o", model, "--from", self.base]
        subprocess.run(list(map(str, command)), stdout=sys.stderr, check=True)
        return model, {"seconds": round(time.monotonic() - began), "cpu_seconds": round(sum(os.times()[2:4]) - used)}

    def count(self, model: Path, folder: Path) -> Count:
        exported = ExportedModel(ModelFolder(model))
        documents = find_dataset([folder], exported.config.fields).read(Options(threads=1), self.work / "pages")
        return measure(exported, documents).counts["fields"]

    def orders(self) -> Figures:
        return self._teach_orders(self.data / "adbuy/train", "orders")

    def few_orders(self) -> Figures:
        """The first rows of the sheet, whatever their layouts."""
        source, folder = self.data / "adbuy/train", self.fresh("few")
        rows = (source / "values.csv").read_text("utf-8").splitlines(keepends=True)[: 1 + FEW]
        (folder / "values.csv").write_text("".join(rows), "utf-8")
        for row in rows[1:]:
            shutil.copy(source / row.partition(",")[0], folder)
        return self._teach_orders(folder, "few")

    def _teach_orders(self, folder: Path, name: str) -> Figures:
        model, cost = self.train(folder, name)
        before, after = (round(self.count(one, self.data / "invoices/dev").f1, 3) for one in (self.base, model))
        right = round(self.count(model, self.data / "adbuy/test").accuracy, 3)
        return {"right": right, "dev_fields_before": before, "dev_fields_after": after} | cost

    def issuer(self) -> Figures:
        """Only fields are labelled, as on the review page."""
        issuer, corrected, further = self._worst_issuer(), self.fresh("corrected"), self.fresh("further")
        for seed in range(CORRECTED + FURTHER):
            path = (corrected if seed < CORRECTED else further) / f"{seed}.pdf"
            write(document := generate(seed, issuer=issuer, noise=False), path)
            path.with_suffix(".json").write_text(json.dumps({"fields": document.truth["fields"]}))
        model, cost = self.train(corrected, "issuer")
        before, after = (round(self.count(one, further).accuracy, 3) for one in (self.base, model))
        return {"issuer": issuer, "right_before": before, "right": after} | cost

    def _worst_issuer(self) -> int:
        """Of invoices, and by the documents to correct, not by those to measure on."""
        model = ExportedModel(ModelFolder(self.base))

        def accuracy(issuer: int) -> float:
            documents = []
            for made in (generate(seed, issuer=issuer, noise=False) for seed in range(CORRECTED)):
                if made.truth["kind"] not in ("invoice", "credit_note"):
                    return 1
                pages = [ReadPage.of_words(number, page.page) for number, page in enumerate(made.pages, 1)]
                documents.append(LabelledDocument("", pages, made.truth))
            return measure(model, documents).counts["fields"].accuracy

        return min(range(ISSUERS), key=accuracy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=PARTS, action="append", help="may be repeated (default: all)")
    parser.add_argument("--from", dest="base", type=Path, default=SHIPPED, help="the model to start from")
    parser.add_argument("--work", type=Path, default=Path("runs/own_fields"), help="for read pages and the models")
    arguments = parser.parse_args()
    bench = Bench(arguments.data, arguments.work, arguments.base)
    for part in arguments.part or PARTS:
        print(json.dumps({"part": part} | getattr(bench, part)()), flush=True)


if __name__ == "__main__":
    main()
