"""Schemathesis sends every route of each service valid and invalid requests, on both databases.

FUZZ_EXAMPLES sets how many of each kind a route gets.
"""

import os
import random
import re
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable

from relmap.schemas.maps import RenameType
from relmap.schemas.references import NewReference
from relmap_cli.embedded import SERVICES
from tests.system.deployment import articles

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))
CRASH = re.compile(r"\w+(Error|Exception): |Its worker died|The database refused")
PARTITION = {"a": "x", "b": "x", "c": "y", "d": "z"}
SCORED = {
    "/v1/evaluate": dict.fromkeys(["predicted", "reference"], PARTITION),
    "/v1/evaluate/compare": dict.fromkeys(["first", "second", "reference"], PARTITION),
    "/v1/evaluate/binary": {"predicted": [True, False], "reference": [True, True]},
}

pytestmark = pytest.mark.timeout(60 * EXAMPLES)


@pytest.fixture
def known(client, service):
    """Things that exist, by the names of the fields that take them, so that requests get past the 404."""
    extractor, clusterer, evaluator = client.extractor, client.clusterer, client.evaluator
    name = f"for-{service}"
    job = extractor.wait(extractor.add_documents(name, articles(1)))
    found = {"name": name, "corpus": name, "document_id": "article/0", "e1": "Intel", "subject": "Intel"}
    found["ids"] = [relation.id for relation in extractor.relations(name)][:3]
    if service != "extractor":
        job = clusterer.wait(clusterer.cluster(name))
        first, second, *_ = (kind.id for kind in clusterer.types(job.result_id).items)
        edit = clusterer.edit(name, RenameType(type=first, name="renamed"))
        found |= {"clustering_id": job.result_id, "clustering": job.result_id, "edit_id": edit.id}
        found |= {"type_id": first, "type": first, "into": second, "entity": "Intel", "relation": "buy"}
    if service == "clusterer":
        found["name"] = "Intel"
    if service == "evaluator":
        client.references.create(NewReference(name=name, corpus=name))
        for place, id_ in enumerate(found["ids"]):
            change = {"op": "add", "cluster": f"cluster {place % 2}", "ids": [id_]}
            evaluator.request("POST", f"/v1/references/{name}/changes", json=change)
        job = evaluator.wait(evaluator.start_evaluation(job.result_id, None))
        found |= {"evaluation_id": job.result_id, "source": "cluster 0", "cluster": "cluster 1"}
    return found | {"job_id": job.id}


def ground(fields, known, chance, share):
    if isinstance(fields, dict):
        fields |= {name: known[name] for name in fields if name in known and chance.random() < share}


def fuzz(operation, mode, known):
    """The requests that an operation gets, each with its answer."""
    cases = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode))
    def collect(case):
        cases.append(case)

    with suppress(Unsatisfiable):  # an operation that takes nothing has no invalid request
        collect()
    chance = random.Random(operation.label)
    for case in cases:
        ground(case.path_parameters, known, chance, 1 if case is cases[0] else 0.85)
        ground(case.query, known, chance, 0.5)
        ground(case.body, SCORED.get(operation.path, known), chance, 0.7)
        if "wait" in (case.query or {}):
            case.path_parameters["job_id"] = known["job_id"]  # a finished one
        yield case, case.call(timeout=120)


@pytest.mark.parametrize("service", SERVICES)
def test_no_request_gives_a_5xx_or_crashes_a_job(services, client, service, known):
    peer = getattr(client, service)
    schema = schemathesis.openapi.from_url(f"{peer.url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    operations.sort(key=lambda op: (op.method == "delete", -len(op.path)))  # wholes go after their parts
    faults, reached = [], set()
    for operation in operations:
        for mode in schemathesis.GenerationMode:
            for case, response in fuzz(operation, mode, known):
                if response.status_code >= 500:
                    faults.append(f"{response.status_code} {case.as_curl_command()}")
                if response.status_code < 300:
                    reached.add(operation.label)
    assert faults == []
    assert len(reached) >= 0.8 * len(operations), {operation.label for operation in operations} - reached
    errors = [peer.job(job.id, wait=300).error or "" for job in peer.jobs()]
    assert [error for error in errors if CRASH.match(error)] == []
