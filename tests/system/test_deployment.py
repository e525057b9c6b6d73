import json
import os
import signal
import subprocess
import uuid

import httpx
import psycopg
import pytest

from relmap import tracing
from relmap.client import Client
from relmap.errors import ConflictError, UnauthorizedError
from relmap_extractor.core import extract
from tests.programs import Postgres, Redis, eventually, require
from tests.system.deployment import COMPOSE, Deployment, articles

ARTICLES = articles(120)
NEVER = 10**12
WORKERS = ("extractor-worker", "second-worker")


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    postgres, redis = Postgres(), Redis()  # its own, as tests restart them
    deployment = Deployment(tmp_path_factory.mktemp("deployment"), postgres, redis)
    try:
        yield deployment
    finally:
        deployment.stop()
        redis.stop()
        postgres.remove()


@pytest.fixture(autouse=True)
def _mend_what_the_last_test_broke(deployment):
    deployment.mend()


@pytest.fixture(scope="module")
def undisturbed():
    return extract(ARTICLES)


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.fixture
def extractor(deployment):
    return deployment.client.extractor


def halfway(deployment, name):
    """A job that both workers have begun. Its last task waits for `let_go`, however fast they are."""
    extractor = deployment.client.extractor
    with psycopg.connect(deployment.database_url) as connection:
        connection.execute("LOCK TABLE extractor_documents")
        job = extractor.add_documents(name, ARTICLES)
        last = "SELECT max(id) FROM extractor_tasks"
        connection.execute(f"UPDATE extractor_tasks SET available_at = {NEVER} WHERE id = ({last})")
        eventually(lambda: all(tasks_started(deployment, job, [worker]) for worker in WORKERS))
    eventually(lambda: extractor.job(job.id).progress.done)
    return job


def let_go(deployment):
    with psycopg.connect(deployment.database_url) as connection:
        connection.execute(f"UPDATE extractor_tasks SET available_at = 0 WHERE available_at = {NEVER}")


def tasks_started(deployment, job, workers=WORKERS):
    return sum(line.get("job") == job.id for name in workers for line in deployment.containers[name].logs())


def assert_whole(deployment, job, name, expected):
    extractor = deployment.client.extractor
    let_go(deployment)
    assert extractor.wait(job).documents.added == len(ARTICLES)
    with extractor.export(name) as export:
        assert [relation.model_copy(update={"added_at": None}) for relation in export.relations] == expected
    with psycopg.connect(deployment.database_url) as connection:
        query = (
            "SELECT count(*) FROM extractor_documents, extractor_corpora c WHERE c.key = corpus AND name = %s"
        )
        assert connection.execute(query, [name]).fetchone() == (len(ARTICLES),)


def test_docker_compose_accepts_the_file_and_has_no_default_key():
    command = [
        require("docker-compose"),
        "--file",
        COMPOSE,
        "--env-file",
        os.devnull,
        "config",
        "--format",
        "json",
    ]
    assert "make up" in subprocess.run(command, capture_output=True, text=True).stderr
    secrets = {"RELMAP_API_KEY": "key", "POSTGRES_PASSWORD": "password"}
    for service in json.loads(subprocess.check_output(command, env=os.environ | secrets))[
        "services"
    ].values():
        assert service["restart"] == "unless-stopped"
        assert service["healthcheck"]["test"]
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))


def test_the_main_job_with_one_request_id_throughout(deployment, extractor, name, undisturbed):
    client = deployment.client
    assert_whole(deployment, extractor.add_documents(name, ARTICLES), name, undisturbed)
    token = tracing.request_id.set("follow-me")
    job = client.clusterer.cluster(name)
    tracing.request_id.reset(token)
    clustering = client.clusterer.wait(job).result_id
    assignments = client.clusterer.assignments(clustering)
    assert set(assignments) == {relation.id for relation in undisturbed}
    evaluation = client.evaluator.wait(client.evaluator.start_evaluation(clustering, None))
    assert client.evaluator.evaluation(evaluation.result_id).internal
    for container in ("clusterer", "clusterer-worker", "extractor"):
        assert any(line["request_id"] == "follow-me" for line in deployment.containers[container].logs())


def test_the_key_is_needed_and_the_health_checks_pass(deployment):
    with (
        Client(deployment.settings.model_copy(update={"api_key": None})) as stranger,
        pytest.raises(UnauthorizedError),
    ):
        list(stranger.extractor.corpora())
    for service in ("extractor", "clusterer", "evaluator"):
        url = deployment.local(deployment.services[service]["healthcheck"]["test"][-1]).split("'")[1]
        assert httpx.get(url).status_code == 200
    check = deployment.services["extractor-worker"]["healthcheck"]["test"][1].replace("$$", "$")
    environment = os.environ | {"RELMAP_DATA_DIR": str(deployment.folder / "extractor-worker")}
    eventually(lambda: subprocess.run(check, shell=True, env=environment).returncode == 0)


def test_a_worker_killed_in_mid_job(deployment, extractor, name, undisturbed):
    job = halfway(deployment, name)
    workers = [deployment.containers[worker] for worker in WORKERS]
    for worker in workers:
        worker.kill()
    assert extractor.job(job.id).status == "running"
    for worker in workers:
        worker.start()
    assert_whole(deployment, job, name, undisturbed)
    assert 12 <= tasks_started(deployment, job) <= 14  # finished chunks are not done again


