"""Candidates, the relation record and the three filters."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap_extractor.core import extract
from relmap_extractor.core.pipeline import STEPS, Extractor
from relmap_extractor.core.sentences import Mention, ParsedSentence, Token


def document(marked, id="d", **fields):
    """A document from a text whose names are written as [name|TYPE], or [name] for an organisation."""
    text, entities = "", []
    for plain, name, kind in re.findall(r"([^\[]*)(?:\[([^|\]]+)\|?(\w*)\])?", marked):
        text += plain + name
        if name:
            entities.append({"start": len(text) - len(name), "end": len(text), "type": kind or "ORG"})
    return {"id": id, "text": text, "entities": entities, **fields}


def verdicts(marked, **options):
    found = extract([document(marked)], include_rejected=True, **options)
    return {(r.e1.text, r.e2.text): r.rejected_by for r in found}


def test_the_record_locates_everything_in_the_untouched_text():
    source = document("🎉 News.\n\nIn May, [Halvex] was\r\nbought by [Brenmark] for cash.", date="2024-05-31")
    (relation,) = extract([source])
    text, predicate = source["text"], relation.predicate
    assert (relation.pre, relation.mid, relation.post) == ("In May,", "was bought by", "for cash.")
    assert relation.mid_lemmas == ["be", "buy", "by"]
    assert relation.sentence.text == text[relation.sentence.start :]
    assert [text[e.start : e.end] for e in (relation.e1, relation.e2)] == ["Halvex", "Brenmark"]
    assert text[predicate.start : predicate.end] == "bought"
    assert (predicate.phrase, predicate.preposition, predicate.nominal) == ("bought by", "by", False)
    assert (relation.document_id, str(relation.date)) == ("d", "2024-05-31")
    assert 0.5 <= relation.confidence <= 1


@pytest.mark.parametrize(
    ("marked", "phrase", "preposition", "nominal"),
    [
        ("[Revik|PER] flew from Lisbon to [Kenya|LOC].", "flew to", "to", False),
        ("[Brenmark] filed a costly suit against [Halvex].", "filed suit against", "against", True),
        ("[Revik|PER] served as the chairman of [Halvex].", "served as chairman of", "of", True),
        (
            "[Halvex]'s outspoken former finance director [Revik|PER] left.",
            "former finance director",
            None,
            True,
        ),
    ],
)
def test_the_phrase_holds_the_words_that_matter(marked, phrase, preposition, nominal):
    (relation,) = extract([document(marked)])
    found = relation.predicate
    assert (found.phrase, found.preposition, found.nominal) == (phrase, preposition, nominal)


def test_an_id_depends_on_the_document_and_the_spans_alone():
    def id_of(marked, id="d", **options):
        return extract([document(marked, id)], include_rejected=True, **options)[0].id

    first = id_of("[Brenmark] sued [Halvex].")
    assert id_of("[Brenmark|LOC] paid [Halvex] in May.", filter="none") == first
    others = [
        id_of("[Brenmark] sued [Halvex].", "e"),
        id_of("[Brenmark] sued [Halvox]."),
        id_of(" [Brenmark] sued [Halvex]."),
    ]
    assert len({first, *others}) == 4


@pytest.mark.parametrize("types", list(product(["PER", "ORG", "LOC"], repeat=2)))
def test_every_ordered_pair_of_types_is_kept(types):
    (relation,) = extract([document("[Brenmark|{}] criticised [Halvex|{}].".format(*types))])
    assert relation.type_pair == "-".join(types)


def test_other_types_of_name_are_paired_on_request():
    source = document("[Brenmark] launched [Skylark|PRODUCT] in June.")
    (relation,) = extract([source], entity_types=["ORG", "PRODUCT"])
    assert (relation.type_pair, relation.predicate.key) == ("ORG-PRODUCT", "launch")


def test_a_marked_pair_is_one_candidate_with_or_without_a_verb():
    text = "Brenmark, Halvex and Calloway fell."
    pair = {"id": "p7", "text": text, "h": {"pos": [21, 29]}, "t": {"pos": [0, 8]}}
    (relation,) = extract([pair], filter="none")
    assert (relation.id, relation.e1.text, relation.e2.text) == ("p7", "Brenmark", "Calloway")
    assert (relation.predicate, relation.confidence) == (None, None)
    assert extract([pair], include_rejected=True)[0].rejected_by == "no_predicate"


def test_a_sentence_of_500_names_is_skipped_and_the_rest_goes_on():
    names = ", ".join(f"[Firm{i}]" for i in range(499))
    source = Document(**document(f"[Calloway] invited {names}. [Brenmark] sued [Halvex]."))
    (extraction,) = Extractor().pipe([source], include_rejected=True)
    assert [r.predicate.key for r in extraction.relations] == ["sue"]
    assert extraction.skipped == ["The sentence at character 0 has more than 50 names."]


def test_each_rejected_candidate_names_its_step():
    assert verdicts("[Halvex] said [Halvex] would grow.") == {("Halvex", "Halvex"): "same_name"}
    assert verdicts("[Revik|PER] said [Halvex] would grow.") == {("Revik", "Halvex"): "crf"}
    assert verdicts("[Revik|PER] said [Halvex] would grow.", filter="none") == {("Revik", "Halvex"): None}


def test_the_threshold_decides_what_is_kept():
    source = document("[Brenmark] sued [Halvex].")
    confidence = extract([source])[0].confidence
    assert extract([source], threshold=confidence)
    assert not extract([source], threshold=confidence + 0.001)


@pytest.mark.parametrize(
    ("marked", "step"),
    [
        ("[Brenmark] has acquired [Halvex].", None),
        ("[Brenmark] said it bought [Halvex].", "reported_speech"),
        ("[Brenmark], a small maker of valves and pumps for ships and mines, bought [Halvex].", "distance"),
        ("[Brenmark] agreed to buy [Halvex].", "verbs"),
    ],
)
def test_the_papers_heuristics(marked, step):
    assert verdicts(marked, filter="paper") == {("Brenmark", "Halvex"): step}


def test_the_paper_filter_keeps_the_verb_rule():
    marked = "[Halvex] chairman [Revik|PER] resigned."
    assert verdicts(marked) == {("Halvex", "Revik"): None}
    assert verdicts(marked, filter="paper") == {}


def test_only_the_paper_filter_drops_repeats():
    texts = [
        "[Brenmark] has acquired [Halvex].",
        "[Brenmark]  has acquired\n[Halvex].",
        "[Brenmark] owns [Halvex].",
    ]
    sources = [document(text, i) for i, text in enumerate(texts)]
    found = extract(sources, filter="paper", threshold=0, include_rejected=True)
    assert [r.rejected_by for r in found] == [None, "repeat", None]
    assert len(extract(sources)) == 3


def test_a_bad_document_is_named():
    with pytest.raises(InputError, match=r"line 2.*text"):
        extract(["Fine.", {"id": 1}])


def test_threads_share_an_extractor():
    verbs = ["sued", "said", "hired", "thinks", "left", "rose while"]
    sources = [Document(**document(f"[Brenmark] {verb} [Halvex] today.", verb)) for verb in verbs] * 10
    extractor = Extractor()
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda source: next(extractor.pipe([source], True)), sources))
    assert together == list(extractor.pipe(sources, True))


READINGS = [
    *[(word, "NNP", "PROPN") for word in ("Acme", "Borg", "Lee", "R", "Sen.")],
    *[(word, "NN", "NOUN") for word in ("chairman", "unit", "merger", "general", "company")],
    *[(word, "IN", "ADP") for word in ("of", "by", "between", "as")],
    *[(word, "VBN", "VERB") for word in ("based", "be", "take", "say", "name")],
    *[("'s", "POS", "PART"), (",", ",", "PUNCT"), ("-", "HYPH", "PUNCT"), ("and", "CC", "CCONJ")],
    *[("which", "WDT", "PRON"), ("it", "PRP", "PRON"), ("not", "RB", "PART"), ("eyes", "NNS", "NOUN")],
]
LABELS = "nsubj dobj prep pobj conj appos compound poss relcl acl xcomp ccomp agent attr prt".split()  # noqa: SIM905


@st.composite
def parses(draw):
    """Any words under any forest, with their text."""
    readings = draw(st.lists(st.sampled_from(READINGS) | st.just(READINGS[0]), min_size=2, max_size=10))
    order = draw(st.permutations(range(len(readings))))
    heads = {i: order[draw(st.integers(0, rank))] for rank, i in enumerate(order)}
    tokens, mentions, text = [], [], ""
    for i, (word, tag, pos) in enumerate(readings):
        dep = "ROOT" if heads[i] == i else draw(st.sampled_from(LABELS))
        tokens.append(Token(word, len(text), word.lower(), tag, pos, dep, heads[i]))
        if word in ("Acme", "Borg", "Lee"):
            kind = draw(st.sampled_from(["PER", "ORG", "LOC"]))
            mentions.append(Mention(i, i, len(text), len(text) + len(word), kind, f"{word}{i}"))
        text += word + " "
    return text, ParsedSentence(tokens, mentions)


@given(parses(), st.sampled_from(["crf", "paper", "none"]))
def test_any_parse_gives_sound_records(parse, name):
    text, sentence = parse
    extractor, source = Extractor(ExtractionOptions(filter=name)), Document(id="d", text=text)
    relations = extractor.relate(source, [sentence], include_rejected=True).relations
    assert len({r.id for r in relations}) == len(relations)
    for r in relations:
        assert " ".join([r.pre, r.e1.text, r.mid, r.e2.text, r.post]).split() == text.split()
        assert r.rejected_by in (None, *STEPS)
        assert r.confidence is None or (r.confidence >= 0.5) == (r.rejected_by is None)
        if r.predicate:
            assert text[r.predicate.start : r.predicate.end].lower() in r.predicate.phrase.split()
