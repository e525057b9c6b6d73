"""What a benchmark reports, and how it times a command."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass

RELMAP = (sys.executable, "-m", "relmap_cli")


@dataclass
class Figure:
    """One measurement."""

    measure: str
    value: float | str | None
    baseline: float | str | None = None
    note: str = ""
    """What the baseline is."""


@dataclass
class Cost:
    """What a command took, its children included."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of its largest process."""


def timed(*command: object, env: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end, with its standard output dropped and `env` added to ours."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, env={**os.environ, **(env or {})}
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
