"""Learn the clusterer's word vectors from WordNet 3.0 alone, in about two minutes. Needs torch.

A word starts as the encoder's reading of its definitions, and of those of the senses around it. A linear map
is then trained to bring synonyms, derivations ("acquire", "acquirer") and hypernyms together, and to part
antonyms.

python -m training.word_vectors /usr/share/wordnet services/clusterer/relmap_clusterer/core/semantic/words
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch.nn import functional

from relmap.settings import Settings
from relmap_clusterer.core.semantic import encoder
from training.wordnet_tables import Synset, rows, synsets

FILES = {"v": "verb", "n": "noun"}
NOUN_SENSES = 4
DEFINITION_WORDS = 12
DIMENSIONS = 96
SCALE = 48
"""A unit vector's entries are rounded to about four bits, which keeps the file small."""
STEPS, SYNONYMS, ANTONYMS = 600, 384, 64
TEMPERATURE = 0.12
HYPERNYM, HYPONYM, DERIVATION, VERB_GROUP, ANTONYM = "@~+$!"


def senses(wordnet: Path, known: dict[str, Synset], common: set[str]) -> dict[str, dict[str, float]]:
    """Each word's synsets, weighted by use: every verb, and the nouns that are common or made from verbs."""
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, number, count in rows(wordnet / "cntlist.rev"):
        lemma, kind = key.split("%")
        uses["nvara"[int(kind[0]) - 1], lemma, int(number)] += int(count)
    words = {}
    for tag, name in FILES.items():
        for lemma, _, count, *rest in rows(wordnet / f"index.{name}"):
            ids = [tag + offset for offset in rest[-int(count) :]][: NOUN_SENSES if tag == "n" else None]
            weights = {
                id: (uses[tag, lemma, rank] + 1 / rank) ** 0.6 / rank**0.3
                for rank, id in enumerate(ids, 1)
                if known[id].words[0].islower()
            }
            verbal = any(link.target[0] == "v" for id in weights for link in known[id].links)
            if weights and (tag == "v" or lemma in common or (verbal and lemma.isalpha())):
                words[f"{tag} {lemma.replace('_', ' ')}"] = weights
    return words


def read_definitions(known: dict[str, Synset]) -> encoder.Vectors:
    texts = [
        f"{', '.join(synset.words[:3])}: {' '.join(synset.definition.split()[:DEFINITION_WORDS])}"
        for synset in known.values()
    ]
    model = encoder.load(Settings())
    vectors = normalize(model.encode([encoder.Marked("", text, "") for text in texts]).astype(np.float32))
    for tag in FILES:
        members = [id[0] == tag for id in known]
        vectors[members] -= vectors[members].mean(axis=0)
    return np.asarray(normalize(vectors))


def train(
    features: encoder.Vectors, synonyms: sparse.coo_array, antonyms: sparse.coo_array
) -> encoder.Vectors:
    """Contrastive learning, on pairs of words drawn by their weights."""
    torch.manual_seed(0)
    inputs, layer = torch.tensor(features), torch.nn.Linear(features.shape[1], DIMENSIONS)
    optimiser = torch.optim.AdamW(layer.parameters(), 4e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    for batch in zip(_draw(synonyms, SYNONYMS), _draw(antonyms, ANTONYMS), strict=True):
        (word, synonym), (other, antonym) = (functional.normalize(layer(inputs[i]), dim=2) for i in batch)
        loss = functional.cross_entropy(word @ synonym.T / TEMPERATURE, torch.arange(SYNONYMS))
        optimiser.zero_grad()
        torch.autograd.backward(loss + (other * antonym).sum(dim=1).relu().mean())
        optimiser.step()
        schedule.step()
    return np.asarray(normalize(layer(inputs).detach().numpy()))


def _draw(pairs: sparse.coo_array, size: int) -> torch.Tensor:
    weights = pairs.data.astype(float) * (pairs.row != pairs.col)
    drawn = np.random.default_rng(0).choice(len(weights), (STEPS, size), p=weights / weights.sum())
    return torch.tensor(np.stack([pairs.row[drawn], pairs.col[drawn]], axis=1))


def _matrix(entries: list[dict[str, float]], columns: dict[str, int]) -> sparse.csr_array:
    """Rows that sum to one."""
    cells = [
        (weight, row, columns[id])
        for row, weights in enumerate(entries)
        for id, weight in weights.items()
        if id in columns
    ]
    data, *places = zip(*cells, strict=True)
    return normalize(sparse.csr_array((data, places), (len(entries), len(columns)), np.float32), "l1")


def main(wordnet: Path, target: Path) -> None:
    known = synsets(wordnet / "data.verb") | synsets(wordnet / "data.noun")
    common = set(json.loads(encoder.download(Settings())[1].read_text())["model"]["vocab"])
    words = senses(wordnet, known, common)
    known = {id: known[id] for id in sorted(set().union(*words.values()))}
    columns = {id: column for column, id in enumerate(known)}
    uses = _matrix(list(words.values()), columns)

    def linked(*symbols: str) -> sparse.csr_array:
        return sum(
            _matrix(
                [{to.target: 1 for to in s.links if to.symbol == symbol} for s in known.values()], columns
            )
            for symbol in symbols
        )

    same = sparse.eye_array(len(known), dtype=np.float32)
    around = same + 0.7 * linked(HYPERNYM, HYPONYM, DERIVATION, VERB_GROUP)
    own = read_definitions(known)
    spread = normalize(around @ normalize(around @ own))
    features = np.hstack([normalize(uses @ own), normalize(uses @ spread)])

    often = (
        sparse.diags_array([1 if word.split()[1] in common else 0.35 for word in words], dtype=float) @ uses
    )
    alike = same + 0.7 * linked(DERIVATION) + 0.5 * linked(HYPERNYM, VERB_GROUP) + 0.25 * linked(HYPONYM)
    vectors = train(features, (often @ alike @ often.T).tocoo(), (often @ linked(ANTONYM) @ often.T).tocoo())
    np.savez_compressed(
        target / "vectors.npz",
        words=np.array(list(words), bytes),
        vectors=np.rint(vectors * SCALE).astype(np.int8),
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