def test_the_api_killed_just_after_its_202(deployment, extractor, name, undisturbed):
    job = extractor.add_documents(name, ARTICLES)
    deployment.containers["extractor"].kill()
    deployment.containers["extractor"].start()
    deployment.wait_until_ready()
    assert_whole(deployment, job, name, undisturbed)


def test_redis_restarted_empty(deployment, extractor, name, undisturbed):
    job = halfway(deployment, name)
    deployment.redis.stop()
    deployment.redis.start()
    assert_whole(deployment, job, name, undisturbed)


def test_redis_down_at_submission(deployment, extractor, name, undisturbed):
    deployment.redis.stop()
    job = extractor.add_documents(name, ARTICLES)
    assert not extractor.job(job.id, wait=1).finished
    with pytest.raises(ConflictError):
        extractor.delete_corpus(name)
    deployment.redis.start()
    assert_whole(deployment, job, name, undisturbed)


def test_redis_frozen_at_submission(deployment, extractor, name, undisturbed):
    deployment.redis.signal(signal.SIGSTOP)
    try:
        job = extractor.add_documents(name, ARTICLES)
        assert not extractor.job(job.id, wait=5).finished  # longer than the sockets' timeout
        assert extractor.ready()
    finally:
        deployment.redis.signal(signal.SIGCONT)
    assert_whole(deployment, job, name, undisturbed)


def test_a_worker_told_to_stop_finishes_its_task_first(deployment, extractor, name, undisturbed):
    job = halfway(deployment, name)
    worker = deployment.containers["second-worker"]
    worker.process.terminate()
    assert worker.process.wait(120) == 0
    assert_whole(deployment, job, name, undisturbed)
    assert tasks_started(deployment, job) == 12


def test_postgres_restarted(deployment, extractor, name, undisturbed):
    job = halfway(deployment, name)
    deployment.postgres.stop()
    assert not extractor.ready()
    deployment.postgres.start()
    deployment.wait_until_ready()
    assert_whole(deployment, job, name, undisturbed)


def test_a_stalled_workers_task_is_done_twice_and_stored_once(deployment, extractor, name, undisturbed):
    job = halfway(deployment, name)
    stalled = deployment.containers["second-worker"]
    stalled.signal(signal.SIGSTOP)
    let_go(deployment)
    extractor.job(job.id, wait=20)
    stalled.signal(signal.SIGCONT)
    assert_whole(deployment, job, name, undisturbed)


def test_a_clustering_waits_for_a_peer_that_is_down(deployment, extractor, name):
    clusterer = deployment.client.clusterer
    extractor.wait(extractor.add_documents(name, ARTICLES[:5]))
    deployment.containers["extractor"].kill()
    job = clusterer.cluster(name)
    eventually(lambda: "extractor" in clusterer.job(job.id).progress.stage)
    deployment.containers["extractor"].start()
    assignments = clusterer.assignments(clusterer.wait(job).result_id)
    assert assignments == clusterer.assignments(
        clusterer.wait(clusterer.cluster(extract(ARTICLES[:5]))).result_id
    )


def test_a_clustering_is_not_deleted_under_an_evaluation(deployment, extractor, name):
    client, worker = deployment.client, deployment.containers["evaluator-worker"]
    extractor.wait(extractor.add_documents(name, ARTICLES[:1]))
    clustering = client.clusterer.wait(client.clusterer.cluster(name)).result_id
    worker.signal(signal.SIGSTOP)
    job = client.evaluator.start_evaluation(clustering, None)
    with pytest.raises(ConflictError):
        client.clusterer.delete_clustering(clustering)
    worker.signal(signal.SIGCONT)
    client.evaluator.wait(job)
    client.clusterer.delete_clustering(clustering)


def test_the_last_submission_wins_and_a_clustering_sees_no_half_batch(deployment, extractor, name):
    clusterer, large = deployment.client.clusterer, halfway(deployment, name)
    later = {"id": ARTICLES[-1]["id"], "text": "Nokia sued Intel."}
    assert extractor.wait(extractor.add_documents(name, [later])).documents.added == 1
    clustering = clusterer.clustering(clusterer.wait(clusterer.cluster(name)).result_id)
    assert not extractor.job(large.id).finished
    let_go(deployment)
    assert (clustering.revision, clustering.relations) == (1, 1)
    extractor.wait(large)
    assert extractor.document(name, later["id"]).text == later["text"]
    assert (extractor.corpus(name).documents, extractor.corpus(name).revision) == (len(ARTICLES), 2)


def test_cancel_says_what_was_kept_and_posting_again_does_the_rest(deployment, extractor, name):
    kept = extractor.cancel(halfway(deployment, name).id).documents.added
    assert 0 < kept == extractor.corpus(name).documents < len(ARTICLES)
    counts = extractor.wait(extractor.add_documents(name, ARTICLES)).documents
    assert (counts.unchanged, counts.added) == (kept, len(ARTICLES) - kept)


def test_a_backup_restores_what_was_deleted(deployment, extractor, name):
    extractor.wait(extractor.add_documents(name, ARTICLES[:5]))
    before, postgres = list(extractor.relations(name)), deployment.postgres
    backup = subprocess.check_output(
        [postgres.program("pg_dump"), "--format=custom", deployment.database_url]
    )
    extractor.delete_corpus(name)
    restore = [postgres.program("pg_restore"), "--clean", "--if-exists", "--single-transaction", "--dbname"]
    for container in deployment.containers.values():
        container.kill()
    subprocess.run([*restore, deployment.database_url], input=backup, check=True)
    deployment.containers["extractor"].start()
    eventually(extractor.ready)
    assert list(extractor.relations(name)) == before
