"""Finding the lines of text in a picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from layoutgraph.reading.ppocr.models import DETECTOR, session, wheel_model

PAGE_PIXELS = 0.85e6  # what the detector sees of a whole page at first
TILE_PIXELS = 1.3e6  # the most that it sees at once, which bounds its memory
THINNEST = 4.2  # where the lines' cores are thinner than this many pixels, the page is looked at more closely
UNCLIP = 1.6  # the detector marks a line's core; this is how far the line reaches beyond it


@dataclass(frozen=True)
class Strip:
    """A line of text, straight or bent, by its middle line: `bend` gives the offset from the axis along it."""

    centre: np.ndarray
    angle: float
    length: float
    height: float
    core: float  # the thickness of what the detector marked
    bend: np.ndarray  # offsets at even steps from end to end

    def points(self, along: np.ndarray, across: np.ndarray | float = 0) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of places given by their distance from the strip's start and from its middle line."""
        across = across + np.interp(along, np.linspace(0, self.length, len(self.bend)), self.bend).astype(np.float32)
        along = along - self.length / 2
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        x, y = self.centre.tolist()
        return x + along * cos - across * sin, y + along * sin + across * cos

    def reversed(self) -> "Strip":
        return Strip(self.centre, self.angle + math.pi, self.length, self.height, self.core, -self.bend[::-1])


class Detector:
    def __init__(self, threads: int) -> None:
        self._session = session(wheel_model(DETECTOR), threads)

    def find(self, pixels: np.ndarray, share: float) -> list[Strip]:
        height, width = pixels.shape[:2]
        scale = min(math.sqrt(PAGE_PIXELS * share / (width * height)), 2, 8000 / max(width, height))
        strips = self._find_at(pixels, scale)
        cores = [strip.core * scale for strip in strips if strip.length > 3 * strip.height]
        if len(cores) > 3 and (core := float(np.median(cores))) < THINNEST and scale < 1.5:
            return self._find_at(pixels, scale * min(2, 1.35 * THINNEST / core))
        return strips

    def _find_at(self, pixels: np.ndarray, scale: float) -> list[Strip]:
        size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
        small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        text = np.zeros(small.shape[:2], np.float32)
        rows, columns = _inked(small)
        if len(rows):
            text[np.ix_(rows, columns)] = self._text_map(small[np.ix_(rows, columns)])
        return _strips(text, np.array(pixels.shape[1::-1]) / size)

    def _text_map(self, pixels: np.ndarray) -> np.ndarray:
        height, width = pixels.shape[:2]
        if height * width > TILE_PIXELS:
            axis, overlap = int(width > height), 48
            half = pixels.shape[axis] // 2
            first, _ = np.split(pixels, [half + overlap], axis)
            _, second = np.split(pixels, [half - overlap], axis)
            maps = (
                np.split(self._text_map(first), [half], axis)[0],
                np.split(self._text_map(second), [overlap], axis)[1],
            )
            return np.concatenate(maps, axis)
        padded = cv2.copyMakeBorder(pixels, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
        return self._session.run(None, {"x": as_input(padded)})[0][0, 0, :height, :width]


def as_input(pixels: np.ndarray) -> np.ndarray:
    """A batch of one picture as the models take it: blue, green and red planes from -1 to 1."""
    planes = pixels.transpose(2, 0, 1)[::-1] if pixels.ndim == 3 else np.broadcast_to(pixels, (3, *pixels.shape))
    batch = planes.astype(np.float32, order="C")[None]
    batch *= 1 / 127.5
    batch -= 1
    return batch


def grey_of(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


def _inked(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns near something that could be writing. The detector is spared the blank ones between."""
    grey = grey_of(pixels)
    # A letter stands out from its row and from its column; a rule or the paper's edge only from one of them.
    across = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 5), np.uint8))
    down = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 1), np.uint8))
    marks = np.minimum(across, down) > 20
    near = [
        cv2.dilate((marks.sum(axis) > 1).astype(np.uint8), np.ones((reach, 1), np.uint8))
        for axis, reach in ((1, 21), (0, 41))
    ]
    rows, columns = map(np.flatnonzero, near)
    return (rows, columns) if len(columns) else (columns, columns)


def _strips(text: np.ndarray, step: np.ndarray) -> list[Strip]:
    """One strip for each patch of the text map; `step` is the size of the map's pixels in the picture."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((text > 0.25).astype(np.uint8), connectivity=4)
    patches = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        if label and area >= 5:
            ys, xs = np.nonzero(labels[top : top + height, left : left + width] == label)
            xs, ys = xs + left, ys + top
            if text[ys, xs].mean() > 0.5:
                patches.append((np.stack([xs, ys], 1) + 0.5) * step)
    axes = [_axis(points) for points in patches]
    long = [
        (points.mean(0), angle, len(points)) for points, (angle, ratio) in zip(patches, axes, strict=True) if ratio > 5
    ]
    places, angles, weights = (
        map(np.array, zip(*long, strict=True)) if long else (np.zeros((1, 2)), np.zeros(1), np.ones(1))
    )
    usual = np.angle((weights * np.exp(2j * angles)).sum()) / 2
    offsets = (angles - usual + math.pi / 2) % math.pi - math.pi / 2
    weights = weights * (np.abs(offsets) < 0.45) + 1e-9
    strips = []
    for points, (angle, ratio) in zip(patches, axes, strict=True):
        offset = math.remainder(angle - usual, math.pi)
        if ratio < 3 or (ratio < 6 and abs(offset) < 0.45):  # too short to show a direction: take its neighbours'
            nearness = weights / (((places - points.mean(0)) ** 2).sum(1) + (40 * step[0]) ** 2) ** 2
            offset = np.average(offsets, weights=nearness)
        strips.append(_strip(points, float(usual + offset), float(step.mean())))
    return strips


def _axis(points: np.ndarray) -> tuple[float, float]:
    """The direction in which a patch is longest, and how many times longer than thick it is."""
    offsets = points - points.mean(0)
    (xx, xy), (_, yy) = (offsets.T @ offsets / len(points)).tolist()
    mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
    return math.atan2(2 * xy, xx - yy) / 2, math.sqrt((mean + spread) / max(mean - spread, 0.5))


def _strip(points: np.ndarray, angle: float, step: float) -> Strip:
    forward, sideways = np.array([math.cos(angle), math.sin(angle)]), np.array([-math.sin(angle), math.cos(angle)])
    along, across = points @ forward, points @ sideways
    start, end, middle = along.min() - step / 2, along.max() + step / 2, across.mean()
    core = len(points) * step**2 / (end - start)
    thick, long = core + 0.6 * step, end - start
    reach = UNCLIP * thick * long / (2 * (thick + long))
    bend = np.zeros(2)
    if (pieces := int(long / (8 * core))) >= 3:
        piece = ((along - start + reach) / (long + 2 * reach) * (pieces - 1)).round().astype(int)
        bend = np.bincount(piece, across - middle, pieces) / np.bincount(piece, minlength=pieces).clip(1)
        bend[[0, -1]] += (bend[[0, -1]] - bend[[1, -2]]) / 3  # the end pieces are half as long, and lie further in
    centre = forward * (start + end) / 2 + sideways * middle
    return Strip(centre, angle, float(long + 2 * reach), float(thick + 2 * reach), float(core), bend)
