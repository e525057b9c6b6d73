"""Handing waiting tasks to workers."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from relmap.service.context import Context

log = logging.getLogger(__name__)


class Workers(Protocol):
    """The local pool, or Celery."""

    def feed(self) -> None:
        """Get idle workers started on waiting tasks."""

    def close(self) -> None: ...


@contextmanager
def dispatching(context: Context, on_success: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Feed the workers when work arrives, and twice a second for lost messages and expired leases."""
    workers: Workers
    if context.settings.broker_url:
        from relmap.service.celery_queue import CeleryQueue

        workers = CeleryQueue(context)
    else:
        from relmap.service.local_pool import LocalPool

        workers = LocalPool(context)
    stopped = threading.Event()

    def feed() -> None:
        failing = False
        while not stopped.is_set():
            context.work_arrived.clear()
            try:
                workers.feed()
                on_success()
                failing = False
            except Exception as error:
                if not failing:
                    log.warning(
                        "jobs are waiting for the database or the broker", extra={"error": str(error)}
                    )
                failing = True
            context.work_arrived.wait(0.5)

    thread = threading.Thread(target=feed, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        context.work_arrived.set()
        thread.join(5)
        workers.close()
