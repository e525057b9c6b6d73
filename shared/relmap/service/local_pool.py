"""Workers as child processes of a service or a Celery worker, started when first needed."""

import logging
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from relmap.service import logs
from relmap.service.context import Context, Service
from relmap.service.tasks import execute
from relmap.settings import Settings


class LocalPool:
    """A process a task at a time, so that one that dies takes no other task with it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._size = context.settings.workers or min(4, max(2, os.cpu_count() or 2))
        self._idle = [_Worker(context)] if context.settings.warm else []
        self._busy: dict[threading.Thread, _Worker] = {}
        self._closing = False

    def feed(self) -> None:
        while len(self._busy) < self._size and self.start_task():
            pass

    def start_task(self) -> threading.Thread | None:
        """Start a waiting task, however many are running. The thread ends when the task does."""
        if self._closing or not (lease := self._context.leases.claim()):
            return None
        worker = self._take_worker()
        supervisor = threading.Thread(target=self._supervise, args=(worker, lease), daemon=True)
        self._busy[supervisor] = worker
        supervisor.start()
        return supervisor

    def close(self) -> None:
        self._closing = True
        busy = self._busy.copy()
        for worker in [*busy.values(), *self._idle]:
            worker.kill()
        for supervisor in busy:
            supervisor.join()

    def _take_worker(self) -> "_Worker":
        try:
            while not (worker := self._idle.pop()).is_alive():
                pass  # one that died idle must not cost a task an attempt
        except IndexError:
            return _Worker(self._context)
        return worker

    def _supervise(self, worker: "_Worker", lease: str) -> None:
        leases = self._context.leases
        try:
            with leases.renewed(lease, stop=worker.kill):
                worker.run(lease)
            self._idle.append(worker)
        except (EOFError, OSError):
            worker.kill()
            leases.release(lease, count_attempt=not self._closing)
        finally:
            del self._busy[threading.current_thread()]
            self._context.work_arrived.set()


class _Worker:
    def __init__(self, context: Context) -> None:
        spawn = multiprocessing.get_context("spawn")  # numba and onnxruntime do not survive a fork
        self._pipe, far_end = spawn.Pipe()
        arguments = (
            far_end,
            context.service,
            context.settings,
            logging.getLogger("relmap").getEffectiveLevel(),
        )
        self._process = spawn.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        far_end.close()

    def run(self, lease: str) -> None:
        self._pipe.send(lease)
        self._pipe.recv()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection, service: Service, settings: Settings, log_level: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()
    logs.configure(log_level)
    context = Context(service, settings)
    with suppress(EOFError, ConnectionError):
        while True:
            execute(context, pipe.recv())
            pipe.send(None)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
