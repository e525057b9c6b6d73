import resource
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from relmap.client import Client
from relmap.errors import JobFailedError
from relmap.settings import Settings
from relmap_extractor.core import extract
from tests.programs import eventually, free_port, is_gone
from tests.system.deployment import Group, articles

ARTICLES = articles(120)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("embedded")


@pytest.fixture(scope="module")
def port():
    return free_port(3)


@pytest.fixture(scope="module")
def server(folder, port):
    variables = {"RELMAP_DATA_DIR": str(folder), "RELMAP_LEASE_SECONDS": "4", "RELMAP_WORKERS": "1"}
    server = Group(["serve", "--port", str(port)], variables, folder / "log")
    yield server
    server.kill()


@pytest.fixture
def extractor(server, port):
    with Client(Settings(extractor_url=f"http://127.0.0.1:{port}")) as client:
        eventually(client.extractor.ready)
        yield client.extractor


def assert_whole(extractor, name):
    assert [r.model_copy(update={"added_at": None}) for r in extractor.relations(name)] == extract(ARTICLES)


@pytest.mark.parametrize("how", ["kill -9", "Ctrl-C"])
def test_a_stopped_server_leaves_no_process_and_resumes_its_job(server, extractor, how):
    job = extractor.add_documents(how, ARTICLES)
    eventually(lambda: extractor.job(job.id).progress.done)
    children = psutil.Process(server.process.pid).children(recursive=True)
    if how == "Ctrl-C":
        server.signal(signal.SIGINT)
    else:
        server.process.kill()
    assert server.process.wait(60) == (0 if how == "Ctrl-C" else -signal.SIGKILL)
    assert children
    eventually(lambda: all(map(is_gone, children)), 30)
    server.start()
    eventually(extractor.ready)
    assert extractor.wait(job).documents.added == len(ARTICLES)
    assert_whole(extractor, how)


def test_a_full_disk_fails_the_job_and_damages_nothing(server, extractor, folder):
    extractor.wait(extractor.add_documents("full", ARTICLES[:10]))
    processes = psutil.Process(server.process.pid).children()
    # Caught at the end of its last task, a worker would keep the database locked.
    eventually(lambda: all(process.status() == psutil.STATUS_SLEEPING for process in processes))
    for process in processes:
        process.suspend()
    job = extractor.add_documents("full", ARTICLES)
    room = (folder / "extractor.sqlite-wal").stat().st_size + 600_000
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        process.resume()
    with pytest.raises(JobFailedError, match="disk"):
        extractor.wait(job)
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    with closing(sqlite3.connect(folder / "extractor.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert extractor.corpus("full").documents >= 10
    extractor.wait(extractor.add_documents("full", ARTICLES))
    assert_whole(extractor, "full")


def test_32_clients_at_once_get_what_each_would_alone(extractor):
    requests = [[article["text"]] for article in ARTICLES[:32]]
    with ThreadPoolExecutor(32) as pool:
        answers = pool.map(extractor.extract, requests)
        assert extractor.request("GET", "/health").json()["status"] == "ok"
        assert list(answers) == [extractor.extract(request) for request in requests]


def test_any_address_but_loopback_needs_a_key(relmap):
    done = relmap("serve", "--host", "0.0.0.0")
    assert (done.returncode, "RELMAP_API_KEY" in done.stderr) == (1, True)


def test_a_port_in_use_is_named(relmap, extractor, port):
    done = relmap("serve", "--port", port)
    assert (done.returncode, f":{port}" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("RELMAP_DATABASE_URL", "postgresql://relmap:secret@127.0.0.1:{unused}/relmap"),
        ("RELMAP_DATABASE_URL", "secret"),
        ("RELMAP_BROKER_URL", "localhost:6379"),
        ("RELMAP_API_KEY", "secret\u2019s"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(relmap, variable, value):
    done = relmap("serve", "evaluator", "--port", free_port(), **{variable: value.format(unused=free_port())})
    assert (done.returncode, variable in done.stderr, "secret" in done.stderr) == (1, True, False)
