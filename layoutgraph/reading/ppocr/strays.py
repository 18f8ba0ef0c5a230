"""Letters that the detector passed over. It often does so with a lone digit, such as a quantity."""

import math

import numpy as np
import shapely

from layoutgraph.reading.pixels import Glyphs
from layoutgraph.reading.ppocr.strips import Strip

MOST_STRAYS = 400  # where there are more blots than this, they are a picture or noise


def stray_strips(strips: list[Strip], glyphs: Glyphs) -> list[Strip]:
    """Strips around blots of a letter's size that lie outside `strips`, and in a row with one of them."""
    axes = np.array([strip.axis() for strip in strips])
    heights, angles = np.array([(strip.height, strip.angle) for strip in strips]).T
    longest = glyphs.extents.max(1)
    free = (longest > 0.7 * glyphs.size) & (longest < 1.8 * glyphs.size)
    free[shapely.STRtree(shapely.points(glyphs.centres)).query(axes, "dwithin", 0.55 * heights)[1]] = False
    if not 0 < free.sum() <= MOST_STRAYS:
        return []
    blots = shapely.box(*(glyphs.centres - glyphs.extents / 2)[free].T, *(glyphs.centres + glyphs.extents / 2)[free].T)
    gap, middles, strays = 0.35 * glyphs.size, np.array([strip.centre for strip in strips]), []
    for group in shapely.get_parts(shapely.union_all(shapely.buffer(blots, gap, join_style="mitre"))):
        angle = angles[shapely.distance(axes, group).argmin()]
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        corners = shapely.get_coordinates(group) @ turn
        length, thickness = np.ptp(corners, axis=0) - 2 * gap
        centre = (corners.min(0) + corners.max(0)) / 2
        along, across = np.abs(middles @ turn - centre).T
        if 0.7 < thickness / glyphs.size < 2 and (across < 0.4 * heights + 0.03 * along).any():
            strays.append(
                Strip(turn @ centre, float(angle), float(length + thickness), float(1.7 * thickness), 0, np.zeros(2))
            )
    return strays
