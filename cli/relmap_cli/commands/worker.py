"""`relmap worker`."""

from importlib import import_module
from typing import Annotated

import typer

from relmap.errors import InputError
from relmap_cli.commands.serve import ServiceName


def worker(
    service: Annotated[ServiceName, typer.Argument(help="Whose jobs to work on.")],
    processes: Annotated[int, typer.Option(min=1, help="Tasks to work on at once.")] = 1,
) -> None:
    """Work on a service's jobs, through Celery and Redis."""
    from relmap.service import celery_queue, logs
    from relmap.settings import Settings

    settings = Settings()
    if not settings.broker_url:
        raise InputError(
            "A worker needs RELMAP_BROKER_URL, such as redis://localhost:6379/0.",
            "Without it, `relmap serve` does the jobs itself.",
        )
    logs.configure()
    celery_queue.run_worker(import_module(f"relmap_{service}.tasks").SERVICE, settings, processes)
