import pytest

from relmap.client import Client
from relmap.errors import ConflictError, InputError, JobFailedError, NotFoundError
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.references import Member, NewReference
from relmap.settings import Settings
from relmap_cli.embedded import serving
from relmap_clusterer.core.pipeline import similarity_graph
from relmap_evaluator import core
from tests.evaluator.samples import CANDIDATES, REFERENCE
from tests.programs import eventually, free_port

FILTERED = ClusteringOptions(method="paper")
UNFILTERED = ClusteringOptions(method="paper", include_rejected=True)


def cluster(client, options, relations=CANDIDATES):
    return client.clusterer.wait(client.clusterer.cluster(relations, options)).result_id


def evaluate(client, *arguments, **options):
    job = client.evaluator.wait(client.evaluator.start_evaluation(*arguments, **options))
    return client.evaluator.evaluation(job.result_id)


@pytest.fixture(scope="module")
def filtered(client):
    return cluster(client, FILTERED)


@pytest.fixture(scope="module")
def gold(client):
    """Only the rejected candidate comes with its sentence."""
    copies = {relation.id: relation for relation in CANDIDATES if relation.rejected_by}
    members = [Member(id=item, cluster=label, relation=copies.get(item)) for item, label in REFERENCE.items()]
    return client.references.create(NewReference(name="gold", members=members))


def test_with_a_reference(client, filtered, gold):
    result = evaluate(client, filtered, gold.name)
    expected = core.evaluate(client.clusterer.assignments(filtered), REFERENCE, intervals=True)
    assert result.scores.model_copy(update={"groups": None, "errors": None}) == expected
    assert (result.reference_revision, result.pairwise_f1, result.internal) == (
        gold.revision,
        expected.pairwise.f1,
        None,
    )
    assert {name: group.items for name, group in result.scores.groups.items()} == {"ORG-ORG": 7, "PER-ORG": 2}
    takeover, lawsuit = result.scores.errors.splits
    assert [(piece.name, piece.size) for piece in takeover.pieces] == [("buy", 3), ("acquire", 2)]
    assert lawsuit.pieces[-1].cluster is None
    assert set(result.examples) == set(REFERENCE) - {"join0", "join1"}
    assert result.examples["acquire0"].sentence.text == "Anvik acquire Borrel."


def test_without_a_reference(client, filtered):
    result = evaluate(client, filtered)
    expected = core.evaluate_internal(
        client.clusterer.assignments(filtered), similarity_graph(CANDIDATES, FILTERED)
    )
    assert result.internal.model_copy(update={"groups": None}) == expected
    assert (result.scores, set(result.internal.groups)) == (None, {"ORG-ORG", "PER-ORG"})


def test_beside_a_baseline(client, filtered, gold):
    result = evaluate(client, filtered, gold.name, baseline=cluster(client, UNFILTERED), internal=True)
    assert (result.baseline_scores.coverage, result.scores.missing) == (1, 1)
    assert (
        result.differences["pairwise.f1"].difference
        == result.pairwise_f1 - result.baseline_scores.pairwise.f1
        < 0
    )
    assert (result.baseline_internal.items, result.internal.items) == (10, 8)
    assert result.baseline_internal.sampled == result.internal.sampled == 8


def test_listed_kept_and_deleted(client):
    clustering = cluster(client, FILTERED, CANDIDATES[:4])
    first, second = (evaluate(client, clustering).id for _ in range(2))
    client.clusterer.delete_clustering(clustering)
    assert [summary.id for summary in client.evaluator.evaluations(clustering=clustering)] == [second, first]
    page = client.evaluator.evaluation_page(limit=1, clustering=clustering)
    assert (
        client.evaluator.evaluation_page(cursor=page.next_cursor, clustering=clustering).items[0].id == first
    )
    assert not list(client.evaluator.evaluations(reference="no\0ne"))
    client.evaluator.delete_evaluation(first)
    for call in (client.evaluator.evaluation, client.evaluator.delete_evaluation):
        with pytest.raises(NotFoundError, match=first):
            call(first)


def test_a_retry_is_the_same_job(client, filtered):
    first, again = (client.evaluator.start_evaluation(filtered, idempotency_key="once") for _ in range(2))
    assert client.evaluator.wait(first).id == again.id


def test_what_cannot_be_evaluated_is_explained(client, filtered, gold):
    start = client.evaluator.start_evaluation
    for arguments in ({"clustering": "absent"}, {"reference": "absent"}, {"baseline": "absent"}):
        with pytest.raises(NotFoundError, match="absent"):
            start(**{"clustering": filtered} | arguments)
    with pytest.raises(InputError, match="is empty"):
        start(filtered, client.references.create(NewReference(name="blank")).name)
    with pytest.raises(InputError, match="holds no relations"):
        start(cluster(client, FILTERED, []))
    other = client.references.create(NewReference(name="other", members=[Member(id="x", cluster="y")]))
    with pytest.raises(JobFailedError, match="no item in common"):
        evaluate(client, filtered, other.name)


def test_a_job_waits_for_the_clusterer_and_holds_its_reference(tmp_path):
    settings = Settings(data_dir=tmp_path, workers=1, clusterer_url=f"http://127.0.0.1:{free_port()}")
    with serving({"evaluator": 0}, "127.0.0.1", settings) as served, Client(served) as client:
        client.references.create(NewReference(name="held", members=[Member(id="x", cluster="y")]))
        job = client.evaluator.start_evaluation("any", "held")
        eventually(lambda: "clusterer" in client.evaluator.job(job.id).progress.stage)
        with pytest.raises(ConflictError, match=job.id):
            client.references.delete("held")
        client.evaluator.cancel(job.id)
        client.references.delete("held")
        assert not list(client.evaluator.evaluations())
