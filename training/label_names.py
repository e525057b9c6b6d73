"""Label news sentences with a large name recogniser, as the targets of `train_names`.

python -m training.label_names DATA labels.jsonl      (needs torch and transformers)
"""

import gzip
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from relmap_extractor.core.layout import paragraphs, plain, stretches

TEACHER = "dslim/bert-base-NER"
DOCUMENTS = {"allsides": 1100, "bbc": 700, "reuters": 2000, "ag": 3000, "wikinews": 250}
CAPITALS = re.compile(r"(?<=\s)[A-Z][\w.&]*(?: [A-Z][\w.&]*)*")


def sample(data: Path) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Texts, each with the sentences that hold names seldom seen so far: those teach the most."""
    shuffler = random.Random(0)
    texts = []
    for source, count in DOCUMENTS.items():
        with gzip.open(data / "news" / f"{source}.jsonl.gz", "rt") as lines:
            records = list(lines)
        texts += [
            plain(json.loads(line)["text"]) for line in shuffler.sample(records, min(count, len(records)))
        ]
    shuffler.shuffle(texts)
    seen: Counter[str] = Counter()
    for text in texts:
        chosen = []
        for start, end in (s for paragraph in paragraphs(text[:3000]) for s in stretches(text, *paragraph)):
            names = CAPITALS.findall(text, start, end)
            if end - start < 400 and sum(1 / (1 + seen[name]) for name in names) > (end - start) / 110:
                chosen.append((start, end))
                seen.update(names)
        if chosen:
            yield text, chosen


def main(data: Path, output: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForTokenClassification.from_pretrained(TEACHER, dtype=torch.bfloat16).eval()
    documents = sample(data)
    with output.open("w") as out, torch.inference_mode():
        while group := list(islice(documents, 200)):
            words: list[list[tuple[int, dict[str, float]]]] = [[] for _ in group]
            jobs = [
                (i, start, text[start:end]) for i, (text, spans) in enumerate(group) for start, end in spans
            ]
            jobs.sort(key=lambda job: len(tokenizer.tokenize(job[2])))
            for at in range(0, len(jobs), 16):
                batch = jobs[at : at + 16]
                inputs = tokenizer([job[2] for job in batch], padding=True, return_tensors="pt")
                chances = model(**inputs).logits.float().softmax(-1).tolist()
                for row, (i, start, _) in enumerate(batch):
                    for word in sorted(set(inputs.word_ids(row)) - {None}):
                        piece = chances[row][inputs.word_to_tokens(row, word).start]
                        tags = {
                            model.config.id2label[k]: round(p, 2) for k, p in enumerate(piece) if p > 0.01
                        }
                        words[i].append((start + inputs.word_to_chars(row, word).start, tags))
            for (text, _), labels in zip(group, words, strict=True):
                print(json.dumps({"text": text, "words": labels}), file=out, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
