import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from layoutgraph.output.palette import LINK_COLOURS, ROLE_COLOURS
from layoutgraph.output.picture import LONGEST_SIDE, draw_page, link_ends
from tests.documents import result

SIDES = st.integers(1, 50)
BOXES = st.builds(lambda x, y, width, height: (x, y, x + width, y + height), SIDES, SIDES, SIDES, SIDES)


@given(BOXES, BOXES)
def test_a_link_is_the_shortest_line_between_its_boxes(source, target):
    start, end = link_ends(source, target)
    source, target = shapely.box(*source), shapely.box(*target)
    assert source.covers(shapely.Point(start)) and target.covers(shapely.Point(end))
    assert math.dist(start, end) == pytest.approx(source.distance(target))


def test_nodes_and_links_are_drawn_in_place_with_a_legend():
    document = result(fields={})
    picture = draw_page(Image.new("L", (300, 424), 255), document, document.pages[0])

    def shows(colour, box):
        crop = picture.crop([round(side * picture.width / 595) for side in box])
        return any(math.dist(seen, ImageColor.getrgb(colour)) < 8 for _, seen in crop.getcolors(2**20))

    for node in document.pages[0].nodes:
        around = [side + margin for side, margin in zip(node.box, (-4, -2, 4, 2), strict=True)]
        assert [role for role, colour in ROLE_COLOURS.items() if shows(colour, around)] == [node.role]
    assert shows(LINK_COLOURS["key_value"], (372, 186, 386, 199))
    assert picture.height > LONGEST_SIDE
    assert all(shows(colour, (0, 843, 595, 898)) for colour in (ROLE_COLOURS | LINK_COLOURS).values())
