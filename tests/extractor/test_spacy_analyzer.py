import socket
import textwrap
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from relmap.errors import InputError, UnavailableError
from relmap.schemas.documents import Document, Span
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.analysis import spacy_analyzer
from relmap_extractor.core.analysis.analyzer import load_analyzer
from relmap_extractor.core.analysis.spacy_engine.fast import FastEngine
from relmap_extractor.core.analysis.spacy_engine.stock import StockEngine
from relmap_extractor.core.analysis.spacy_model import locate
from relmap_extractor.core.layout import sections

TEXTS = [
    "Satya Nadella, who didn't found Microsoft, moved from Hyderabad to the United States in 1988.",
    "The European Commission fined Google $2.7 billion on Monday. It rained. Sundar Pichai flew to Brussels.",
    "Ilsa Morvane is a chemist. In 2019 Morvane joined Quillon Labs, which was buying two smaller firms.",
]
ARTICLE = "\n\n".join(TEXTS)


@pytest.fixture(scope="module")
def analyzer():
    return load_analyzer(ExtractionOptions(), Settings())


def analyse(analyzer, text, **fields):
    return next(analyzer.pipe([Document(id="d", text=text, **fields)]))


def names(sentences):
    return [[(mention.name, mention.type) for mention in sentence.mentions] for sentence in sentences]


def test_only_sentences_with_two_names_are_given_and_the_others_still_count(analyzer):
    assert names(analyse(analyzer, ARTICLE)) == [
        [("Satya Nadella", "PER"), ("Microsoft", "ORG"), ("Hyderabad", "LOC"), ("United States", "LOC")],
        [("European Commission", "ORG"), ("Google", "ORG")],
        [("Sundar Pichai", "PER"), ("Brussels", "LOC")],
        [("Ilsa Morvane", "PER"), ("Quillon Labs", "ORG")],
    ]


def test_the_fast_engine_computes_what_spacy_does():
    folder = locate(Settings())
    fast, stock = FastEngine(folder), StockEngine(folder)
    for text in TEXTS:
        [section] = sections(text)
        sheet = fast.read(text, section)
        rows = slice(sheet.rows[0].start, sheet.rows[-1].stop)
        expected = stock.nlp(f"{text} ").tensor
        np.testing.assert_allclose(fast.syntax_encoder(sheet.features)[rows], expected, atol=1e-3)
        assert sheet.names(fast.evidence(sheet)[2]) == stock.recognise(text, section)
        ours, theirs = (
            list(engine.parse(text, section, (), lambda *_: [(0, 0)])) for engine in (fast, stock)
        )
        assert ours == theirs


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, 30)) for part in text.split("\n\n")),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \0 ").replace("'", "’"),
        lambda text: "\ufeff" + text.replace("Google", "**Google**"),
        lambda text: f"{'?!' * 2000}\n\n{text}",
    ],
)
def test_the_way_a_text_is_saved_changes_nothing(analyzer, change):
    def summary(sentences):
        return names(sentences), [[(t.text, t.tag, t.head) for t in s.tokens] for s in sentences]

    assert summary(analyse(analyzer, change(ARTICLE))) == summary(analyse(analyzer, ARTICLE))


def test_a_prefixed_verb_is_one_token(analyzer):
    [sentence] = analyse(analyzer, "Reid Hoffman co-founded LinkedIn in 2002.")
    verb = sentence.tokens[2]
    assert (verb.text, verb.start, verb.lemma, verb.dep) == ("co-founded", 13, "found", "ROOT")


