"""How often gold Universal Dependencies, converted, give the same relations as spaCy's parse of the text.

Both sides get the treebank's gold names. The conversion was tuned on the even-numbered sentences only.
"""

import gzip
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from relmap.formats import conllu
from relmap.schemas.documents import Document
from relmap.schemas.relations import Relation
from relmap_extractor.core.analysis.analyzer import assemble
from relmap_extractor.core.names.settling import settle
from relmap_extractor.core.pipeline import Extraction, Extractor
from relmap_extractor.core.sentences import Token


def tagged_sentences(data: Path) -> list[Document]:
    """Each sentence as a document with Universal NER's names, which come in another order."""
    parses, taggings = (
        gzip.decompress((data / "treebank" / name).read_bytes()).decode().strip().split("\n\n")
        for name in ("en_pud.conllu.gz", "en_pud.iob2.gz")
    )
    tagged = {}
    for tagging in taggings:
        rows = [line.split("\t") for line in tagging.split("\n") if not line.startswith("#")]
        blanks = "\t_\t_\t_\t_\t0\t_\t_\t"
        tagged["".join(row[1] for row in rows)] = "\n".join(f"{r[0]}\t{r[1]}{blanks}{r[2]}" for r in rows)
    documents = []
    for number, parse in enumerate(parses):
        text = conllu.text_of(conllu.parse(parse))
        names = conllu.align(conllu.parse(tagged.get("".join(text.split()), "")), text)
        names = [name for name in names if name.type in ("PER", "ORG", "LOC")]
        documents.append(Document(id=str(number), text=text, conllu=parse, entities=names))
    return documents


def unconverted(extractor: Extractor, document: Document) -> Extraction:
    """The baseline: the rules on Universal Dependencies as they are."""
    sentences = conllu.parse(document.conllu or "")
    conllu.align(sentences, document.text)
    tokens = [
        [
            Token(w.form, w.start, w.lemma.lower(), w.xpos, w.upos, w.deprel, w.head - 1 if w.head else i)
            for i, w in enumerate(sentence.words)
        ]
        for sentence in sentences
    ]
    names = settle(document, [], extractor.options)
    return extractor.relate(document, assemble(document, tokens, names), include_rejected=True)


def meaning(relation: Relation) -> object:
    """What has to match for two relations to be the same."""
    predicate = relation.predicate
    return predicate and predicate.model_dump(include={"key", "passive", "inverse", "negated", "modality"})


def kept_count(extractions: list[Extraction]) -> int:
    return sum(not relation.rejected_by for each in extractions for relation in each.relations)


def agreement(ours: list[Extraction], spacys: list[Extraction]) -> dict[str, float]:
    """Shares of candidates judged alike, of kept pairs in common, and of those that also mean the same."""
    one, other = ({r.id: r for each in side for r in each.relations} for side in (ours, spacys))
    kept, other_kept = ({id for id, r in side.items() if not r.rejected_by} for side in (one, other))
    both = kept & other_kept
    same = sum(meaning(one[id]) == meaning(other[id]) for id in both)
    return {
        "candidates kept or rejected alike": 1 - len(kept ^ other_kept) / len(one.keys() | other.keys()),
        "kept pairs in common, F1": 2 * len(both) / (len(kept) + len(other_kept)),
        "same predicate, of pairs that both keep": same / len(both),
        "same pair and predicate, F1": 2 * same / (len(kept) + len(other_kept)),
    }


def run(data: Path) -> Iterator[Figure]:
    extractor = Extractor()
    documents = [document for document in tagged_sentences(data) if len(document.entities or ()) > 1]
    held_out = [document for document in documents if int(document.id) % 2]
    for part, chosen in [("all sentences", documents), ("held-out half", held_out)]:
        converted = list(extractor.pipe(chosen, include_rejected=True))
        spacys = list(extractor.pipe((d.model_copy(update={"conllu": None}) for d in chosen), True))
        baseline = agreement([unconverted(extractor, document) for document in chosen], spacys)
        yield Figure(f"{part}: relations kept", kept_count(converted), kept_count(spacys), "spaCy's parse")
        for measure, value in agreement(converted, spacys).items():
            yield Figure(f"{part}: {measure}", value, baseline[measure], "no conversion")
