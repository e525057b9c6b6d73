"""Encoded vectors kept on disk, so that refreshing a map encodes only its new wordings.

The file holds hashes and vectors, and no text. Losing it costs time and changes no result.
"""

import contextlib
import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relmap.progress import Progress
from relmap.settings import Settings
from relmap_clusterer.core.semantic import encoder
from relmap_clusterer.core.semantic.encoder import Marked, Vectors

MAX_ENTRIES = 100_000


def encode(texts: Sequence[Marked], keep: Sequence[bool], settings: Settings, progress: Progress) -> Vectors:
    """The vector of each text. Only those marked in `keep` are written to disk."""
    files = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in encoder.download(settings)]
    path = settings.cache_dir / "vectors" / f"{_hash(files):016x}.npy"
    keys = np.array([_hash(tuple(text)) for text in texts], np.uint64)
    known = _read(path)
    missing = np.flatnonzero(~np.isin(keys, [] if known is None else known["key"]))
    if known is None or len(missing):
        vectors = encoder.load(settings).encode([texts[index] for index in missing.tolist()], progress)
        fresh = np.empty(len(missing), [("key", np.uint64), ("vector", np.float16, vectors.shape[1:])])
        fresh["key"], fresh["vector"] = keys[missing], vectors
        known = fresh if known is None else np.concatenate([known, fresh])
        private = keys[missing][~np.array(keep)[missing]]
        if len(private) < len(missing):
            used_last = np.argsort(np.isin(known["key"], keys), kind="stable")
            _write(path, known[used_last[~np.isin(known["key"][used_last], private)][-MAX_ENTRIES:]])
    order = np.argsort(known["key"])
    found: Vectors = known["vector"][order[np.searchsorted(known["key"][order], keys)]].astype(np.float32)
    return found


def _hash(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest())


def _read(path: Path) -> NDArray[Any] | None:
    try:
        entries: NDArray[Any] = np.load(path)
    except (OSError, ValueError, EOFError):
        return None
    return entries


def _write(path: Path, entries: NDArray[Any]) -> None:
    """Whole or not at all: several jobs share the file, and the folder may be read-only."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            np.save(draft := Path(folder, path.name), entries)
            draft.chmod(0o600)
            draft.replace(path)
