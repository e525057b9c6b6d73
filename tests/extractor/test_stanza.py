# ruff: noqa: E402
import json
import shutil
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

stanza = pytest.importorskip("stanza", reason="needs the `stanza` extra")

from stanza.utils.conll import CoNLL

from relmap.errors import InputError, UnavailableError
from relmap.formats import conllu as format
from relmap.formats.documents import read_records
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis import stanza_analyzer
from relmap_extractor.core.analysis.analyzer import assemble
from relmap_extractor.core.analysis.universal import convert
from relmap_extractor.core.names.settling import Name, settle
from relmap_extractor.core.pipeline import Extractor
from tests.extractor import tiny_stanza
from tests.extractor.parses import ACTIVE, MEANINGS, NEGATED, PASSIVE, SHORT, conllu

TEXT = (
    "  Ilsa Marsh joined Quillon in May. Marsh smiled. Tarnwick was\r\nbought by Quillon.\r\n\r\n"
    "Quillon didn’t move to Oslo."
)
FACTS = [
    ("Ilsa Marsh", "PER", "join", False, "Quillon", "ORG"),
    ("Tarnwick", "ORG", "buy", False, "Quillon", "ORG"),
    ("Quillon", "ORG", "move", True, "Oslo", "LOC"),
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    tiny_stanza.train(folder, conllu(ACTIVE, PASSIVE, NEGATED, SHORT))
    return folder


def extract(models, *records, **options):
    extractor = Extractor(ExtractionOptions(analyzer="stanza", **options), Settings(stanza_dir=models))
    return [extraction.relations for extraction in extractor.pipe(read_records(records, "test"))]


def facts(relations):
    return [
        (r.e1.text, r.e1.type, r.predicate.key, r.predicate.negated, r.e2.text, r.e2.type) for r in relations
    ]


def as_stanza_gives_it(sentence):
    """A real document in which, as after a pipeline, only the tokens are sure to have offsets."""
    content = conllu(sentence)
    document = CoNLL.conll2doc(input_str=content)
    document.text, end = format.text_of(format.parse(content)), 0
    for token in document.iter_tokens():
        token._start_char = document.text.index(token.text, end)
        token._end_char = end = token.start_char + len(token.text)
    document.build_ents()
    return document


@pytest.mark.parametrize(("sentence", "names", "predicate"), MEANINGS)
def test_the_rules_read_stanzas_documents(sentence, names, predicate):
    parsed = as_stanza_gives_it(sentence)
    document, extractor = Document(id="d", text=parsed.text), Extractor()
    found = settle(document, [Name(e.start_char, e.end_char, e.type) for e in parsed.ents], extractor.options)
    tokens = [convert(stanza_analyzer.words_of(sentence)) for sentence in parsed.sentences]
    (relation,) = extractor.relate(document, assemble(document, tokens, found)).relations
    assert (relation.e1.text, relation.e2.text) == names
    assert relation.predicate.model_dump(include=set(predicate)) == predicate


def test_words_that_do_not_spell_their_token_stay_within_it():
    parsed = as_stanza_gives_it(NEGATED)
    parsed.sentences[0].words[2].text = "not"
    words = stanza_analyzer.words_of(parsed.sentences[0], offset=100)
    assert [(word.form, word.start) for word in words[1:4]] == [("didn't", 108), ("", 114), ("move", 115)]


def test_a_pipeline_gives_relations_with_offsets_into_the_untouched_text(models):
    (relations,) = extract(models, TEXT)
    assert facts(relations) == FACTS
    assert [TEXT[r.predicate.start : r.predicate.end] for r in relations] == ["joined", "bought", "move"]
    assert all(TEXT[e.start : e.end] == e.text for r in relations for e in (r.e1, r.e2))


@pytest.mark.parametrize("size", [1, 60, 10**5])
def test_batches_change_nothing(models, monkeypatch, size):
    monkeypatch.setattr(stanza_analyzer, "BATCH_CHARACTERS", size)
    texts = [TEXT, "\u200b", "Marsh smiled.", "Tarnwick was bought by Quillon."]
    assert list(map(facts, extract(models, *texts))) == [FACTS, [], [], FACTS[1:2]]


def test_given_names_and_marked_pairs_are_respected(models):
    text = "Tarnwick was bought by Quillon."
    spans = [{"start": 0, "end": 4, "type": "PER"}, {"start": 23, "end": 30, "type": "GPE"}]
    pair = {"id": "p", "text": f"Marsh smiled. {text}", "h": {"pos": [14, 22]}, "t": {"pos": [0, 5]}}
    (given,), (marked,) = extract(models, {"text": text, "entities": spans}, pair, filter="none")
    assert (given.e1.text, given.e1.type, given.e2.type, given.mid) == (
        "Tarn",
        "PER",
        "LOC",
        "wick was bought by",
    )
    assert (marked.id, marked.e1.text, marked.e2.text) == ("p", "Marsh", "Tarnwick")


def test_odd_text_keeps_its_offsets(models):
    text = f"😀 {'x' * 5000} \x00\u00a0<a@b.org>\n\n{TEXT}"
    (relations,) = extract(models, text)
    assert facts(relations)[-3:] == FACTS
    assert all(text.startswith(r.sentence.text, r.sentence.start) for r in relations)


@pytest.fixture
def mirror(models, tmp_path):
    """Variables that point Stanza's own download at a local server of the tiny models."""
    shutil.copytree(models, served := tmp_path / "served")
    (served / "resources.json").rename(served / f"resources_{stanza.__resources_version__}.json")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield {
            "STANZA_RESOURCES_URL": url,
            "STANZA_MODEL_URL": url + "/{lang}/{filename}",
            "STANZA_RESOURCES_DIR": str(tmp_path / "unused"),
            "RELMAP_CACHE_DIR": str(tmp_path / "cache"),
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        server.shutdown()


def test_the_command_downloads_models_and_agrees_with_stanzas_own_conllu(models, mirror, relmap, tmp_path):
    text = TEXT.replace("’", "'")
    parsed = stanza_analyzer.StanzaAnalyzer(ExtractionOptions(), Settings(stanza_dir=models)).nlp(text)
    CoNLL.write_doc2conll(parsed, str(tmp_path / "a.conllu"))
    (tmp_path / "a.txt").write_bytes(text.encode())
    done = relmap("extract", "a.conllu", "a.txt", "--analyzer", "stanza", **mirror)
    found = [(r["e1"], r["e2"], r["predicate"]) for r in map(json.loads, done.stdout.splitlines())]
    assert (len(found), found[:3]) == (6, found[3:])


def test_models_in_the_cache_need_no_network(models, tmp_path, monkeypatch):
    (tmp_path / "stanza").symlink_to(models)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("went to the network"))
    analyzer = stanza_analyzer.StanzaAnalyzer(ExtractionOptions(), Settings(cache_dir=tmp_path))
    assert len(next(analyzer.pipe([Document(id="d", text=TEXT)]))) == 3


def test_missing_models_and_unknown_types_name_the_remedy(models, tmp_path):
    with pytest.raises(UnavailableError, match="RELMAP_STANZA_DIR"):
        extract(tmp_path, TEXT)
    with pytest.raises(InputError, match="PRODUCT"):
        extract(models, TEXT, entity_types=["PRODUCT"])
