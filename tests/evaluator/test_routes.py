import json
import subprocess
import sys

import httpx
import pytest

from relmap.errors import InputError, TooLargeError
from relmap.schemas.graphs import Graph
from relmap_evaluator import core
from relmap_evaluator.routes import scoring

pytestmark = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)

PREDICTED = [["a", "b", 3], ["d"]]
REFERENCE = {"a": "buy", "b": "buy", "3": 7, "d": 7}
GROUPS = {"a": "x", "b": "x", "3": "y", "d": "y"}


def post(services, path, body):
    content = body if isinstance(body, str) else json.dumps(body)
    headers = {"Content-Type": "application/json"}
    return httpx.post(
        f"{services.evaluator_url}/v1/evaluate{path}", content=content, headers=headers, trust_env=False
    )


def test_scores_have_the_documented_fields(services):
    scores = post(services, "", {"predicted": [["a"], ["b"]], "reference": [["a", "b"]]}).json()
    assert {"items", "coverage", "pairwise", "bcubed", "purity", "inverse_purity", "nmi", "ari"} <= set(
        scores
    )
    assert {"precision": None, "recall": 0, "f1": 0, "tp": 0, "fp": 0, "fn": 1, "tn": 0}.items() <= scores[
        "pairwise"
    ].items()
    assert "share a predicted cluster" in scores["undefined"]["pairwise.precision"]


def test_each_route_answers_as_the_core_does(client):
    evaluator, options = (
        client.evaluator,
        {"groups": GROUPS, "intervals": True, "errors": 2, "seed": 5, "beta": 2},
    )
    assert evaluator.evaluate(PREDICTED, REFERENCE, **options) == core.evaluate(
        PREDICTED, REFERENCE, **options
    )
    assert evaluator.compare(PREDICTED, GROUPS, REFERENCE) == core.compare(PREDICTED, GROUPS, REFERENCE)
    assert evaluator.evaluate_binary([True, False], [True, True]) == core.evaluate_binary([1, 0], [1, 1])
    by_id = Graph(edges=[("a", "b", 1), ("a", 3, 0.5), ("b", 3, 0.5), (3, "d", 0.9)])
    collapsed = Graph(nodes=[["a", "b"], [3], ["d"]], edges=[(0, 1, 0.5), (1, 2, 0.9)])
    expected = core.evaluate_internal(PREDICTED, by_id.edges, groups=GROUPS)
    for graph in (by_id, collapsed):
        assert evaluator.evaluate_internal(PREDICTED, graph, groups=GROUPS) == expected


def test_the_examples_in_the_docs_work(services):
    spec = httpx.get(f"{services.evaluator_url}/openapi.json", trust_env=False).json()

    def example(schema):
        fields = spec["components"]["schemas"][schema["$ref"].rpartition("/")[2]]["properties"]
        return {
            name: field["examples"][0] if "examples" in field else example(field)
            for name, field in fields.items()
            if {"examples", "$ref"} & set(field)
        }

    for path in ("", "/compare", "/internal", "/binary"):
        schema = spec["paths"][f"/v1/evaluate{path}"]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ]
        assert post(services, path, example(schema)).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("", '{"predicted": {"a": 1, "a" : 2}, "reference": {"a": 1}}', "'a' is given more than once"),
        ("", '{"predicted": {"a": 1, "\\u0061": 2}, "reference": {"a": 1}}', "'a' is given more than once"),
        ("", '{"predicted": {"a": NaN}, "reference": {"a": 1}}', "not valid JSON"),
        ("", '{"predicted": [["\\ud83d"]], "reference": [["a"]]}', "not valid JSON"),
        ("", "[" * 500, "not valid JSON"),
        ("", {"predicted": [["a"], ["a"]], "reference": REFERENCE}, "more than once"),
        ("", {"predicted": [["x"]], "reference": REFERENCE}, "no item in common"),
        ("", {"predicted": [], "reference": REFERENCE}, "empty"),
        ("", {"predicted": ["a", "b"], "reference": REFERENCE}, "predicted: write"),
        ("", {"predicted": {"a": None}, "reference": REFERENCE}, "text or a number"),
        ("", {"predicted": [[["a"]]], "reference": REFERENCE}, "text or a number"),
        ("", {"predicted": PREDICTED}, "reference: Field required"),
        ("", {"predicted": PREDICTED, "reference": REFERENCE, "groups": {"z": 1}}, "none of the items"),
        ("", {"predicted": PREDICTED, "reference": REFERENCE, "interval": True}, "interval: Extra"),
        ("/compare", {"first": PREDICTED, "second": [["x"]], "reference": REFERENCE}, "second clustering"),
        ("/internal", {"predicted": PREDICTED, "graph": {"edges": [["a", "b", 2]]}}, "from 0 to 1"),
        (
            "/internal",
            {"predicted": PREDICTED, "graph": {"nodes": [["a"]], "edges": [[0, 10**30, 1]]}},
            "no position",
        ),
        ("/binary", {"predicted": [True], "reference": []}, "0 reference ones"),
    ],
)
def test_bad_input_is_explained(services, path, body, cause):
    response = post(services, path, body)
    assert (response.status_code, response.headers["content-type"]) == (422, "application/problem+json")
    assert cause in response.json()["detail"]


def test_ids_that_look_like_keys_are_no_repeats(client):
    odd = {'a": 1': 'x":', "b": 'x":', "\0": 1e300}
    assert client.evaluator.evaluate(odd, odd, errors=1).pairwise.tp == 1


def test_limits(client, monkeypatch):
    many = {str(item): item % 1000 for item in range(2000)}
    with pytest.raises(TooLargeError, match="resample this input at most"):
        client.evaluator.compare(many, many, many, groups=many)
    with pytest.raises(InputError, match="resamples"):
        client.evaluator.evaluate(many, many, resamples=10**6)
    monkeypatch.setattr(scoring, "MAX_VALUES", 3000)
    with pytest.raises(TooLargeError, match="more than 3,000 values"):
        client.evaluator.evaluate(many, many)


def test_the_service_loads_no_model(store_settings):
    script = "import sys, relmap_evaluator.app; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"spacy", "numba", "onnxruntime", "torch"} & set(modules.split())
