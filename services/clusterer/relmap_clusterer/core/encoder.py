"""Word vectors in context, from a transformer encoder on onnxruntime."""

import functools
import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relmap.errors import InputError, UnavailableError
from relmap.progress import Progress, silent
from relmap.settings import Settings

Vectors = NDArray[np.float32]

TOKENS_A_BATCH = 512
MAX_PIECE_TOKENS = 40


class Marked(NamedTuple):
    """A text, cut around the words whose vector is wanted."""

    before: str
    words: str
    after: str


class Encoder:
    """An ONNX model with its `tokenizer.json`. A text's vector depends on nothing but that text."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead, which keeps sums in one order
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a class of errors
            raise InputError(
                f"The encoder in {tokenizer.parent} cannot be loaded: {error}.",
                "Download it again, or set RELMAP_ENCODER to another.",
            ) from error
        self._inputs = {item.name for item in self._session.get_inputs()}
        frame = self._tokenizer.encode("", padding=None).ids
        self._opening, self._closing = frame[:-1], frame[-1:]

    def encode(self, texts: Sequence[Marked], progress: Progress = silent) -> Vectors:
        """The mean vector of each text's marked words."""
        rows = [self._tokens(text) for text in texts]
        order = sorted(range(len(rows)), key=lambda index: len(rows[index][0]))
        batches: list[list[int]] = []
        for length, run in itertools.groupby(order, key=lambda index: len(rows[index][0])):
            same, size = list(run), max(1, TOKENS_A_BATCH // length)
            batches.extend(same[start : start + size] for start in range(0, len(same), size))
        vectors: list[Vectors] = []
        with ThreadPoolExecutor(2) as pool:
            for result in pool.map(lambda batch: self._run([rows[index] for index in batch]), batches):
                vectors.extend(result)
                progress("encode", len(vectors), len(rows))
        return np.stack(vectors)[np.argsort(order)]

    def _tokens(self, text: Marked) -> tuple[list[int], slice]:
        before, words, after = (
            self._tokenizer.encode(piece, add_special_tokens=False, padding=None, truncation=None).ids
            for piece in text
        )
        before, words = self._opening + before[-MAX_PIECE_TOKENS:], words[:MAX_PIECE_TOKENS]
        tokens = before + words + after[:MAX_PIECE_TOKENS] + self._closing
        return tokens, slice(len(before), len(before) + len(words)) if words else slice(None)

    def _run(self, rows: list[tuple[list[int], slice]]) -> list[Vectors]:
        ids = np.array([tokens for tokens, _ in rows], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return [state[marked].mean(axis=0) for state, (_, marked) in zip(states, rows, strict=True)]


def download(settings: Settings) -> tuple[Path, Path]:
    """The model and tokenizer files of `settings.encoder`, fetched only if they are not here yet."""
    from huggingface_hub import hf_hub_download

    def fetch(name: str) -> Path:
        try:
            return Path(hf_hub_download(settings.encoder, name, local_files_only=True))
        except OSError:
            try:
                return Path(hf_hub_download(settings.encoder, name))
            except Exception as error:
                raise UnavailableError(f"Cannot download {settings.encoder}.") from error

    return fetch("onnx/model.onnx"), fetch("tokenizer.json")


def load(settings: Settings) -> Encoder:
    """The configured encoder, loaded once a process."""
    return _load(*download(settings))


_load = functools.lru_cache(maxsize=1)(Encoder)
