import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from fastapi.testclient import TestClient

from relmap.errors import ConflictError
from relmap.service.context import Context
from relmap.service.jobs import Submission
from relmap.service.leases import LeaseLostError
from relmap.service.tasks import Task, execute
from relmap.settings import Settings
from tests.programs import Redis, eventually, is_gone
from tests.shared.toy_service import SERVICE, create_app

ROOT = Path(__file__).parents[2]


@contextmanager
def toy_service(folder, processes=1, **broker_and_database):
    """The API on the local pool, or if there is a broker with one Celery worker, as its `worker`."""
    values = {"data_dir": folder, "lease_seconds": 2, "workers": processes, "max_queued_jobs": 3}
    values |= broker_and_database
    api = TestClient(create_app(Settings(**values)), base_url="http://localhost")
    with ExitStack() as stack:
        if broker_and_database:
            variables = {f"RELMAP_{name.upper()}": str(value) for name, value in values.items()}
            command = [sys.executable, "-m", "tests.shared.toy_service", str(processes)]
            api.worker = stack.enter_context(subprocess.Popen(command, env=os.environ | variables, cwd=ROOT))
            stack.callback(api.worker.kill)
        yield stack.enter_context(api)


@pytest.fixture(scope="module")
def redis():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def celery_api(tmp_path_factory, redis, postgres):
    folder = tmp_path_factory.mktemp("toy")
    with toy_service(folder, broker_url=redis.url, database_url=postgres.new_database()) as api:
        yield api


@pytest.fixture(scope="module")
def local_api(tmp_path_factory):
    with toy_service(tmp_path_factory.mktemp("toy")) as api:
        yield api


@pytest.fixture(params=["local_api", "celery_api"])
def api(request):
    return request.getfixturevalue(request.param)


def start(api, *actions):
    return api.post("/v1/toys", json=actions).json()["id"]


def outcome(api, job):
    return api.get(f"/v1/jobs/{job}", params={"wait": 120}).json()


def wait_until_blocking(api, job):
    eventually(lambda: api.get(f"/v1/jobs/{job}").json()["progress"]["stage"] == "blocking")


def test_a_job_succeeds_when_all_its_tasks_have(api):
    job = outcome(api, start(api, "pass", "pass", "pass"))
    assert (job["status"], job["result_url"], job["progress"]["done"]) == ("succeeded", "/result", 3)
    assert api.delete(f"/v1/jobs/{job['id']}").status_code == 204
    assert api.get(f"/v1/jobs/{job['id']}").status_code == 404


def test_an_error_fails_the_job_with_its_message(api):
    job = outcome(api, start(api, "refuse", "pass"))
    assert (job["status"], job["error"]) == ("failed", "That cannot be done. Ask for less.")


def test_a_job_that_kills_its_worker_fails_after_three_attempts(api, tmp_path):
    job = outcome(api, start(api, f"die {tmp_path / 'attempts'}"))
    assert (job["status"], (tmp_path / "attempts").read_text()) == ("failed", "xxx")
    assert "died 3 times" in job["error"]
    assert outcome(api, start(api, "pass"))["status"] == "succeeded"


def test_a_small_job_passes_a_large_one(api, tmp_path):
    log = tmp_path / "log"
    large = start(api, f"block {tmp_path / 'go'}", *[f"log {log}"] * 5)
    small = start(api, f"log {log}")
    (tmp_path / "go").touch()
    assert outcome(api, large)["status"] == "succeeded"
    assert log.read_text().split() == [small] + [large] * 5


def test_cancel_frees_the_worker_and_a_full_queue_refuses_more(api, tmp_path):
    jobs = [start(api, f"block {tmp_path / 'never'}") for _ in range(3)]
    wait_until_blocking(api, jobs[0])
    assert api.post("/v1/toys", json=["pass"]).status_code == 429
    assert api.delete(f"/v1/jobs/{jobs[0]}").status_code == 409
    assert len(api.get("/v1/jobs", params={"uses": "box"}).json()["items"]) == 3
    metrics = api.get("/metrics").text
    assert "relmap_queue_depth 3.0" in metrics
    assert "relmap_oldest_job_age_seconds 0.0\n" not in metrics
    assert {api.post(f"/v1/jobs/{job}/cancel").json()["status"] for job in jobs} == {"canceled"}
    assert outcome(api, start(api, "pass"))["status"] == "succeeded"


def test_cancel_stops_work_that_never_reports_progress(api, tmp_path):
    job = start(api, f"hang {tmp_path / 'began'}")
    eventually((tmp_path / "began").exists)
    api.post(f"/v1/jobs/{job}/cancel")
    assert outcome(api, start(api, "pass"))["status"] == "succeeded"


