"""Train the name corrector on the output of `label_names`, and write its weights into the package.

python -m training.train_names labels.jsonl
"""

import json
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from relmap.settings import Settings
from relmap_extractor.core.analysis.spacy_engine import corrector
from relmap_extractor.core.analysis.spacy_engine.fast import FastEngine
from relmap_extractor.core.analysis.spacy_model import locate
from relmap_extractor.core.layout import sections
from relmap_extractor.core.sentences import NAMED
from training.swap_names import Record, swapped

TAGS = {f"{place}-{label}": 1 + 2 * n + (place == "I") for n, label in enumerate(NAMED) for place in "BI"}
WIDTH, MEANING, EPOCHS, DOCUMENTS_A_STEP = 96, 64, 7, 12


class Example(NamedTuple):
    """A row for each word that the corrector sees. Those that the teacher did not see have no target."""

    vectors: Tensor
    evidence: Tensor
    words: Tensor
    targets: Tensor


class Network(nn.Module):
    """`Corrector`, in torch."""

    def __init__(self, example: Example) -> None:
        super().__init__()
        self.meaning = nn.Linear(example.vectors.shape[1], MEANING, bias=False)
        self.read = nn.Linear(MEANING + example.evidence.shape[1], WIDTH)
        self.near, self.far, self.last = (nn.Linear(3 * WIDTH, WIDTH) for _ in range(3))
        self.elsewhere = nn.Linear(2 * WIDTH, WIDTH)
        self.tag = nn.Linear(WIDTH, 1 + len(TAGS))

    def forward(self, vectors: Tensor, evidence: Tensor, words: Tensor) -> Tensor:
        def layer(linear: nn.Linear, *inputs: Tensor) -> Tensor:
            return _drop(linear(torch.cat(inputs, 1)).relu())

        def window(state: Tensor) -> tuple[Tensor, ...]:
            return state.roll(1, 0), state, state.roll(-1, 0)

        known = torch.rand(len(vectors), 1) > 0.1  # tomorrow's names have no vector
        state = layer(self.read, _drop(self.meaning(vectors * known)), _drop(evidence))
        state = state + layer(self.near, *window(state))
        state = state + layer(self.far, *window(state))
        counts = words.bincount()[:, None]
        means = torch.zeros(len(counts), WIDTH).index_add(0, words, state.float()) / counts.clamp(min=1)
        state = state + layer(self.elsewhere, state, means[words].to(state.dtype))
        state = state + layer(self.last, *window(state))
        scores: Tensor = self.tag(state)
        return scores


def _drop(inputs: Tensor, share: float = 0.15) -> Tensor:
    """Dropout with a few masks that the rows take in turn, which is much cheaper on a CPU."""
    masks = (torch.rand(61, inputs.shape[1]) > share).to(inputs.dtype) / (1 - share)
    return inputs * masks[torch.arange(len(inputs)) % 61]


def examples(records: Iterable[Record]) -> Iterator[Example]:
    engine = FastEngine(locate(Settings()))
    for record in records:
        text, taught = record["text"], dict(record["words"])
        text = text[: max(taught) + 200]
        sheet = engine.read(text, next(sections(text)))
        rows, evidence, entities = engine.evidence(sheet)
        targets = np.zeros((len(sheet.features), 1 + len(TAGS)), np.float32)
        for words, place in zip(sheet.stretches, sheet.rows, strict=True):
            for row, start in enumerate(words.starts, place.start):
                for tag, chance in taught.get(start, {}).items():
                    targets[row, TAGS.get(tag, 0)] += chance
        # The teacher sees no place in "Seattle-based", but a map should.
        for (first, stop, label), name in zip(entities, sheet.names(entities), strict=True):
            if label in ("GPE", "LOC") and text.startswith("-based", name.end):
                targets[first:stop] = targets[stop : stop + 2] = 0
                targets[first, TAGS["B-LOC"]] = targets[first + 1 : stop, TAGS["I-LOC"]] = 1
                targets[stop : stop + 2, 0] = 1
        features = sheet.features[rows]
        word_ids = np.unique(features[:, 1], return_inverse=True)[1]
        vectors, evidence_ = (torch.tensor(a).bfloat16() for a in (engine.vectors(features), evidence))
        yield Example(vectors, evidence_, torch.tensor(word_ids), torch.tensor(targets[rows]))


def train(data: list[Example]) -> Network:
    torch.manual_seed(0)
    shuffler = random.Random(0)
    network = Network(data[0])
    steps = range(0, len(data), DOCUMENTS_A_STEP)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, EPOCHS * len(steps), pct_start=0.1)
    for epoch in range(EPOCHS):
        shuffler.shuffle(data)
        total = 0.0
        for at in steps:
            batch = [
                e._replace(words=e.words * DOCUMENTS_A_STEP + n)
                for n, e in enumerate(data[at : at + DOCUMENTS_A_STEP])
            ]
            *inputs, targets = map(torch.cat, zip(*batch, strict=True))
            with torch.autocast("cpu"):
                scores = network(*inputs)
            loss = -(scores.float().log_softmax(1) * targets).sum() / targets.sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(steps):.4f}", flush=True)
    return network


def save(network: Network) -> None:
    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    np.savez_compressed(str(corrector.WEIGHTS), **weights)


if __name__ == "__main__":
    labelled = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines()]
    save(train(list(examples([*labelled, *swapped(labelled)]))))
