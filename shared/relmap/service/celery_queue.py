"""Celery workers. A message only wakes one, which claims a task in SQL: losing or doubling it is harmless."""

from contextlib import ExitStack, closing

from celery import Celery, signals

from relmap.service.context import Context, Service
from relmap.service.dispatch import dispatching
from relmap.service.local_pool import LocalPool
from relmap.settings import Settings

TASK = "relmap.work"
BACKLOG = 64  # messages enough to keep any number of workers busy until the next feeding


def _celery(service: Service, settings: Settings) -> Celery:
    app = Celery("relmap", broker=settings.broker_url, set_as_current=False)
    app.conf.update(
        task_default_queue=f"relmap.{service.name}",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # touches no task of ours; spares a warning
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            # An acknowledgement that fails to reach Redis would take up the worker's prefetch slot for good.
            "ack_emulation": False,
            "socket_timeout": 3,
            "socket_connect_timeout": 3,
            "socket_keepalive": True,
        },
    )
    return app


class CeleryQueue:
    """Keeps a message in Redis for each waiting task."""

    def __init__(self, context: Context) -> None:
        self._context, self._app = context, _celery(context.service, context.settings)

    def feed(self) -> None:
        if wanted := min(BACKLOG, self._context.leases.waiting()):
            with self._app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                queued = connection.default_channel.queue_declare(self._app.conf.task_default_queue)
                for _ in range(wanted - queued.message_count):
                    self._app.send_task(TASK, connection=connection)

    def close(self) -> None:
        self._app.close()


def run_worker(service: Service, settings: Settings, processes: int) -> None:
    """Work on a service's tasks until stopped."""
    app = _celery(service, settings)
    context = Context(service, settings)
    context.migrate()
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    alive = settings.data_dir / "worker-alive"  # for a container's health check
    with closing(LocalPool(context)) as pool, ExitStack() as stack:

        def work() -> None:
            if supervisor := pool.start_task():
                supervisor.join()

        app.task(name=TASK)(work)
        # Workers feed the queue too, so that jobs go on while the API is down.
        signals.worker_ready.connect(
            lambda **_: stack.enter_context(dispatching(context, alive.touch)), weak=False
        )
        signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing ours
        # Celery's own processes are forked amid our threads, and it crashes if one dies as Redis reconnects.
        worker = app.Worker(
            pool_cls="threads",
            concurrency=processes,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
    raise SystemExit(worker.exitcode)
