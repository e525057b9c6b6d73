"""Extraction in several processes, with the same result as in one."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from multiprocessing.connection import Connection

from relmap.errors import UnavailableError
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.settings import Settings
from relmap_extractor.core.pipeline import Extraction, Extractor

BATCH_CHARACTERS = 60_000
BATCHES_AHEAD = 4

_extractor: Extractor
_working = threading.Event()


def extract_in_processes(
    documents: Iterable[Document],
    options: ExtractionOptions,
    settings: Settings,
    workers: int,
    include_rejected: bool = False,
) -> Generator[Extraction, None, None]:
    """Like `Extractor.pipe`. It reads only a little ahead, and closing it stops the processes at once."""
    extractor = Extractor(options, settings)  # faulty options are refused before any process starts
    batches = _batches(documents)
    first = list(islice(batches, 2))
    if workers == 1 or len(first) < 2:
        yield from extractor.pipe(chain(*first, chain.from_iterable(batches)), include_rejected)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pending: deque[Future[list[Extraction]]] = deque()
    try:
        with ProcessPoolExecutor(workers, context, _start, (options, settings, lifeline)) as pool, our_end:
            for batch in chain(first, batches):
                pending.append(pool.submit(_extract, batch, include_rejected))
                if len(pending) > workers * BATCHES_AHEAD:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
    except BrokenProcessPool:
        raise UnavailableError("A worker died, perhaps for lack of memory.", "Try fewer workers.") from None


def slim_down(options: ExtractionOptions, settings: Settings) -> None:
    """Spare a process that only extracts what it will not use. Call this before spaCy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin
    gc.set_threshold(50_000)  # tokens are many, and hold no cycles
    if options.analyzer == "spacy" and settings.spacy_model == "en_core_web_lg":
        sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # spaCy spends a second importing it
    elif sys.modules.get("torch") is None:  # a worker may serve a Stanza corpus next
        sys.modules.pop("torch", None)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.text) + 100) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _start(options: ExtractionOptions, settings: Settings, lifeline: Connection) -> None:
    global _extractor

    def leave_with_parent() -> None:
        lifeline.poll(None)  # returns when the other end is closed, however that comes about
        _working.wait(2)  # leaving halfway through sending a result would hang the pool
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    atexit.register(gc.freeze)  # the parent waits for this process to end
    slim_down(options, settings)
    _extractor = Extractor(options, settings)


def _extract(batch: list[Document], include_rejected: bool) -> list[Extraction]:
    _working.set()
    try:
        return list(_extractor.pipe(batch, include_rejected))
    finally:
        _working.clear()
