"""Word vectors in context, from a transformer encoder on onnxruntime."""

import functools
import itertools
import os
import re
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
MAX_THREADS = 8
MODEL_FILES = ("onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
_REMEDY = f"RELMAP_ENCODER takes a hub name or a folder with {MODEL_FILES[0]} and {TOKENIZER_FILE}."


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

    def encode(self, texts: Sequence[Marked], progress: Progress = silent) -> NDArray[np.float16]:
        """The mean vector of each text's marked words, in half precision."""
        rows = [self._tokens(text) for text in texts]
        order = sorted(range(len(rows)), key=lambda index: len(rows[index][0]))
        batches: list[list[int]] = []
        for length, run in itertools.groupby(order, key=lambda index: len(rows[index][0])):
            same, size = list(run), max(1, TOKENS_A_BATCH // length)
            batches.extend(same[start : start + size] for start in range(0, len(same), size))
        vectors: dict[int, NDArray[np.float16]] = {}
        with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool:
            results = pool.map(lambda batch: self._run([rows[index] for index in batch]), batches)
            for batch, result in zip(batches, results, strict=True):
                vectors.update(zip(batch, np.array(result, np.float16), strict=True))
                progress("encoding", len(vectors), len(rows))
        return np.stack([vectors[index] for index in range(len(rows))])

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
    """The model and tokenizer files of `settings.encoder`. The network is used only if they are not here."""
    name = settings.encoder
    if (folder := Path(name).expanduser()).is_dir():
        models = [folder / file for file in MODEL_FILES if (folder / file).is_file()]
        if not models or not (folder / TOKENIZER_FILE).is_file():
            raise InputError(f"{folder} is not an ONNX encoder.", _REMEDY)
        return models[0], folder / TOKENIZER_FILE
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise InputError(f"The encoder {name} is neither a folder nor a name on Hugging Face.", _REMEDY)
    folder = settings.cache_dir / "encoders" / name
    model, tokenizer = folder / MODEL_FILES[0], folder / TOKENIZER_FILE
    if not (model.is_file() and tokenizer.is_file()):
        _fetch(name, folder)
    return model, tokenizer


def _fetch(name: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    try:
        for file in (TOKENIZER_FILE, MODEL_FILES[0]):
            hf_hub_download(name, file, local_dir=folder)
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise UnavailableError(
            f"The encoder {name} is not in {folder} and could not be downloaded: {reason}.",
            f"Run `relmap download` with a network, or use `--method paper`. {_REMEDY}",
        ) from error


def load(settings: Settings) -> Encoder:
    """The configured encoder, loaded once a process."""
    return _load(*download(settings))


_load = functools.lru_cache(maxsize=1)(Encoder)
