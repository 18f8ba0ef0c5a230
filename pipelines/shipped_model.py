"""Rebuild the shipped model from a seed: `python pipelines/shipped_model.py DATA -o runs/model`.

DATA holds `invoices/train` (documents with their label files) and `sroie/train.jsonl`. The same command resumes a run
that was stopped.
"""

import argparse
import json
import logging
from pathlib import Path
from zlib import crc32

import torch

from layoutgraph.errors import LayoutGraphError
from layoutgraph.graph.vocabulary import Vocabulary
from layoutgraph.network.config import Architecture, ModelConfig
from layoutgraph.network.folder import ModelFolder
from layoutgraph.network.trainable import TrainableModel
from layoutgraph.options import Options
from layoutgraph.text.tokens import fold
from layoutgraph.training.align import align
from layoutgraph.training.calibration import calibrate
from layoutgraph.training.corpus import LabelledDocument, measure, read_files
from layoutgraph.training.loop import Schedule, Trainer
from layoutgraph.training.mixture import mix, real_pages, synthetic_pages
from layoutgraph.training.sroie import read_sroie
from layoutgraph.training.word_lists import with_word_lists

log = logging.getLogger("recipe")

SYNTHETIC, INVOICES, RECEIPTS = 12, 3, 1  # pages a step
HELD_BACK = 6  # one issuer in so many chooses the checkpoint and calibrates the confidences


def read_invoices(folder: Path, cache: Path) -> list[LabelledDocument]:
    paths, documents = sorted(path for path in folder.iterdir() if path.suffix != ".json"), []
    for path, pages in read_files(paths, Options(threads=1), cache):
        if isinstance(pages, LayoutGraphError):
            raise SystemExit(f"{path}: {pages}")
        documents.append(LabelledDocument(path.name, pages, json.loads(path.with_suffix(".json").read_bytes())))
    return documents


def is_template(document: LabelledDocument) -> bool:
    return "-template." in document.name and document.name.startswith("t")


def turns(document: LabelledDocument) -> int:
    """How often a document is drawn: the templates are all of one kind, and real scans are what is scarce."""
    return 1 if is_template(document) else 5 if document.pages[0].text_source == "ocr" else 3


def is_held_back(document: LabelledDocument) -> bool:
    """By the first letters of the seller, so that no issuer is on both sides."""
    seller = document.truth["fields"].get("seller_name")
    name = (seller[0] if isinstance(seller, list) else seller) or document.name
    return not is_template(document) and crc32(fold(name)[:4].encode()) % HELD_BACK == 0


def validate(model: TrainableModel, documents: list[LabelledDocument]) -> float:
    counts = measure(model, documents).counts
    figures = {name: round(counts[name].f1, 3) for name in ("fields", "item_cells", "pairs", "title")}
    log.info("held back: %s", figures)
    return (2 * figures["fields"] + figures["item_cells"] + figures["pairs"]) / 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--vectors", type=Path, help="from word_vectors.py (default: those of the shipped model)")
    parser.add_argument("--work", type=Path, default=Path("runs/work"), help="for read pages and the checkpoint")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in ("recipe", "layoutgraph"):
        logging.getLogger(name).setLevel(logging.INFO)

    torch.manual_seed(arguments.seed)
    vectors = Vocabulary.from_bytes(arguments.vectors.read_bytes()) if arguments.vectors else ModelFolder().vocabulary()
    model = TrainableModel.new(ModelConfig(architecture=Architecture(dropout=0.1)), with_word_lists(vectors))

    documents = read_invoices(arguments.data / "invoices/train", arguments.work / "pages")
    held_back = [document for document in documents if is_held_back(document)]
    learnt = [document for document in documents if not is_held_back(document)]
    aligned = [(align([page.upright for page in d.pages], d.truth).pages, turns(d)) for d in learnt]
    receipts = [align([page], truth).pages for page, truth in read_sroie(arguments.data / "sroie/train.jsonl")]
    log.info("%d invoices to learn from, %d held back, %d receipts", len(learnt), len(held_back), len(receipts))
    sources = [
        (synthetic_pages(model, arguments.seed, new_each_step=SYNTHETIC / 2.5), SYNTHETIC),
        (real_pages(model, [pages for pages, weight in aligned for _ in range(weight)]), INVOICES),
        (real_pages(model, receipts), RECEIPTS),
    ]
    Trainer(model, Schedule(arguments.steps, seed=arguments.seed)).run(
        mix(sources, arguments.seed), lambda current: validate(current, held_back), arguments.work / "checkpoint.pt"
    )
    calibrate(model, held_back).save(arguments.output)


if __name__ == "__main__":
    main()
