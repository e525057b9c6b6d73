import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap_extractor.core import layout
from relmap_extractor.core.headlines import sentence_case

PROSE = (
    "Ilsa Morvane, who spent nine years at the Ostrel Water Authority, joined Quillon Labs in May. "
    "Quillon then bought Tarnwick Steel from Oren Dask and moved its head office to Bergen."
)
awkward_text = st.lists(
    st.sampled_from(
        ["Ann", "joined", ". ", " ", "\n", "\r\n\r\n", "\0", "\xa0", "**", "[", "](x)", "’", "😀", "- "]
    )
).map("".join)


def paragraphs(text):
    return [text[start:end] for start, end in layout.paragraphs(text)]


@given(st.one_of(awkward_text, st.text()))
def test_sections_hold_every_printed_character_once_and_in_order(text):
    plain = layout.plain(text)
    assert len(plain) == len(text)
    spans = [span for section in layout.sections(plain) for paragraph in section for span in paragraph]
    assert "".join("".join(plain[start:end].split()) for start, end in spans) == "".join(plain.split())


@given(st.integers(15, 120), st.sampled_from(["\n", "\r\n"]))
def test_wrapping_ends_no_paragraph(width, newline):
    wrapped = newline.join(textwrap.wrap(PROSE, width))
    assert paragraphs(wrapped) == [wrapped]


@pytest.mark.parametrize(
    "parts",
    [
        ["Quillon Buys Tarnwick", PROSE],
        ["# Quillon buys Tarnwick", "Oren Dask said so."],
        ["- Ilsa Morvane", "- Oren Dask"],
        [PROSE * 2, PROSE * 2],
    ],
)
def test_headings_items_and_long_lines_stand_alone(parts):
    assert paragraphs("\n".join(parts)) == parts


def test_a_short_line_inside_a_sentence_is_no_heading():
    text = "After a long and very public search the board of Quillon\nhired\nOren Dask."
    assert paragraphs(text) == [text]


@given(
    st.lists(st.sampled_from(["Quillon", "Buys", "İ", "ß", "The", "Mill", "of", "said", "\n\n"])).map(
        " ".join
    )
)
def test_a_headline_changes_only_in_case(text):
    lowered = sentence_case(text)
    assert len(lowered) == len(text)
    assert lowered.lower() == text.lower()


def test_a_headline_keeps_the_capitals_that_its_story_has():
    headline, story = "Quillon Buys Bright Kettle", "\n\nThe owners of Bright Kettle agreed."
    assert sentence_case(headline) == "Quillon buys bright kettle"
    assert sentence_case(headline + story) == "Quillon buys Bright Kettle" + story


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Quillon Buys Bright Kettle\r\n\r\nBright Kettle makes pans.", "buys Bright Kettle"),
        ("- Ilsa Morvane, Finance Director of Bright Kettle", "of Bright Kettle"),
        ("Ilsa Morvane, Head of Bright Kettle, Buys Quillon", "of Bright Kettle, buys"),
        ("Ilsa Morvane Joins Bank Of America", "joins Bank of America"),
        ("Quillon\xa0Buys\xa0Kettle.com", "buys\xa0Kettle.com"),
        ("İlsa Groß Buys Quillon", "İlsa Groß buys Quillon"),
        ("3Q Buys Quillon", "3Q buys Quillon"),
    ],
)
def test_a_name_in_a_headline_keeps_its_capitals(text, name):
    assert name in sentence_case(text)


def test_a_dateline_is_no_part_of_the_first_sentence():
    assert paragraphs(f"OSLO, May 2 (Reuters) - {PROSE}") == ["OSLO, May 2 (Reuters) -", PROSE]


def test_markdown_is_blanked_but_other_marks_are_not():
    marked = "> **Quillon** bought [Tarnwick](https://example.org/a_(b)) with `x_y` at 2*3"
    assert layout.plain(marked).split() == ["Quillon", "bought", "Tarnwick", "with", "x_y", "at", "2*3"]


def test_only_sure_full_stops_cut():
    text = "Gen. Dask met Dr. J. Morvane of Quillon Corp. in Bergen. They agreed."
    cut = [text[start:end].strip() for start, end in layout.stretches(text, 0, len(text))]
    assert cut == [text.removesuffix(" They agreed."), "They agreed."]


@pytest.mark.parametrize("unit", ["word ", "!"])
def test_endless_text_comes_in_bounded_pieces(unit):
    sections = list(layout.sections(unit * 50_000))
    assert max(section[-1][-1][1] - section[0][0][0] for section in sections) <= layout.MAX_SECTION
