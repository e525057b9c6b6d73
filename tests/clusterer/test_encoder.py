import numpy as np
import pytest

from relmap.errors import InputError
from relmap.progress import silent
from relmap.settings import Settings
from relmap_clusterer.core import pipeline
from relmap_clusterer.core.semantic import encoder, vector_cache
from relmap_clusterer.core.semantic.encoder import Marked
from tests.clusterer.sayings import say
from tests.programs import free_port

TEXTS = [
    Marked("Quillon", words, "Tarnwick")
    for words in ["bought", "sued", "hired", "merged with", "spun off", "", "é 東京 [SEP]", "long " * 500]
]


@pytest.fixture
def fresh(tmp_path):
    """The default encoder, named as a folder, and an empty cache."""
    return Settings(cache_dir=tmp_path, encoder=str(encoder.download(Settings())[1].parent))


def encode(texts, settings):
    return vector_cache.encode(texts, [True] * len(texts), settings, silent)


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(monkeypatch):
    model = encoder.load(Settings())
    together = model.encode(TEXTS)
    monkeypatch.setattr(encoder, "MAX_THREADS", 1)
    assert np.array_equal(together, np.concatenate([model.encode([text]) for text in TEXTS]))
    assert np.isfinite(together).all()


def test_the_cache_changes_no_vector_and_spares_the_encoder(fresh, monkeypatch):
    first = encode(TEXTS[:3], fresh)
    whole = encode(TEXTS, fresh)
    monkeypatch.setattr(encoder, "load", None)
    assert np.array_equal(first, whole[:3])
    assert np.array_equal(encode(TEXTS[::-1], fresh), whole[::-1])


def test_a_broken_or_unwritable_cache_is_done_without(fresh):
    vectors = encode(TEXTS, fresh)
    [path] = (fresh.cache_dir / "vectors").iterdir()
    path.write_bytes(path.read_bytes()[:1000])
    assert np.array_equal(encode(TEXTS, fresh), vectors)
    assert np.array_equal(encode(TEXTS, fresh.model_copy(update={"cache_dir": path})), vectors)


def test_the_cache_holds_no_words_and_nothing_that_is_quoted(fresh):
    pipeline.cluster([say("photograph")], settings=fresh)
    [path] = (fresh.cache_dir / "vectors").iterdir()
    before = path.read_bytes()
    pipeline.cluster([say("a private remark=")], settings=fresh)
    assert path.read_bytes() == before
    assert b"photograph" not in before


def test_a_full_cache_keeps_what_was_used_last(fresh, monkeypatch):
    monkeypatch.setattr(vector_cache, "MAX_ENTRIES", 2)
    encode(TEXTS[:2], fresh)
    encode([TEXTS[0], TEXTS[2]], fresh)
    monkeypatch.setattr(encoder, "load", None)
    assert len(encode([TEXTS[0], TEXTS[2]], fresh)) == 2


@pytest.mark.parametrize(
    ("files", "message"),
    [([], "not an ONNX encoder"), (["model.onnx", "tokenizer.json"], "cannot be loaded")],
)
def test_a_folder_that_is_no_encoder_is_refused(tmp_path, files, message):
    for name in files:
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=message):
        encoder.load(Settings(encoder=str(tmp_path)))
    with pytest.raises(InputError, match="neither a folder nor a name"):
        encoder.load(Settings(encoder=str(tmp_path / "missing")))


def test_with_no_network_a_cached_encoder_works_and_a_missing_one_is_explained(relmap, tmp_path):
    encoder.download(Settings())
    (tmp_path / "relations.jsonl").write_text(say("buy").model_dump_json())
    offline = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_OFFLINE": "1"}
    assert "ORG-ORG:buy" in relmap("cluster", "relations.jsonl", **offline).stdout
    empty = str(tmp_path / "cache")
    done = relmap("cluster", "relations.jsonl", RELMAP_CACHE_DIR=empty, HF_HUB_CACHE=empty, **offline)
    assert done.returncode == 1
    assert "could not be downloaded" in " ".join(done.stderr.split())
