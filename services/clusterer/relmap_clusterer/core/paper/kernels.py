"""How numba kernels are compiled and spread over threads.

Threads are Python's own, since numba's OpenMP pool does not survive a fork.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from relmap.settings import Settings

Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float32]

Function = TypeVar("Function", bound=Callable[..., object])
Task = TypeVar("Task")
Result = TypeVar("Result")

_CONFIG: Any = numba.config


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # numba can write neither beside the source nor in the home folder
        _CONFIG.CACHE_DIR = str(Settings().cache_dir / "numba")
        with suppress(RuntimeError):
            compiled.enable_caching()
    return cast(Function, compiled)


def in_threads(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Yield the results in order, from a thread for each core. Stopping drops the tasks not begun."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(_CONFIG.NUMBA_NUM_THREADS) as pool:
        yield from pool.map(work, tasks)
