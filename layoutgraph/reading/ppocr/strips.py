"""From the detector's map of where text is to the geometry of each line."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

UNCLIP = 1.6  # the detector marks a line's core; this is how far the line reaches beyond it
CROSSWISE = 0.45  # radians from the page's direction, beyond which a line has a direction of its own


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

    def axis(self) -> shapely.LineString:
        return shapely.linestrings(*self.points(np.linspace(0, self.length, len(self.bend))))

    def reversed(self) -> "Strip":
        return Strip(self.centre, self.angle + math.pi, self.length, self.height, self.core, -self.bend[::-1])


def strips_of(text: np.ndarray, step: np.ndarray) -> list[Strip]:
    """`step` is the width and height of the map's pixels in the picture."""
    patches, pixel = _patches(text, step), float(step.mean())
    if not patches:
        return []
    strips = [_strip(points, angle, pixel) for points, angle in zip(patches, _angles(patches, pixel), strict=True)]
    joined = []
    for group in _broken_lines(strips):
        if len(group) == 1:
            joined.append(strips[group[0]])
        else:
            longest = max((strips[number] for number in group), key=lambda strip: strip.length)
            joined.append(_strip(np.vstack([patches[number] for number in group]), longest.angle, pixel))
    return joined


def _patches(text: np.ndarray, step: np.ndarray) -> list[np.ndarray]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((text > 0.25).astype(np.uint8), connectivity=4)
    patches = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        if label and area >= 4:
            ys, xs = np.nonzero(labels[top : top + height, left : left + width] == label)
            xs, ys = xs + left, ys + top
            if text[ys, xs].mean() > 0.45:
                patches.append((np.stack([xs, ys], 1) + 0.5) * step)
    return patches


def _angles(patches: list[np.ndarray], pixel: float) -> list[float]:
    """Each patch's direction, all pointing one way. The shorter a patch, the more it follows the long ones near it."""
    angles, ratios = np.array([_axis(points, pixel) for points in patches]).T
    places = np.array([points.mean(0) for points in patches])
    certainty = (ratios - 2).clip(0, 12) ** 3
    usual = np.angle((certainty * np.exp(2j * angles)).sum() + 1) / 2
    offsets = (angles - usual + math.pi / 2) % math.pi - math.pi / 2
    crosswise = (np.abs(offsets) > CROSSWISE) & (ratios > 3.5)
    certainty[np.abs(offsets) > CROSSWISE] = 0
    guides = np.argsort(-certainty)[:500]
    directions = []
    for place, offset, sure, alone in zip(places, offsets, certainty, crosswise, strict=True):
        nearness = certainty[guides] / (((places[guides] - place) ** 2).sum(1) + (40 * pixel) ** 2) ** 2
        around = nearness @ offsets[guides] / (nearness.sum() or 1)
        directions.append(float(usual + (offset if alone else (sure * offset + 10 * around) / (sure + 10))))
    return directions


def _broken_lines(strips: list[Strip]) -> list[list[int]]:
    """Group strips that overlap end to end. Read apart, each would cut a character or repeat it."""
    axes = [strip.axis() for strip in strips]
    reach = [0.25 * strip.height for strip in strips]
    groups = [[number] for number in range(len(strips))]
    for first, second in shapely.STRtree(axes).query(axes, "dwithin", reach).T.tolist():
        one, other = strips[first], strips[second]
        alike = 0.6 < one.height / other.height < 1.67 and abs(one.angle - other.angle) < 0.15
        overlap = (one.length + other.length) / 2 - math.dist(one.centre, other.centre)
        if alike and overlap > 0.1 * one.height and groups[first] is not groups[second]:
            groups[first] += groups[second]
            for number in groups[first]:
                groups[number] = groups[first]
    return [group for number, group in enumerate(groups) if group[0] == number]


def _axis(points: np.ndarray, pixel: float) -> tuple[float, float]:
    """The direction in which a patch is longest, and how many times longer than thick it is."""
    offsets = points - points.mean(0)
    (xx, xy), (_, yy) = (offsets.T @ offsets / len(points)).tolist()
    mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
    return math.atan2(2 * xy, xx - yy) / 2, math.sqrt((mean + spread) / max(mean - spread, pixel**2 / 12))


def _strip(points: np.ndarray, angle: float, pixel: float) -> Strip:
    forward, sideways = np.array([math.cos(angle), math.sin(angle)]), np.array([-math.sin(angle), math.cos(angle)])
    along, across = points @ forward, points @ sideways
    start, end, middle = along.min() - pixel / 2, along.max() + pixel / 2, across.mean()
    core = len(points) * pixel**2 / min(end - start, pixel * len(np.unique((along - start) // pixel)))
    thick, long = core + 0.6 * pixel, end - start
    reach = UNCLIP * thick * long / (2 * (thick + long))
    bend = np.zeros(2)
    if (pieces := int(long / (8 * core))) >= 3:
        piece = ((along - start + reach) / (long + 2 * reach) * (pieces - 1)).round().astype(int)
        bend = np.bincount(piece, across - middle, pieces) / np.bincount(piece, minlength=pieces).clip(1)
        bend[[0, -1]] += (bend[[0, -1]] - bend[[1, -2]]) / 3  # the end pieces are half as long, and lie further in
    centre = forward * (start + end) / 2 + sideways * middle
    return Strip(centre, angle, float(long + 2 * reach), float(thick + 2 * reach), float(core), bend)
