import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError
from relmap.schemas.documents import Document, Span
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis.analyzer import check_options
from relmap_extractor.core.names.settling import Name, settle

MARK = re.compile(r"\{([^}]*)\|(\w+)\}")


def settled(marked, given=False, **options):
    """The text, type and fullest name of each name, when a recogniser finds those marked {like this|ORG}."""
    text = MARK.sub(r"\1", marked)
    found = []
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: mark.start()]))
        found.append(Name(start, start + len(mark[1]), mark[2]))
    entities = [Span(start=n.start, end=n.end, type=n.type) for n in found] if given else None
    names = settle(Document(id="d", text=text, entities=entities), found, ExtractionOptions(**options))
    return [(text[name.start : name.end], name.type, name.full) for name in names]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{the Ostrel Bank’s|ORG} loss", ["Ostrel Bank"]),
        ("in {The Hague|GPE}", ["The Hague"]),
        ("{Quillon President Ilsa Morvane|PERSON}", ["Ilsa Morvane"]),
        ("{Quillon Inc <QLN.O|ORG}> rose", ["Quillon Inc"]),
        ("{Quillon|ORG} ({NYSE|ORG}: {QLN|ORG}) rose", ["Quillon"]),
        ("{Quillon|ORG} ({U.S.|GPE}) rose", ["Quillon", "U.S."]),
        ("{OSLO|GPE} ({Reuters) - Quillon|ORG} rose", ["Quillon"]),
        ("It left {Quillon.|ORG}", ["Quillon"]),
        ("{Ilsa van|PERSON} der {Morvane|PERSON}", ["Ilsa van der Morvane"]),
        ("{Ilsa Dask|PERSON}-{Morvane|PERSON}", ["Ilsa Dask-Morvane"]),
        ("the {Dask|PERSON}-{Morvane|PERSON} plan", ["Dask", "Morvane"]),
        ("{Dask|PERSON} and {Co Inc|ORG}", ["Dask and Co Inc"]),
        ("{Moody|ORG}'s cut {Quillon|ORG}'s rating", ["Moody's", "Quillon"]),
        (
            "Secretary of {State|ORG} {Dask|PERSON} met {Finance|ORG} Minister {Morvane|PERSON}",
            ["Dask", "Morvane"],
        ),
        ("5 {cts|ORG} on {Monday|DATE}", []),
    ],
)
def test_spans_are_cut_to_the_name(marked, expected):
    assert [text for text, _, _ in settled(marked)] == expected


@pytest.mark.parametrize(
    ("marked", "kind", "full"),
    [
        ("{Ilsa Morvane|PERSON} left. Then {Morvane|ORG}", "PER", "Ilsa Morvane"),
        ("{Oren K. Dask Jr.|PERSON} left. Then {Oren Dask|PERSON}", "PER", "Oren K. Dask Jr."),
        ("{Ilsa Morvane|PERSON} met {Piet Morvane|PERSON}. Then {Morvane|PERSON}", "PER", "Morvane"),
        ("{Ilsa Morvane|PERSON} founded {Morvane|ORG}", "ORG", "Morvane"),
        ("{Ilsa Bergen|PERSON} left. She lives in {Bergen|GPE}", "LOC", "Bergen"),
        (
            "{Tarnwick Steel Ltd|ORG} fell. {Tarnwick Steel|ORG} and {Tarnwick|PERSON}",
            "ORG",
            "Tarnwick Steel Ltd",
        ),
        ("{Quillon Corporation|ORG} fell. {Quillon Corp.|ORG}", "ORG", "Quillon Corporation"),
        ("{Quillon Inc|ORG} owns {Quillon Ltd|ORG}", "ORG", "Quillon Ltd"),
        ("{Bank of Ostrel Works|ORG} fell. The {BOW|ORG}", "ORG", "Bank of Ostrel Works"),
        ("{Ostrel Communications|ORG} (Ostcom) fell. {Ostcom|ORG}", "ORG", "Ostrel Communications"),
        ("{Senate Finance Committee|ORG} met. The {Senate|ORG}", "ORG", "Senate"),
        ("{Bergen United|ORG} lost. {Bergen|GPE}", "LOC", "Bergen"),
        ("{Quillon|ORG} fell. {Quillon|ORG} rose. {QUILLON|PERSON}", "ORG", "Quillon"),
    ],
)
def test_a_short_form_takes_the_type_and_name_that_it_stands_for(marked, kind, full):
    assert settled(marked)[-1][1:] == (kind, full)


def test_a_founder_is_not_the_firm():
    names = settled("{Oren Dask|PERSON} founded {Oren Dask Company|ORG}.")
    assert [kind for _, kind, _ in names] == ["PER", "ORG"]


def test_given_entities_keep_their_spans_and_types():
    names = settled("{the Dask’s|SHIP} met {Oren Dask|PER}. {Dask|ORG} and {Dask|PER}", given=True)
    assert names == [
        ("the Dask’s", "SHIP", "the Dask's"),
        ("Oren Dask", "PER", "Oren Dask"),
        ("Dask", "ORG", "Dask"),
        ("Dask", "PER", "Oren Dask"),
    ]


def test_the_watch_list_overrules_the_recogniser():
    watch_list = [
        {"name": "Quillon Labs", "type": "org", "aliases": ["qlabs", "Quill"]},
        {"name": "Frobnix", "type": "PRODUCT"},
    ]
    text = "QLabs, {Quill|PER} and QUILLON\nLABS sell Frobnix, not a quill or Frobnixes, to {Ann Quill|PER}."
    assert settled(text, watch_list=watch_list) == [
        ("QLabs", "ORG", "Quillon Labs"),
        ("Quill", "ORG", "Quillon Labs"),
        ("QUILLON\nLABS", "ORG", "Quillon Labs"),
        ("Frobnix", "PRODUCT", "Frobnix"),
        ("Ann Quill", "PER", "Ann Quill"),
    ]


def test_only_the_types_asked_for_are_kept():
    marked = "{Quillon|ORG} sells {the Frob 5|PRODUCT} in {Bergen|GPE}."
    assert [text for text, _, _ in settled(marked, entity_types=["org", "PRODUCT"])] == ["Quillon", "Frob 5"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entity_types": ["PRODCUT"]}, "'PRODCUT'.*PRODUCT"),
        (
            {"watch_list": [{"name": "A", "type": "ORG"}, {"name": "B", "type": "ORG", "aliases": ["A"]}]},
            "both",
        ),
    ],
)
def test_faulty_options_are_refused_without_a_model(options, message):
    with pytest.raises(InputError, match=message):
        check_options(ExtractionOptions(**options), Settings(spacy_model="en_core_web_lg"))


PIECES = ["Ann", "Lee", "van", "the", "Inc", "Mr.", "'s", ".", "(", ")", "-", "AL", "&", "Co", "Quill", "\n"]


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(" ".join),
            st.sampled_from(["PERSON", "ORG", "GPE", "PRODUCT", None]),
        )
    )
)
def test_names_never_overlap_and_are_never_blank(parts):
    text, found = "", []
    for words, label in parts:
        found += [Name(len(text), len(text) + len(words), label)] if label else []
        text += f"{words} "
    options = ExtractionOptions(
        entity_types=["PER", "ORG", "LOC", "PRODUCT"], watch_list=[{"name": "Quill", "type": "ORG"}]
    )
    names = settle(Document(id="d", text=text), found, options)
    edges = [edge for name in names for edge in (name.start, name.end)]
    assert edges == sorted(edges)
    assert all(
        name.full and text[name.start : name.end] == text[name.start : name.end].strip() != ""
        for name in names
    )
