"""From a seed to a labelled document."""

from dataclasses import dataclass
from typing import Any

from layoutgraph.training.labels import LabelledPage
from layoutgraph.training.synthetic.dice import Dice
from layoutgraph.training.synthetic.draft import Draft
from layoutgraph.training.synthetic.fapiao import fapiao_page
from layoutgraph.training.synthetic.invoice import invoice_pages
from layoutgraph.training.synthetic.noise import scanned
from layoutgraph.training.synthetic.other import other_pages
from layoutgraph.training.synthetic.receipt import Receipt
from layoutgraph.training.synthetic.truth import Printout
from layoutgraph.training.synthetic.typeset import Block, Face


@dataclass(frozen=True, slots=True)
class SyntheticDocument:
    pages: list[LabelledPage]
    truth: dict[str, Any]  # as a label file has it: what was printed, before any noise
    face: Face


def generate(seed: int, *, issuer: int | None = None, noise: bool = True) -> SyntheticDocument:
    """The same arguments give the same document.

    Documents of one `issuer` share their seller and layout. With `noise`, about half look as if read by OCR.
    """
    draft = Draft(seed, seed if issuer is None else issuer)
    printout = Printout(draft, _lay_out(draft))
    pages, dice = printout.pages(), Dice.named(seed, "noise")
    if noise and dice.chance(0.9 if draft.kind == "receipt" else 0.5):
        severity = dice.random() ** 1.3
        pages = [scanned(page, severity, dice) for page in pages]
    return SyntheticDocument(pages, printout.truth(), draft.pen.face)


def _lay_out(draft: Draft) -> list[Block]:
    match draft.head:
        case "till":
            return [Receipt(draft).page()]
        case "fapiao":
            return [fapiao_page(draft)]
        case "other":
            return other_pages(draft)
    return invoice_pages(draft)
