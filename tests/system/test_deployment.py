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


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    postgres, redis = Postgres(), Redis()  # its own, as tests restart them
    deployment = Deployment(tmp_path_factory.mktemp("deployment"), postgres, redis)
    try:
        deployment.wait_until_ready()
        yield deployment
    finally:
        deployment.stop()
        redis.stop()
        postgres.remove()


@pytest.fixture(scope="module")
def undisturbed():
    return extract(ARTICLES)


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.fixture
def extractor(deployment):
    return deployment.client.extractor


def halfway(extractor, name, documents=ARTICLES):
    job = extractor.add_documents(name, documents)
    eventually(lambda: extractor.job(job.id).progress.done)
    return job


def assert_whole(deployment, job, name, expected):
    extractor = deployment.client.extractor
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
    job = halfway(extractor, name)
    workers = [deployment.containers[worker] for worker in ("extractor-worker", "second-worker")]
    for worker in workers:
        worker.kill()
    assert extractor.job(job.id).status == "running"
    for worker in workers:
        worker.start()
    assert_whole(deployment, job, name, undisturbed)
    started = sum(line.get("job") == job.id for worker in workers for line in worker.logs())
    assert 12 <= started <= 14  # finished chunks are not done again


def test_the_api_killed_just_after_its_202(deployment, extractor, name, undisturbed):
    job = extractor.add_documents(name, ARTICLES)
    deployment.containers["extractor"].kill()
    deployment.containers["extractor"].start()
    deployment.wait_until_ready()
    assert_whole(deployment, job, name, undisturbed)


def test_redis_restarted_empty(deployment, extractor, name, undisturbed):
    job = halfway(extractor, name)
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


def test_postgres_restarted(deployment, extractor, name, undisturbed):
    job = halfway(extractor, name)
    deployment.postgres.stop()
    assert not extractor.ready()
    deployment.postgres.start()
    deployment.wait_until_ready()
    assert_whole(deployment, job, name, undisturbed)


def test_a_stalled_workers_task_is_done_twice_and_stored_once(deployment, extractor, name, undisturbed):
    job = halfway(extractor, name)
    stalled = deployment.containers["second-worker"]
    stalled.signal(signal.SIGSTOP)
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


def test_the_last_submission_wins_and_a_clustering_sees_no_half_batch(deployment, extractor, name):
    clusterer, workers = deployment.client.clusterer, ("extractor-worker", "second-worker")
    large = halfway(extractor, name, ARTICLES + articles(240, "more"))
    small = extractor.wait(extractor.add_documents(name, [{"id": "more/239", "text": "Nokia sued Intel."}]))
    assert small.documents.added == 1
    for worker in workers:
        deployment.containers[worker].signal(signal.SIGSTOP)
    clustering = clusterer.clustering(clusterer.wait(clusterer.cluster(name)).result_id)
    assert not extractor.job(large.id).finished
    for worker in workers:
        deployment.containers[worker].signal(signal.SIGCONT)
    assert (clustering.revision, clustering.relations) == (1, 1)
    extractor.wait(large)
    assert extractor.document(name, "more/239").text == "Nokia sued Intel."
    assert (extractor.corpus(name).documents, extractor.corpus(name).revision) == (360, 2)


def test_cancel_says_what_was_kept_and_posting_again_does_the_rest(extractor, name):
    kept = extractor.cancel(halfway(extractor, name).id).documents.added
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
