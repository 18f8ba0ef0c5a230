"""A page with its graph drawn on it."""

import math
from collections.abc import Mapping

from PIL import Image, ImageColor, ImageDraw, ImageFont

from layoutgraph.document import Document, Page
from layoutgraph.output.palette import LINK_COLOURS, ROLE_COLOURS
from layoutgraph.words import Box

Point = tuple[float, float]

LONGEST_SIDE = 1800
_OVERSAMPLING = 2  # Pillow draws without anti-aliasing
_INK = "#1d2733"


def draw_page(image: Image.Image, document: Document, page: Page) -> Image.Image:
    """Nodes coloured by role, links by kind, the fields' names beside their values, and a legend below."""
    scale = LONGEST_SIDE * _OVERSAMPLING / max(image.size)
    width, height = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    pen = _Pen(image.convert("RGB").resize((width, height), Image.Resampling.BICUBIC))

    def placed(box: Box) -> Box:
        left, top, right, bottom = (side * width / page.width for side in box)
        return left - 3 * pen.unit, top, right + 3 * pen.unit, bottom

    boxes = {node.id: placed(node.box) for node in page.nodes}
    for node in page.nodes:
        pen.node(boxes[node.id], ROLE_COLOURS[node.role])
    taken = list(boxes.values())
    for link in page.links:
        if link.source in boxes and link.target in boxes:
            start, end = link_ends(boxes[link.source], boxes[link.target])
            pen.link(start, end, LINK_COLOURS[link.kind], arrow=link.kind == "key_value")
            taken.append((min(start[0], end[0]), min(start[1], end[1]), max(start[0], end[0]), max(start[1], end[1])))
    names: dict[Box, list[str]] = {}
    for name, value in document.fields.items():
        if value.box and value.page == page.number:
            anchor = next((boxes[node] for node in value.nodes if node in boxes), placed(value.box))
            names.setdefault(anchor, []).append(name)
    for anchor, shared in names.items():
        taken.append(pen.tag(", ".join(shared), anchor, taken))
    pen.legend(height)
    return pen.canvas.reduce(_OVERSAMPLING)


def link_ends(source: Box, target: Box) -> tuple[Point, Point]:
    """The shortest line between two boxes; where they face each other, the one in the middle."""

    def along(axis: int) -> Point:
        low, high = max(source[axis], target[axis]), min(source[axis + 2], target[axis + 2])
        if low <= high:
            return (low + high) / 2, (low + high) / 2
        return (high, low) if source[axis] < target[axis] else (low, high)

    (x0, x1), (y0, y1) = along(0), along(1)
    return (x0, y0), (x1, y1)


def _shared_area(a: Box, b: Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0]) + 1) * max(0, min(a[3], b[3]) - max(a[1], b[1]) + 1)


class _Pen:
    """Draws on the page, with room for the legend. Sizes are in `unit`, about a point of an A4 page."""

    unit = LONGEST_SIDE * _OVERSAMPLING / 842

    def __init__(self, page: Image.Image) -> None:
        size = max(page.width, round(480 * self.unit)), page.height + round(58 * self.unit)
        self.canvas = Image.new("RGB", size, "white")
        self.canvas.paste(page)
        self._draw = ImageDraw.Draw(self.canvas, "RGBA")

    def node(self, box: Box, colour: str) -> None:
        tint = (*ImageColor.getrgb(colour), 38)
        self._draw.rounded_rectangle(box, 2 * self.unit, fill=tint, outline=colour, width=round(0.7 * self.unit))

    def link(self, start: Point, end: Point, colour: str, *, arrow: bool = False) -> None:
        self._draw.line([start, end], fill=colour, width=round(0.9 * self.unit))
        self._draw.circle(start, 1.5 * self.unit, fill=colour)
        if arrow:
            back = math.atan2(start[1] - end[1], start[0] - end[0])
            reach = 5 * self.unit
            barbs = [(end[0] + reach * math.cos(back + a), end[1] + reach * math.sin(back + a)) for a in (-0.45, 0.45)]
            self._draw.polygon([end, *barbs], fill=colour)
        else:
            self._draw.circle(end, 1.5 * self.unit, fill=colour)

    def tag(self, text: str, anchor: Box, taken: list[Box]) -> Box:
        """Puts a label on the side of `anchor` where it hides least."""
        font = ImageFont.load_default(6.6 * self.unit)
        width, height, gap = font.getlength(text) + 6 * self.unit, 9.5 * self.unit, 2 * self.unit
        left, top, right, bottom = anchor
        middle = (top + bottom - height) / 2
        corners = [(right + gap, middle), (left - gap - width, middle)]
        corners += [(x, y) for y in (top - gap / 2 - height, bottom + gap / 2) for x in (left, right - width)]
        places = [(x, y, x + width, y + height) for x, y in corners]
        canvas = (0, 0, *self.canvas.size)
        place = min(places, key=lambda p: round(sum(_shared_area(p, b) for b in taken) - 4 * _shared_area(p, canvas)))
        self._draw.rounded_rectangle(place, height / 2, fill=_INK)
        self._draw.text((place[0] + width / 2, place[1] + height / 2), text, "white", font, anchor="mm")
        return place

    def legend(self, top: float) -> None:
        self._draw.rectangle((0, top, *self.canvas.size), fill="#f1f3f6")
        for x, y, _, colour in self._entries("Nodes", ROLE_COLOURS, top + 19 * self.unit):
            self.node((x, y - 5 * self.unit, x + 20 * self.unit, y + 5 * self.unit), colour)
        for x, y, name, colour in self._entries("Links", LINK_COLOURS, top + 39 * self.unit):
            self.link((x, y), (x + 20 * self.unit, y), colour, arrow=name == "key_value")

    def _entries(self, heading: str, colours: Mapping, y: float) -> list[tuple[float, float, str, str]]:
        """Writes one line of the legend, and tells where its samples go."""
        font = ImageFont.load_default(10 * self.unit)
        self._draw.text((20 * self.unit, y), heading, "#66717e", font, anchor="lm")
        x, samples = 64 * self.unit, []
        for name, colour in colours.items():
            samples.append((x, y, name, colour))
            self._draw.text((x + 26 * self.unit, y), name, _INK, font, anchor="lm")
            x += font.getlength(name) + 44 * self.unit
        return samples
