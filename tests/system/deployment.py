"""The compose file's containers, as local processes against real Redis and PostgreSQL."""

import json
import os
import random
import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import yaml

from relmap.client import Client
from relmap.settings import Settings
from tests.programs import RELMAP, eventually, free_port

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"
KEY = "a-key-for-tests"

VERBS = ["bought", "acquired", "sued", "was bought by", "merged with", "hired", "never sued"]
FIRMS = ["Google", "Microsoft", "Intel", "Oracle", "Siemens", "Nokia", "Toyota", "Boeing"]


def articles(count, prefix="article"):
    """Documents whose metadata makes every ten of them a chunk."""
    chance = random.Random(0)

    def sentence():
        first, second = chance.sample(FIRMS, 2)
        return f"{first} {chance.choice(VERBS)} {second} in {chance.randrange(1950, 2020)}."

    return [
        {"id": f"{prefix}/{number}", "text": " ".join(sentence() for _ in range(20)), "notes": "x" * 19_000}
        for number in range(count)
    ]


class Group:
    """A command with its children, as a container would hold them."""

    def __init__(self, arguments, variables, log):
        self._arguments, self._variables, self._log = arguments, variables, log
        self.start()

    def start(self):
        with self._log.open("ab") as log:
            environment = os.environ | self._variables
            self.process = subprocess.Popen(
                [*RELMAP, *self._arguments], env=environment, stderr=log, process_group=0
            )

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def logs(self):
        *lines, _unfinished = self._log.read_text().split("\n")
        return [json.loads(line) for line in lines if line.startswith("{")]


class Deployment:
    def __init__(self, folder, postgres, redis):
        self.postgres, self.redis, self.database_url = postgres, redis, postgres.new_database()
        port = free_port(3)
        self._local = {
            r"\$\{RELMAP_API_KEY[^}]*}": KEY,
            r"postgresql://.*@postgres:5432/relmap": self.database_url,
            r"redis://redis:6379/0": redis.url,
            r"//(extractor|clusterer|evaluator):|0\.0\.0\.0": lambda found: (
                "//127.0.0.1:" if found[1] else "127.0.0.1"
            ),
            r"(?:^|(?<=:))800([123])\b": lambda found: str(port + int(found[1]) - 1),
        }
        self.services = yaml.safe_load(COMPOSE.read_text())["services"]
        self.folder = folder
        self.containers = {name: self.start(name) for name, spec in self.services.items() if "build" in spec}
        self.containers["second-worker"] = self.start("extractor-worker", "second-worker")
        urls = {
            f"{name}_url": self.local(f"http://{name}:{8001 + n}")
            for n, name in enumerate(list(self.services)[:3])
        }
        self.settings = Settings(api_key=KEY, **urls)
        self.client = Client(self.settings)

    def local(self, value):
        for pattern, replacement in self._local.items():
            value = re.sub(pattern, replacement, value)
        return value

    def start(self, service, name=None):
        spec, name = self.services[service], name or service
        program, *arguments = map(self.local, spec["command"])
        assert program == "relmap"
        variables = {variable: self.local(value) for variable, value in spec["environment"].items()}
        variables |= {"RELMAP_DATA_DIR": str(self.folder / name), "RELMAP_LEASE_SECONDS": "10"}
        return Group(arguments, variables, self.folder / f"{name}.log")

    def mend(self):
        """Start what has stopped, as the restart policy would."""
        for container in self.containers.values():
            container.signal(signal.SIGCONT)
            if container.process.poll() is not None:
                container.start()
        self.wait_until_ready()

    def wait_until_ready(self):
        for peer in (self.client.extractor, self.client.clusterer, self.client.evaluator):
            eventually(peer.ready)

    def stop(self):
        self.client.close()
        for container in self.containers.values():
            container.kill()
