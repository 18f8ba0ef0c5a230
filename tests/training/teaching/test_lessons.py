from layoutgraph.training.dataset.entry import Place
from layoutgraph.training.teaching.lessons import make_lessons
from tests.training.teaching.orders import TYPES, labelled


def tops(lesson, name, how="fields"):
    (page,) = lesson.pages
    return [
        word.box[1] for word, label in zip(page.page.words, page.labels, strict=True) if name in getattr(label, how)
    ]


def test_a_value_that_recurs_by_chance_is_left_open():
    for lesson in make_lessons([labelled(number) for number in range(3)], TYPES):
        assert tops(lesson, "sailing") == [124]
        assert [top >= 220 for top in tops(lesson, "sailing", "unsure")] == [True]


def test_a_click_chooses_among_equal_values():
    document = labelled(0)
    *_, in_table = (
        word for word in document.pages[0].upright.words if word.text == document.pages[0].upright.words[4].text
    )
    (lesson,) = make_lessons([labelled(0, places={"sailing": Place(1, in_table.box)})], TYPES)
    assert tops(lesson, "sailing") == [in_table.box[1]]
    assert tops(lesson, "sailing", "unsure") == [124]


def test_a_value_that_is_not_there_is_reported_and_teaches_nothing():
    (lesson,) = make_lessons([labelled(0, fields={"berth": ["Z-77"]})], TYPES)
    assert lesson.missing == ["berth"]
    assert len(tops(lesson, "berth", "unsure")) == len(lesson.pages[0].labels)
