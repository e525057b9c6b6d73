"""Real programs for the tests to talk to, each on a free loopback port."""

import itertools
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

RELMAP = [sys.executable, "-m", "relmap_cli"]

# A port is free until its program starts, so parallel test processes draw from ranges of their own.
_LANE = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 4
_PORTS = range(10_000 + 5000 * _LANE, 15_000 + 5000 * _LANE, 5)
_unused_ports = itertools.cycle(random.SystemRandom().sample(_PORTS, len(_PORTS)))


def free_port(run=1):
    """The first of up to five free ports, below the range from which the system hands them out."""
    while True:
        first = next(_unused_ports)
        try:
            for port in range(first, first + run):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first


def eventually(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def is_gone(process):
    try:  # a process shows as a zombie while its other threads are still ending
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def require(program, *folders):
    path = shutil.which(program, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    return path or pytest.skip(f"{program} is not installed")


class Redis:
    def __init__(self):
        self._program, self.port = require("redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def signal(self, number):
        self._process.send_signal(number)

    def drop_clients(self):
        with redis.Redis.from_url(self.url) as client:
            client.client_kill_filter(_type="normal")

    def stop(self):
        self._process.kill()
        self._process.wait()


class Postgres:
    def __init__(self):
        self._programs = Path(require("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).parent
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="relmap-postgres-")), free_port()
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run(
            "initdb", "--auth=trust", "--username=relmap", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        server, name = f"postgresql://relmap@127.0.0.1:{self.port}", f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def program(self, name):
        return self._programs / name

    def _run(self, program, *arguments):
        command = [self.program(program), "-D", self.folder, *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