def test_a_worker_that_died_idle_costs_no_attempt(api, tmp_path):
    outcome(api, start(api, f"pid {tmp_path / 'pid'}"))
    worker = psutil.Process(int((tmp_path / "pid").read_text()))
    worker.kill()
    eventually(lambda: is_gone(worker))
    assert outcome(api, start(api, f"die {tmp_path / 'attempts'}"))["status"] == "failed"
    assert (tmp_path / "attempts").read_text() == "xxx"


def test_a_worker_goes_on_after_redis_missed_an_acknowledgement(celery_api, redis, tmp_path):
    api = celery_api
    job = start(api, f"block {tmp_path / 'go'}", "pass", "pass")
    wait_until_blocking(api, job)
    time.sleep(2)  # the busy worker fetches its next message, which it acknowledges on starting it
    redis.stop()
    (tmp_path / "go").touch()
    eventually(lambda: api.get(f"/v1/jobs/{job}").json()["progress"]["done"])
    time.sleep(1)
    redis.start()
    assert outcome(api, job)["status"] == "succeeded"


@pytest.fixture
def worker_of_two(tmp_path, postgres):
    """A Redis, and an API whose one worker has two processes."""
    with ExitStack() as stack:
        stack.callback((redis := Redis()).stop)
        stores = {"broker_url": redis.url, "database_url": postgres.new_database()}
        yield redis, stack.enter_context(toy_service(tmp_path, processes=2, **stores))


def test_a_worker_goes_on_whole_after_a_process_died_as_redis_dropped_it(worker_of_two, tmp_path):
    redis, api = worker_of_two
    job = start(api, f"fade {tmp_path / 'dying'}")
    eventually((tmp_path / "dying").exists)
    time.sleep(0.2)  # for the worker to notice
    redis.drop_clients()
    assert outcome(api, job)["status"] == "succeeded"
    (tmp_path / "met").mkdir()
    assert outcome(api, start(api, *[f"meet 2 {tmp_path / 'met'}"] * 2))["status"] == "succeeded"


def test_a_worker_told_to_stop_while_redis_is_down_finishes_its_task(worker_of_two, tmp_path):
    redis, api = worker_of_two
    job = start(api, f"block {tmp_path / 'go'}")
    wait_until_blocking(api, job)
    children = psutil.Process(api.worker.pid).children()
    redis.stop()
    api.worker.terminate()
    with pytest.raises(subprocess.TimeoutExpired):
        api.worker.wait(1)
    (tmp_path / "go").touch()
    assert api.worker.wait(120) == 0
    assert outcome(api, job)["status"] == "succeeded"
    eventually(lambda: all(map(is_gone, children)))


def test_a_task_delivered_twice_is_committed_once(store_settings):
    context = Context(SERVICE, store_settings)
    context.migrate()
    with context.database.write() as connection:
        job = context.jobs.submit(connection, Submission("toy", [b"pass", b"pass"], uses=["box"]))
    with context.database.write() as connection, pytest.raises(ConflictError):
        context.jobs.refuse_if_used(connection, "box")

    stale = Task(context, lease := context.leases.claim())
    context.leases.release(lease)  # as when its worker stalls
    execute(context, again := context.leases.claim())
    execute(context, again)
    with pytest.raises(LeaseLostError), stale.commit("/stale", done=1):
        pass
    assert context.jobs.get(job.id).progress.done == 1

    execute(context, context.leases.claim())
    assert context.leases.claim() is None
    assert (context.jobs.get(job.id).status, context.jobs.get(job.id).progress.done) == ("succeeded", 2)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.xfail("mounting a tmpfs takes a privilege that even root may lack")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.parametrize("claimed", [False, True])
def test_a_disk_without_a_byte_to_spare_fails_the_job(small_disk, claimed):
    context = Context(SERVICE, Settings(data_dir=small_disk))
    context.migrate()

    def submit():
        with context.database.write() as connection:
            return context.jobs.submit(connection, Submission("toy", [b"pass"])).id

    job = submit()
    lease = claimed and context.leases.claim()
    with suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(4 * 2**20))
    if lease:
        execute(context, lease)
    assert context.leases.claim() is None
    assert (context.jobs.get(job).status, "disk is full" in context.jobs.get(job).error) == ("failed", True)

    (small_disk / "filler").unlink()
    job = submit()
    execute(context, context.leases.claim())
    assert context.jobs.get(job).status == "succeeded"
