"""How numba kernels are compiled and spread over threads.

Threads are Python's own, since numba's OpenMP pool does not survive a fork.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, cast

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


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # numba tries the package's folder and then the home folder. A container may allow neither.
    for folder in (numba.config.CACHE_DIR, None):
        numba.config.CACHE_DIR = str(Settings().cache_dir / "numba") if folder is None else folder
        try:
            compiled.enable_caching()
        except RuntimeError:
            continue
        break
    return cast(Function, compiled)


def thread_count() -> int:
    """The cores that this process may use, unless NUMBA_NUM_THREADS says otherwise."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_threads(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """Yield the results in order. Tasks that have not started are dropped if the caller stops."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(work, tasks)
