"""Draw assets/network.png, the two graphs of the sample invoice: `python pipelines/network_picture.py`."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from layoutgraph.graph.lines import arrange
from layoutgraph.network.folder import ModelFolder
from layoutgraph.options import Options
from layoutgraph.reading import Reader, load, page_images
from layoutgraph.text.tokens import tokenize

ASSETS = Path(__file__).parents[1] / "assets"
SHOWN_TEXT = "640.00"  # the node whose neighbours are drawn
BOX, EDGE, NEIGHBOUR = "#8894a3", "#1d6fb8", "#d1500f"


def panel(page: Image.Image, boxes: np.ndarray, edges: list[list[int]], colour: str, title: str) -> Image.Image:
    picture = Image.blend(page, Image.new("RGB", page.size, "white"), 0.35)
    pen, centres = ImageDraw.Draw(picture), (boxes[:, :2] + boxes[:, 2:]) / 2
    for box in boxes:
        pen.rectangle(box.tolist(), outline=BOX, width=2)
    for ends in edges:
        pen.line(centres[ends].flatten().tolist(), colour, width=3)
        for centre in centres[ends].tolist():
            pen.circle(centre, 6, colour)
    pen.text((boxes[:, 0].min(), boxes[:, 1].min() - 90), title, colour, ImageFont.load_default(48))
    return picture


def main() -> None:
    options, model = Options(), ModelFolder()
    sample = load(ASSETS / "sample-invoice.pdf", options.limits)
    page, image = next(Reader(options).read(sample)), next(page_images(sample, options, longest_side=2200))
    layout = arrange(tokenize(page.upright))
    graph = model.config.architecture.graph_of(layout, model.vocabulary())
    boxes = layout.node_boxes * image.width / page.width
    shown = max(node for node, token in zip(layout.node, layout.tokens, strict=True) if token.text == SHOWN_TEXT)
    table = [[shown, neighbour] for neighbour in graph.neighbours[shown]]
    panels = [
        panel(image, boxes, graph.edge_index.T.tolist(), EDGE, "The sparse graph"),
        panel(image, boxes, table, NEIGHBOUR, "One node's row of the neighbour table"),
    ]
    both = Image.fromarray(np.hstack([np.asarray(one) for one in panels]))
    both.reduce(2).quantize(64).save(ASSETS / "network.png", optimize=True)


if __name__ == "__main__":
    main()
