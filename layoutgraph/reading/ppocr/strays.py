"""Letters that the detector passed over. It often does so with a lone digit, such as a quantity."""

import math

import numpy as np
import shapely

from layoutgraph.reading.pixels import Glyphs
from layoutgraph.reading.ppocr.strips import Strip

MOST_STRAYS = 400  # where there are more blots than this, they are a picture or noise


def stray_strips(strips: list[Strip], glyphs: Glyphs, direction: float) -> list[Strip]:
    """Strips around blots of a letter's size that lie outside `strips`, and in a row with one of them."""
    if not strips:
        return []
    axes = np.array([strip.axis() for strip in strips])
    heights, angles = np.array([(strip.height, strip.angle) for strip in strips]).T
    longest = glyphs.extents.max(1)
    free = (longest > 0.7 * glyphs.size) & (longest < 1.8 * glyphs.size)
    free[shapely.STRtree(shapely.points(glyphs.centres)).query(axes, "dwithin", 0.55 * heights)[1]] = False
    if not 0 < free.sum() <= MOST_STRAYS:
        return []

    # In axes that run along and across the lines, blots are grown sideways until those of a word touch.
    turn = np.array([[math.cos(direction), -math.sin(direction)], [math.sin(direction), math.cos(direction)]])
    gap = 0.35 * glyphs.size
    extents = glyphs.extents[free, :: 1 if abs(turn[0, 0]) > 0.7 else -1]
    centres, reach = glyphs.centres[free] @ turn, extents / 2 + (gap, 0)
    words = shapely.get_parts(shapely.union_all(shapely.box(*(centres - reach).T, *(centres + reach).T)))
    middles, strays = np.array([strip.centre for strip in strips]) @ turn, []
    for left, top, right, bottom in shapely.bounds(words).tolist():
        centre, thickness = np.array([left + right, top + bottom]) / 2, bottom - top
        along, across = np.abs(middles - centre).T
        if 0.7 < thickness / glyphs.size < 2 and (across < 0.4 * heights + 0.03 * along).any():
            angle = float(angles[shapely.distance(axes, shapely.Point(turn @ centre)).argmin()])
            strays.append(
                Strip(turn @ centre, angle, right - left - 2 * gap + thickness, 1.7 * thickness, 0, np.zeros(2))
            )
    return strays
