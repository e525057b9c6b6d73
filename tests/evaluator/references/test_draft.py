import copy
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import ConflictError, NotFoundError
from relmap.schemas.references import Add, Delete, Merge, Move, Remove, Rename
from relmap_evaluator.references.draft import Difference, Draft
from relmap_evaluator.references.suggestions import suggest, varied
from tests.evaluator.references.annotating import relation, relations

CAP = 2
POOL = relations("buy", 4) + relations("sue", 3)

sources, names = st.integers(1, 3), st.sampled_from("abc")
ids = st.lists(st.sampled_from([r.id for r in POOL]), min_size=1, max_size=5)
edits = st.one_of(
    st.builds(Add, cluster=names, relations=st.lists(st.sampled_from(POOL), max_size=5)),
    st.builds(Add, cluster=sources, relations=st.lists(st.sampled_from(POOL), max_size=5)),
    st.builds(Move, source=sources, ids=ids, cluster=sources | names),
    st.builds(Remove, source=sources, ids=ids),
    st.builds(Rename, source=sources, name=names),
    st.builds(Merge, source=sources, cluster=sources | names),
    st.builds(Delete, source=sources, size=st.integers(0, 3)),
)


def state(draft):
    return {id: name for id, name in draft.names.items() if name}, dict(draft.places)


def attempt(draft, act):
    """The draft after `act`, or None if that was refused. A store rolls back in the same way."""
    trial = copy.deepcopy(draft)
    trial.difference = Difference()
    try:
        act(trial)
    except (ConflictError, NotFoundError):
        return None
    return trial


def run(edits):
    drafts = [Draft({}, {}, {}, CAP)]
    for edit in edits:
        if after := attempt(drafts[-1], lambda draft, edit=edit: draft.apply(edit)):
            drafts.append(after)
    return drafts


def assert_sound(draft):
    names, places = state(draft)
    assert len(set(names.values())) == len(names)
    assert set(places.values()) <= names.keys()
    assert all(n <= CAP for n in Counter((at, draft.wordings[id]) for id, at in places.items()).values())


@given(st.lists(edits, max_size=25))
def test_undoing_in_reverse_retraces_every_state(edits):
    drafts = run(edits)
    present = drafts[-1]
    for before, after in reversed(list(pairwise(drafts))):
        assert_sound(present)
        present = attempt(present, lambda draft, after=after: draft.revert(after.difference))
        assert state(present) == state(before)


@given(st.lists(edits, min_size=8, max_size=25))
def test_undoing_out_of_turn_is_refused_or_spoils_nothing(edits):
    drafts = run(edits)
    for done in drafts[1:]:
        if undone := attempt(drafts[-1], lambda draft, done=done: draft.revert(done.difference)):
            assert_sound(undone)
            others = drafts[-1].places.keys() - done.difference.places.keys()
            assert all(undone.places[id] == drafts[-1].places[id] for id in others)


def test_undoing_a_removal_cannot_overfill_a_wording():
    *_, removal, refilled = run(
        [
            Add(cluster="a", relations=POOL[:2]),
            Remove(source=1, ids=["buy0"]),
            Add(cluster=1, relations=POOL[2:3]),
        ]
    )
    with pytest.raises(ConflictError, match="later change"):
        refilled.revert(removal.difference)


def test_the_summary_accounts_for_what_stayed_out():
    draft = run([Add(cluster="a", relations=POOL[:1])])[-1]
    summary, cluster = draft.apply(Add(cluster="b", relations=POOL[:4]))
    assert cluster == 2
    assert summary == (
        "Added 2 relations to “b”. 1 already had a cluster. 1 stayed out: a cluster takes 2 of one wording."
    )


def test_an_add_that_adds_nothing_makes_no_cluster():
    draft = run([Add(cluster="a", relations=POOL[:1])])[-1]
    with pytest.raises(ConflictError, match="1 already had a cluster"):
        draft.apply(Add(cluster="b", relations=POOL[:1]))


def test_wordings_rank_by_the_pairs_that_they_join():
    found = [
        *relations("praise", 5),
        relation("a", "acquire"),
        relation("b", "acquire", e1="Cog"),
        relation("taken", "own"),
        relation("c", "buy"),
    ]
    ranked = suggest(found, taken={"taken"}, full={"buy"})
    assert [(s.wording, s.pairs, len(s.relations)) for s in ranked] == [("acquire", 2, 2), ("praise", 1, 5)]


def test_each_pair_of_names_comes_before_any_repeat():
    found = [*relations("buy", 3), relation("other", e1="Cog")]
    assert [r.id for r in varied(found)] == ["buy0", "other", "buy1", "buy2"]