PIECES = ["Tim Cook", "Apple", " ", " joined ", ". ", "\n\n", "\0", "😀", "/", "co-", "re-run", "*", "'s"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join), st.data())
def test_a_marked_pair_is_one_sentence_with_exactly_its_spans(analyzer, middle, data):
    text = f"Ann{middle}Lee"
    end = data.draw(st.integers(1, len(text) - 1))
    start = data.draw(st.integers(end, len(text) - 1))
    pair = Span(start=0, end=end, type="PER"), Span(start=start, end=len(text), type="UNK")
    [sentence] = analyse(analyzer, text, pair=pair)
    first, second = sentence.mentions
    assert [(m.start, m.end) for m in sentence.mentions] == [(0, end), (start, len(text))]
    assert 0 == first.first <= first.last < second.first <= second.last == len(sentence.tokens) - 1
    assert all(text[token.start : token.end] == token.text for token in sentence.tokens)
    assert all(0 <= token.head < len(sentence.tokens) for token in sentence.tokens)


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)))
def test_any_text_is_analysed_with_names_on_its_tokens(analyzer, text):
    for sentence in analyse(analyzer, text):
        for mention in sentence.mentions:
            assert sentence.tokens[mention.first].start <= mention.start < mention.end
            assert mention.end <= sentence.tokens[mention.last].end


def test_a_result_depends_on_no_other_document_thread_or_reloading(analyzer, monkeypatch):
    alone = [analyse(analyzer, text) for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: analyse(analyzer, text), TEXTS * 8)) == alone * 8
    model = analyzer.chosen.model
    worn = weakref.ref(model.engine.nlp)
    monkeypatch.setattr(spacy_analyzer, "MAX_WORDS", len(model.engine.nlp.vocab) - 1)
    analyse(analyzer, TEXTS[0])
    assert worn() is None
    monkeypatch.undo()
    assert [analyse(analyzer, text) for text in reversed(TEXTS)] == alone[::-1]


def test_a_document_past_spacys_limit_keeps_its_offsets_and_names(analyzer):
    filler = f"{' ' * 5000}nothing happened.\n\n" * 250
    text = f"Ilsa Morvane is a chemist.\n\n{filler}In 2019 Morvane joined Google."
    [sentence] = analyse(analyzer, text)
    assert (sentence.mentions[0].start, sentence.mentions[0].name) == (text.rindex("Morvane"), "Ilsa Morvane")


def test_other_types_are_found_on_request():
    analyzer = load_analyzer(ExtractionOptions(entity_types=["ORG", "PRODUCT"]), Settings())
    sentences = analyse(analyzer, "Microsoft released Windows 95 in Seattle.")
    assert names(sentences) == [[("Microsoft", "ORG"), ("Windows 95", "PRODUCT")]]


def test_any_pipeline_in_a_folder_is_used(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "SHIP", "pattern": name} for name in ("Fram", "Maud")]
    )
    nlp.to_disk(tmp_path)
    own = Settings(spacy_model=str(tmp_path))
    sentences = analyse(load_analyzer(ExtractionOptions(entity_types=["SHIP"]), own), "Fram towed Maud.")
    assert names(sentences) == [[("Fram", "SHIP"), ("Maud", "SHIP")]]
    with pytest.raises(InputError, match="PRODUCT"):
        analyse(load_analyzer(ExtractionOptions(entity_types=["PRODUCT"]), own), "Fram")


def test_a_missing_or_damaged_model_folder_is_named(tmp_path):
    broken = Settings(spacy_model=str(tmp_path))
    with pytest.raises(UnavailableError, match="holds no spaCy model"):
        locate(broken)
    (tmp_path / "config.cfg").touch()
    with pytest.raises(UnavailableError, match="cannot be loaded"):
        analyse(load_analyzer(ExtractionOptions(), broken), "Fram")


def test_with_no_network_the_message_says_what_to_do(relmap, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        offline = {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        done = relmap(
            "download",
            "spacy",
            RELMAP_CACHE_DIR=str(tmp_path),
            RELMAP_SPACY_MODEL="en_core_web_md",
            **offline,
        )
    assert done.returncode == 1
    assert "relmap download" in done.stderr
    assert "RELMAP_SPACY_MODEL" in done.stderr
    assert not [path for path in (tmp_path / "spacy").iterdir() if path.is_dir()]
