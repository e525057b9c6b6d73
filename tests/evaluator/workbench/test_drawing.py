from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from relmap.schemas.maps import Month
from relmap_evaluator.workbench import highlight, network, timeline
from relmap_evaluator.workbench.network import Link, Name
from tests.evaluator.references.annotating import relation

names = st.integers(0, 30).map(lambda n: Name(f"Name {n}", "ORG"))
links = st.lists(
    st.builds(Link, names, names, st.sampled_from(["buy", "sue"]), st.integers(1, 9)), max_size=50
)


@given(st.text(min_size=1), st.text(min_size=1))
def test_marks_fall_on_the_names_and_lose_no_text(e1, e2):
    found = relation("r", e1=e1, e2=e2)
    pieces = list(highlight.pieces(found.sentence.text, [found, found]))
    assert "".join(piece.text for piece in pieces) == found.sentence.text
    assert [piece.text for piece in pieces if piece.entity] == [e1, e2]


@given(st.dictionaries(st.dates().map(lambda day: day.isoformat()[:7]), st.integers(1, 99), min_size=1))
def test_a_timeline_has_few_columns_and_every_mention(counts):
    columns = timeline.columns([Month(month=month, count=count) for month, count in counts.items()])
    assert len(columns) <= timeline.MOST_COLUMNS + 1
    assert sum(column.mentions for column in columns) == sum(counts.values())


def test_a_timeline_shows_the_empty_months():
    columns = timeline.columns([Month(month="2023-12", count=2), Month(month="2024-02", count=1)])
    assert columns == [("Dec 2023", 2), ("Jan 2024", 0), ("Feb 2024", 1)]


@settings(max_examples=30)
@given(links)
def test_networks_stay_on_their_canvas_with_no_name_on_another(links):
    centre = Name("Name 0", "ORG")
    for drawing in (
        network.overview(tuple(links)),
        network.overview(tuple(links), narrow=True),
        network.around(centre, links),
        network.below(centre, links),
    ):
        for node in drawing.nodes:
            assert node.width / 2 <= node.x <= drawing.width - node.width / 2
            assert network.NODE_HEIGHT / 2 <= node.y <= drawing.height - network.NODE_HEIGHT / 2
        for a, b in combinations(drawing.nodes, 2):
            assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= network.NODE_HEIGHT


def test_subjects_stand_left_of_an_entity_and_objects_right():
    acme, borg, lee = Name("Acme", "ORG"), Name("Borg", "ORG"), Name("Lee", "PER")
    drawing = network.around(
        acme, [Link(acme, borg, "buy", 2), Link(acme, borg, "sue", 1), Link(lee, acme, "found", 1)]
    )
    assert [node.name for node in sorted(drawing.nodes, key=lambda node: node.x)] == [lee, acme, borg]
    assert [edge.label for edge in drawing.edges] == ["found", "buy, sue"]
