"""The services, run inside the command's own process."""

import logging
import secrets
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from relmap.client import Client
from relmap.errors import InputError, UnavailableError
from relmap.settings import Settings

if TYPE_CHECKING:
    import uvicorn

SERVICES = ("extractor", "clusterer", "evaluator")


@contextmanager
def connect(*services: str) -> Iterator[Client]:
    """A client for the configured services or, with no address set, for these (or all) started here."""
    with reach(*services) as settings, Client(settings) as client:
        yield client


@contextmanager
def reach(*services: str, private: bool = True, warm: bool = False) -> Iterator[Settings]:
    """Settings under which the services answer. Private ones take a key that only this process knows."""
    settings = Settings()
    if is_remote():
        yield settings
        return
    from relmap.service import logs

    logs.configure(logging.ERROR)
    key = secrets.token_hex() if private else settings.api_key
    settings = settings.model_copy(update={"broker_url": None, "api_key": key, "warm": warm})
    with serving(dict.fromkeys(services or SERVICES, 0), "127.0.0.1", settings) as served:
        yield served


def is_remote() -> bool:
    """Whether the user has given the address of a service."""
    return not Settings().model_fields_set.isdisjoint(f"{service}_url" for service in SERVICES)


@contextmanager
def serving(ports: Mapping[str, int], host: str, settings: Settings) -> Iterator[Settings]:
    """Serve each service on its port (0 for any), and give the settings with their addresses."""
    import uvicorn

    from relmap.service.access import is_loopback

    if not settings.api_key and not is_loopback(host):
        raise InputError(
            f"Anyone who reaches {host} could read and delete your documents.",
            "Set RELMAP_API_KEY to a long random secret, or leave --host out.",
        )
    with ExitStack() as stack:
        sockets = {service: stack.enter_context(_listen(host, port)) for service, port in ports.items()}
        urls = {f"{service}_url": _url(listener) for service, listener in sockets.items()}
        settings = settings.model_copy(update=urls)
        servers: dict[uvicorn.Server, threading.Thread] = {}
        stack.callback(_stop, servers)
        for service, listener in sockets.items():
            app = import_module(f"relmap_{service}.app").create_app(settings)
            config = uvicorn.Config(
                app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=3
            )
            server = uvicorn.Server(config)
            servers[server] = threading.Thread(target=server.run, args=([listener.dup()],), daemon=True)
            servers[server].start()
        while not all(server.started for server in servers):
            if not all(thread.is_alive() for thread in servers.values()):
                raise UnavailableError("A service failed to start.", "The log above says why.")
            time.sleep(0.005)
        yield settings


def wait_for_interrupt() -> None:
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(0.2)  # a signal that lands on another thread would not end a longer wait


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen on {host}:{port}: {error.strerror}.", "Choose another --port."
        ) from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _stop(servers: Mapping["uvicorn.Server", threading.Thread]) -> None:
    for server in servers:
        server.should_exit = True
    for thread in servers.values():
        thread.join()
