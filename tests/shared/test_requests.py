import errno
import gzip

import pytest
from fastapi.testclient import TestClient

from relmap.errors import TooLargeError
from relmap.service import access, bodies
from relmap.settings import Settings
from tests.shared.toy_service import create_app

JSON = {"Content-Type": "application/json"}


def make(folder, **values):
    return TestClient(create_app(Settings(data_dir=folder, **values)), base_url="http://localhost:8001")


@pytest.fixture(scope="module")
def open_api(tmp_path_factory):
    return make(tmp_path_factory.mktemp("open"), max_body_bytes=10_000)


@pytest.fixture(scope="module")
def guarded_api(tmp_path_factory):
    return make(tmp_path_factory.mktemp("guarded"), api_key="sesame")


@pytest.mark.parametrize(
    ("content", "headers", "status", "words"),
    [
        (b'["a"', JSON, 422, "line 1"),
        (b"[NaN]", JSON, 422, "not valid JSON"),
        (b'["\\ud83d"]', JSON, 422, "not valid JSON"),
        (b"[" * 1000 + b"]" * 1000, JSON, 422, "recursion"),
        (b'["a", 1e999]', JSON, 422, "1: "),
        (b'["a"]', {}, 422, "Content-Type"),
        (b" " * 10_001, JSON, 413, "10,000 bytes"),
        (iter([b" " * 6000] * 2), JSON, 413, "10,000 bytes"),
        (gzip.compress(b" " * 10**6), JSON | {"Content-Encoding": "gzip"}, 413, "10,000 bytes"),
        (gzip.compress(b'["a"]')[:-4], JSON | {"Content-Encoding": "gzip"}, 422, "whole gzip"),
        (b'["a"]', JSON | {"Content-Encoding": "gzip"}, 422, "not gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_gets_problem_details(open_api, content, headers, status, words):
    response = open_api.post("/v1/toys", content=content, headers=headers)
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    assert words in response.json()["detail"]
    assert response.json()["field"]


def test_a_misspelt_query_parameter_is_refused_with_the_right_ones(open_api):
    response = open_api.get("/v1/jobs", params={"limit": 1, "use": "box"})
    assert (response.status_code, response.json()["field"]) == (422, "use")
    assert "uses, limit, cursor" in response.json()["remedy"]
    assert open_api.get("/health", params={"nocache": 1}).status_code == 200


def test_a_gzipped_body_is_unpacked(open_api):
    response = open_api.post(
        "/v1/toys", content=gzip.compress(b'["a"]'), headers=JSON | {"Content-Encoding": "gzip"}
    )
    assert response.status_code == 202


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {}, 200),
        ("GET", {"Host": "[::1]:8001"}, 200),
        ("GET", {"Host": "rebound.example:8001"}, 403),
        ("GET", {"Host": "127.0.0.1.rebound.example"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("POST", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}, 403),
        ("POST", {"Origin": "http://localhost:3000"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Origin": "http://localhost:8001"}, 202),
    ],
)
def test_other_sites_pages_are_refused(open_api, method, headers, status):
    path, body = ("/v1/jobs", None) if method == "GET" else ("/v1/toys", ["pass"])
    assert open_api.request(method, path, json=body, headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/v1/jobs", "/metrics", "/docs", "/openapi.json", "/unknown"])
def test_the_key_guards_all_but_the_probes(guarded_api, path):
    assert guarded_api.get(path).status_code == 401
    assert guarded_api.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert guarded_api.get(path, headers={"Authorization": "Bearer sesame"}).status_code in (200, 404)
    assert [guarded_api.get(probe).status_code for probe in access.PROBES] == [200, 200]


@pytest.mark.parametrize(
    ("key", "expiry", "status"), [("sesame", 2**40, 200), ("sesame", 1, 401), ("x", 2**40, 401)]
)
def test_a_session_needs_the_keys_signature_and_expires(guarded_api, key, expiry, status):
    cookie = f"{access.COOKIE}={access._session(key, str(expiry))}"
    assert guarded_api.get("/v1/jobs", headers={"Cookie": cookie}).status_code == status


def test_a_request_keeps_its_id_or_gets_one(open_api):
    assert open_api.get("/health", headers={"X-Request-ID": "abc-1"}).headers["X-Request-ID"] == "abc-1"
    assert open_api.get("/health", headers={"X-Request-ID": "<b>"}).headers["X-Request-ID"].isalnum()


@pytest.mark.parametrize(("error", "status"), [(KeyError(), 500), (OSError(errno.ENOSPC, "full"), 503)])
def test_a_crash_answers_with_the_id_that_it_is_logged_under(tmp_path, error, status):
    app = create_app(Settings(data_dir=tmp_path))

    @app.get("/crash")
    def crash():
        raise error

    api = TestClient(app, base_url="http://localhost", raise_server_exceptions=False)
    response = api.get("/crash", headers={"X-Request-ID": "mine"})
    assert (response.status_code, response.headers["X-Request-ID"]) == (status, "mine")


def test_a_body_of_countless_tiny_values_is_refused_unparsed():
    with pytest.raises(TooLargeError):
        bodies.parse_json(b"[" + b"0," * bodies.MAX_VALUES + b"0]")
