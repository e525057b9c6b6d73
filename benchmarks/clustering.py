"""Both clustering methods: quality on the reference and on FewRel; time, memory and stability on the news."""

import gzip
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from benchmarks.corpus import CACHE, candidates, news
from benchmarks.report import RELMAP, Figure, timed
from relmap.formats.partitions import read_partition
from relmap.formats.relations import read_relations
from relmap.schemas.clusterings import ClusteringOptions, Method
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_clusterer.core import pipeline
from relmap_clusterer.core.semantic import encoder, lexicon
from relmap_clusterer.core.semantic import method as semantic
from relmap_clusterer.core.semantic.senses import Sense, sense_of
from relmap_evaluator.core.scoring import evaluate

PAPER = "the paper's method"
Labels = dict[str, str]


def run(data: Path) -> Iterator[Figure]:
    yield from reference(data)
    yield from fewrel(data)
    yield from cost(data)


def reference(data: Path) -> Iterator[Figure]:
    relations, truth = (
        _marked(data / "reference/pairs.jsonl.gz"),
        read_partition(data / "reference/labels.tsv"),
    )
    ours, theirs = _cluster(relations), _cluster(relations, "paper")
    aside = set(sorted(set(truth.values()), key=lambda name: hashlib.sha256(name.encode()).digest())[::3])
    yield from _scores("Reference", ours, theirs, truth)
    for name, is_aside in (("Types used in tuning", False), ("Types kept aside", True)):
        part = {item: label for item, label in truth.items() if (label in aside) == is_aside}
        yield from _scores(name, ours, theirs, part)

    variants = {f"Threshold {value}": _cluster(relations, threshold=value) for value in (0.1, 0.2, 0.5, 0.9)}
    for name, halves in (("No", ()), ("One half of the", (0,)), ("The other half of the", (1,))):
        with patch.object(lexicon, "meaning_of", _listing(halves)):
            variants[f"{name} paraphrase list"] = _cluster(relations)
    with patch.object(semantic, "senses_of", lambda relations: [_key_alone(each) for each in relations]):
        variants["Keys not split into senses"] = _cluster(relations)
    for name, labels in variants.items():
        note = f"the default; {len(set(labels.values())):,} clusters against {len(set(ours.values())):,}"
        yield Figure(f"{name}: pairwise P, R, F1; B³ F1", _brief(labels, truth), _brief(ours, truth), note)


def fewrel(data: Path) -> Iterator[Figure]:
    path = data / "fewrel/wiki80-dev.jsonl.gz"
    with gzip.open(path, "rt") as lines:
        truth = {str(number): json.loads(line)["relation"] for number, line in enumerate(lines, 1)}
    relations = _marked(path)
    for relation in relations:
        relation.e1.type = relation.e2.type = "UNK"
    yield from _scores("FewRel, types blanked", _cluster(relations), _cluster(relations, "paper"), truth)


def cost(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        kept = Path(folder, "kept.jsonl")
        extraction = timed(*RELMAP, "extract", *news(data), "-o", kept)
        # A cache folder of its own, so that the first run has no vectors to start from.
        fresh = {"RELMAP_CACHE_DIR": folder, "RELMAP_ENCODER": str(encoder.download(Settings())[1].parent)}
        for name in ("first time", "wordings seen before"):
            took = timed(*RELMAP, "cluster", kept, env=fresh)
            measure = f"`relmap cluster` on the filtered news, {name}"
            yield Figure(f"{measure}: seconds", took.seconds, extraction.seconds, "extracting them")
            yield Figure(
                f"{measure}: CPU seconds", took.cpu_seconds, extraction.cpu_seconds, "extracting them"
            )
        took = timed(*RELMAP, "cluster", candidates(data), "--include-rejected", env=fresh)
        yield Figure("All candidates of the news: seconds", took.seconds)
        yield Figure("All candidates of the news: peak MB", took.peak_megabytes, 4096, "the limit")
        relations = read_relations(kept)
    later = set(sorted({relation.document_id for relation in relations})[::11])
    before = _cluster([relation for relation in relations if relation.document_id not in later])
    yield Figure(
        "ARI with the clustering after 10% more documents", evaluate(_cluster(relations), before).ari
    )


def _marked(pairs: Path) -> list[Relation]:
    path = CACHE / f"{pairs.parent.name}-pairs.jsonl"
    if not path.exists():
        timed(*RELMAP, "extract", pairs, "--filter", "none", "-o", path)
    return read_relations(path)


def _cluster(
    relations: Sequence[Relation], method: Method = "semantic", threshold: float | None = None
) -> Labels:
    return pipeline.cluster(relations, ClusteringOptions(method=method, threshold=threshold)).assignments


def _listing(halves: tuple[int, ...]) -> Callable[[Sense], lexicon.Meaning]:
    """`meaning_of`, if the list held only the meanings that hash into these halves."""
    whole = lexicon.meaning_of

    def meaning_of(sense: Sense) -> lexicon.Meaning:
        meaning = whole(sense)
        half = hashlib.sha256(meaning.name.removeprefix(lexicon.UNDONE).encode()).digest()[0] % 2
        return meaning if half in halves else lexicon.Meaning()

    return meaning_of


def _key_alone(relation: Relation) -> Sense:
    sense = sense_of(relation)
    return Sense(sense.subject, sense.object, sense.key, form="noun" if sense.form == "noun" else "verb")


def _measures(labels: Labels, truth: Labels) -> dict[str, float | None]:
    scores = evaluate(labels, truth)
    return {
        "pairwise precision": scores.pairwise.precision,
        "pairwise recall": scores.pairwise.recall,
        "pairwise F1": scores.pairwise.f1,
        "B³ F1": scores.bcubed.f1,
        "recall averaged over types": scores.macro_recall,
    }


def _scores(name: str, ours: Labels, theirs: Labels, truth: Labels) -> Iterator[Figure]:
    baseline = _measures(theirs, truth)
    for measure, value in _measures(ours, truth).items():
        yield Figure(f"{name}: {measure}", value, baseline[measure], PAPER)


def _brief(labels: Labels, truth: Labels) -> str:
    return "{:.3f}, {:.3f}, {:.3f}; {:.3f}".format(*_measures(labels, truth).values())
