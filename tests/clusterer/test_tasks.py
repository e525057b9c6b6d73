"""Jobs that overlap, run by hand on a store with no workers, so that the order of events is fixed."""

import pytest

from relmap.errors import ConflictError
from relmap.schemas.clusterings import ClusteringOptions
from relmap.service.context import Context
from relmap.service.jobs import Submission
from relmap.service.leases import LeaseLostError
from relmap.service.tasks import Task
from relmap_cli.embedded import serving
from relmap_clusterer import tasks
from relmap_clusterer.routes.maps import delete_map
from relmap_clusterer.store import clusterings
from tests.clusterer.claims import add_documents


@pytest.fixture(scope="module")
def context(store_settings):
    with serving({"extractor": 0}, "127.0.0.1", store_settings) as settings:
        context = Context(tasks.SERVICE, settings)
        context.migrate()
        yield context
        context.database.engine.dispose()


def claim_job(context, corpus, before_commit=None, threshold=None):
    options = ClusteringOptions(method="paper", threshold=threshold).model_dump()
    params = {"corpus": corpus, "as_map": True, "options": options}
    with context.database.write() as connection:
        context.jobs.submit(connection, Submission("cluster", [b""], params, [f"corpus {corpus}"]))
    pending = [before_commit] if before_commit else []

    class Interrupted(Task):
        def commit(self, result_url):
            while pending:
                pending.pop()()
            return super().commit(result_url)

    return Interrupted(context, context.leases.claim())


def result(context, task):
    tasks.cluster(task)
    with context.database.read() as connection:
        return clusterings.find(connection, context.jobs.get(task.job.id).result_id)


def latest(context, corpus):
    with context.database.read() as connection:
        return clusterings.latest_map(connection, corpus)


def test_a_map_that_is_overtaken_follows_the_one_that_overtook_it(context):
    add_documents(context.client, "race", ["Borg sued Varra."])
    quick = claim_job(context, "race", threshold=0.9)
    slow = result(context, claim_job(context, "race", lambda: tasks.cluster(quick)))
    assert (slow.previous, latest(context, "race")) == (quick.job.id, slow)


@pytest.mark.parametrize("threshold", [None, 0.9])
def test_a_map_never_goes_back_to_an_earlier_revision(context, threshold):
    def map_a_later_revision():
        add_documents(context.client, corpus, ["Varra sued Ostrel."])
        tasks.cluster(claim_job(context, corpus, threshold=threshold))

    corpus = f"late {threshold}"
    add_documents(context.client, corpus, ["Borg sued Varra."])
    slow = result(context, claim_job(context, corpus, map_a_later_revision))
    assert latest(context, corpus).relations == 2
    assert (slow.is_map, slow.relations) == ((False, 1) if threshold else (True, 2))


def test_a_job_guards_its_maps_and_stores_nothing_once_canceled(context):
    add_documents(context.client, "guarded", ["Borg sued Varra."])
    task = claim_job(context, "guarded", lambda: context.jobs.cancel(task.job.id))
    with pytest.raises(ConflictError, match=task.job.id):
        delete_map("guarded", context)
    with pytest.raises(LeaseLostError):
        tasks.cluster(task)
    assert latest(context, "guarded") is None
