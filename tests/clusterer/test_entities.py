import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.names import name_key
from relmap_clusterer.core.maps.entities import unify
from tests.clusterer.claims import entity


def groups(*names):
    return len(set(unify(map(entity, names)).values()))


@pytest.mark.parametrize(
    "names",
    [
        ["Quillon Inc.", "Quillon"],
        ["Quillon, Inc", "QUILLON INC.", "the Quillon"],
        ["Quillon Corporation", "Quillon Corp."],
        ["Tarn & Wick Co", "Tarn and Wick"],
        ["Quillon Labs", "Quillon Labs Ltd", "Quillon"],
        ["Nestlé", "Nestle SA"],
        ["U.S./LOC", "US/LOC"],
        ["Oren Dask/PER", "Oren T. Dask/PER", "Dask/PER"],
        ["Tarnwick"] * 9 + ["Tarnwick/PER"],
    ],
)
def test_one_entity(names):
    assert groups(*names) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["Oren Dask/PER", "Ilsa Dask/PER", "Dask/PER"],
        ["Oren Dask/PER", "Dask Morvane/PER", "Dask/PER"],
        ["Oren T. Dask/PER", "Oren H.W. Dask/PER", "Oren Dask/PER"],
        ["Oren Dask/PER", "Dask/PER", "Dask/LOC"],
        ["Quillon Labs", "Quillon Steel", "Quillon"],
        ["Quillon Inc", "Quillon plc", "Quillon"],
        ["Quillon", "Quillon Ventures"],
        ["Jordan/PER", "Jordan/LOC"],
        ["Virginia/LOC", "West Virginia/LOC"],
        ["Kansas/LOC", "Kansas City/LOC"],
        ["C++", "C"],
    ],
)
def test_ambiguous_names_stay_apart(names):
    assert groups(*names) == len(names)


def test_an_acronym_joins_the_name_that_a_document_gave_it():
    mentions = [entity("Ostrel Savings Bank"), entity("OSB")]
    assert len(set(unify(mentions).values())) == 2
    mentions.append(entity("Ostrel Savings Bank", text="OSB"))
    assert set(unify(mentions).values()) == {("Ostrel Savings Bank", "ORG")}


def test_a_surname_joins_the_person_whom_documents_always_mean_by_it():
    relatives = [entity("Ilsa Dask/PER")] * 5 + [entity("Dask/PER")]
    assert unify(relatives + [entity("Oren Dask/PER", "Dask")] * 2)["Dask", "PER"] == ("Dask", "PER")
    assert unify(relatives + [entity("Oren Dask/PER", "Dask")] * 12)["Dask", "PER"] == ("Oren Dask", "PER")


def test_a_person_goes_by_their_full_name():
    usual = unify(map(entity, ["Dask/PER"] * 3 + ["Oren Dask/PER"]))
    assert set(usual.values()) == {("Oren Dask", "PER")}


words = st.lists(
    st.sampled_from(["Ash", "ash", "Birch", "Inc", "plc", "Labs", "The", "."]), min_size=1, max_size=3
)
names = st.builds(lambda parts, kind: f"{' '.join(parts)}/{kind}", words, st.sampled_from(["ORG", "PER"]))


@given(st.lists(names, max_size=12), st.randoms())
def test_order_makes_no_difference(names, random):
    assert unify(map(entity, names)) == unify(map(entity, random.sample(names, len(names))))


@given(st.text(min_size=1))
def test_every_name_has_a_key(name):
    assert name_key(name)
