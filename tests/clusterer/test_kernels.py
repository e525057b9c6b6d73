import multiprocessing
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from relmap_clusterer.core.paper import method as paper
from relmap_clusterer.core.paper.kernels import kernel
from tests.clusterer.bags import zipf_relations

COUNT_COMPILATIONS = """
from relmap_clusterer.core.paper.kernels import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), len(double.stats.cache_misses))
"""


@pytest.mark.parametrize(
    ("blocked", "later_compilations"),
    [([], 0), (["__pycache__"], 0), (["__pycache__", "home"], 0), (["__pycache__", "home", "cache"], 1)],
)
def test_machine_code_is_kept_wherever_it_can_be(tmp_path, blocked, later_compilations):
    (tmp_path / "module.py").write_text(COUNT_COMPILATIONS)
    for name in blocked:
        (tmp_path / name).touch()  # a file in a folder's place stops even root
    folders = {"HOME": "home", "XDG_CACHE_HOME": "home", "RELMAP_CACHE_DIR": "cache"}
    environment = os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, tmp_path / "module.py"]
    runs = [subprocess.check_output(command, env=environment, text=True).split() for _ in range(2)]
    assert runs == [["42", "1"], ["42", str(later_compilations)]]


def test_a_later_run_compiles_nothing():
    script = """
from numba.core import event
from relmap_clusterer.core.paper import method as paper
from tests.clusterer.bags import zipf_relations
with event.install_recorder("numba:compile") as compilations:
    paper.labels(zipf_relations(300), 0.5, 3, 2**30)
print(len(compilations.buffer))
"""
    paper.labels(zipf_relations(100), 0.45, 2.0, 2**30)
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"


def test_other_threads_run_beside_a_kernel():
    @kernel
    def handshake(flags, scratch):
        flags[0] = 1
        for _ in range(10**8):
            scratch[:] = np.ones(1)  # a call that may write to `flags`, so that they are read again
            if flags[1]:
                return True
        return False

    flags, answers = np.zeros(2), []
    thread = threading.Thread(target=lambda: answers.append(handshake(flags, np.zeros(1))))
    thread.start()
    while not flags[0] and thread.is_alive():
        thread.join(0.001)
    flags[1] = 1
    thread.join()
    assert answers == [True]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_cluster_after_its_parent():
    arguments = (zipf_relations(2500), 0.45, 2.0, 2**30)
    expected = paper.labels(*arguments)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(paper.labels, arguments).get(120) == expected
