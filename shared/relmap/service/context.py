"""What a service is, and what its routes and tasks work with."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from relmap.client import Client
from relmap.client.peer import Peer
from relmap.errors import RelmapError
from relmap.service.database import Database
from relmap.service.jobs import JobKind, Jobs, in_use
from relmap.service.leases import Leases
from relmap.settings import Settings


@dataclass(frozen=True)
class Service:
    """All that a worker needs to know of a service."""

    name: str
    migrations: Path
    jobs: Mapping[str, JobKind]


class Context:
    """One process's hold on a service's store, jobs and peers."""

    def __init__(self, service: Service, settings: Settings) -> None:
        self.service, self.settings = service, settings
        self.database = Database(service.name, settings)
        self.jobs = Jobs(self.database, service.jobs, settings.max_queued_jobs)
        self.leases = Leases(self.jobs, settings.lease_seconds)
        self.work_arrived = threading.Event()

    @cached_property
    def client(self) -> Client:
        return Client(self.settings)

    def migrate(self) -> None:
        self.database.migrate(self.service.migrations)


def refuse_if_peer_uses(peer: Peer, resource: str) -> None:
    """Refuse a deletion that would break another service's job. A service also works with no peer."""
    try:
        job = next(peer.jobs(uses=resource), None)
    except RelmapError:
        return
    if job is not None:
        raise in_use(peer.name, job.id, resource)
