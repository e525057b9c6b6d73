import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.formats import conllu as format
from relmap.formats.documents import read_file
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis.universal import LABELS, convert
from relmap_extractor.core.pipeline import Extractor
from tests.extractor.parses import ACTIVE, MEANINGS, NEGATED, PASSIVE, conllu


def arcs(sentence):
    tokens = convert(format.parse(conllu(sentence))[0].words)
    return " ".join(f"{token.text}/{token.head + 1}/{token.dep}" for token in tokens)


def relations(content, **options):
    extractor = Extractor(ExtractionOptions(**options), Settings(spacy_model="no/such/model"))
    (extraction,) = extractor.pipe(read_file(io.BytesIO(content.encode()), "a.conllu"))
    return extraction.relations


@pytest.mark.parametrize(
    ("universal", "expected"),
    [
        (ACTIVE, "Ilsa/2/compound Marsh/3/nsubj joined/3/ROOT Quillon/3/dobj in/3/prep May/5/pobj ./3/punct"),
        (PASSIVE, "Tarnwick/3/nsubjpass was/3/auxpass bought/3/ROOT by/3/agent Quillon/4/pobj ./3/punct"),
        (NEGATED, "Quillon/4/nsubj did/4/aux n't/4/neg move/4/ROOT to/4/prep Oslo/5/pobj ./4/punct"),
        (
            "Lee/NNP/5/nsubj is=be/VBZ/5/cop Acme/NNP/5/nmod:poss 's/POS/3/case chief/NN/0/root",
            "Lee/2/nsubj is/2/ROOT Acme/5/poss 's/3/case chief/2/attr",
        ),
        (
            "Lee/NNP/5/nsubj is=be/VBZ/5/cop not/RB/5/advmod in/IN/5/case Oslo/NNP/0/root",
            "Lee/2/nsubj is/2/ROOT not/2/neg in/2/prep Oslo/4/pobj",
        ),
        (
            "A/NNP/0/root ,/,/3/punct B/NNP/1/conj and/CC/5/cc C/NNP/1/conj",
            "A/1/ROOT ,/3/punct B/1/conj and/3/cc C/3/conj",
        ),
        (
            "moved/VBD/0/root out/IN/4/case of/IN/4/case Oslo/NNP/1/obl",
            "moved/1/ROOT out/1/prep of/2/prep Oslo/3/pobj",
        ),
        (
            "grew/VBD/0/root in/IN/3/case A/NNP/1/obl and/CC/6/cc in/IN/6/case B/NNP/3/conj",
            "grew/1/ROOT in/1/prep A/2/pobj and/2/cc in/2/conj B/5/pobj",
        ),
        (
            "grew/VBD/0/root after/IN/3/mark buying/VBG/1/advcl Borg/NNP/3/obj",
            "grew/1/ROOT after/1/prep buying/2/pcomp Borg/3/dobj",
        ),
        (
            "left/VBD/0/root in/IN/5/mark order/NN/2/fixed to/TO/5/mark rest/VB/1/advcl",
            "left/1/ROOT in/1/prep order/2/pobj to/5/aux rest/3/acl",
        ),
        (
            "named/VBD/0/root Lee/NNP/1/obj chief/NN/1/xcomp",
            "named/1/ROOT Lee/1/dobj chief/1/oprd",
        ),
        (
            "wants=want/VBZ/0/root Lee/NNP/1/obj to/TO/4/mark go/VB/1/xcomp",
            "wants/1/ROOT Lee/4/nsubj to/4/aux go/1/ccomp",
        ),
        (
            "Acme/NNP/2/compound chief/NN/4/nsubj Lee/NNP/2/appos quit/VBD/0/root",
            "Acme/2/compound chief/3/compound Lee/4/nsubj quit/4/ROOT",
        ),
    ],
)
def test_constructions_get_spacys_labels(universal, expected):
    assert arcs(universal) == expected


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(2, 9)))))
    labels = st.sampled_from(
        [*LABELS, *["case", "cop", "conj", "mark", "flat", "fixed", "appos", "xcomp"] * 4]
    )
    kinds = st.sampled_from(
        ["such/JJ", "because/IN", "by/IN", "let/VB", "be/VBG", "sold/VBN", "'s/POS", "A/NNP", "A/NNP", "a/NN"]
    )
    heads = {n: draw(st.sampled_from(order[:i] or [0])) for i, n in enumerate(order)}
    entity = st.sampled_from(["O", "S-ORG"])
    return " ".join(f"{draw(kinds)}/{heads[n]}/{draw(labels)}/{draw(entity)}" for n in sorted(order))


@given(trees())
def test_any_tree_stays_a_tree_that_the_rules_can_read(sentence):
    tokens = convert(format.parse(conllu(sentence))[0].words)
    ends = list(range(len(tokens)))
    for _ in tokens:
        ends = [tokens[i].head for i in ends]
    assert len(set(ends)) == 1
    assert all(relation.e1.end <= relation.e2.start for relation in relations(conllu(sentence)))


@pytest.mark.parametrize(("sentence", "names", "predicate"), MEANINGS)
def test_the_rules_and_the_filter_read_conllu_with_no_model(sentence, names, predicate):
    (relation,) = relations(conllu(sentence))
    assert (relation.e1.text, relation.e2.text) == names
    assert relation.predicate.model_dump(include=set(predicate)) == predicate


def test_penn_tags_are_derived_where_they_are_missing():
    content = conllu(PASSIVE).replace("VBN\t_", "_\tVerbForm=Part").replace("NNP", "_").replace("IN\t", "_\t")
    (relation,) = relations(content)
    assert relation.predicate == relations(conllu(PASSIVE))[0].predicate


def test_only_the_types_asked_for_are_names():
    found = relations(conllu(ACTIVE), entity_types=["person", "DATE"], filter="none")
    assert [(relation.e1.text, relation.e2.text) for relation in found] == [("Ilsa Marsh", "May")]


def test_the_command_takes_conllu(relmap, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(PASSIVE))
    done = relmap("extract", "a.conllu", RELMAP_SPACY_MODEL="no/such/model")
    assert (done.returncode, json.loads(done.stdout)["mid"]) == (0, "was bought by")
