"""Schemathesis sends every route of each service valid and invalid requests, on both databases."""

import subprocess
import sys
from pathlib import Path

import pytest

from relmap.schemas.references import NewReference
from relmap_cli.embedded import SERVICES
from tests.system.deployment import articles


@pytest.fixture(scope="module")
def config(client, tmp_path_factory):
    """Names things that exist, so that requests get past the 404."""
    client.extractor.wait(client.extractor.add_documents("known", articles(1)))
    clustering = client.clusterer.wait(client.clusterer.cluster("known")).result_id
    client.references.create(NewReference(name="known", corpus="known"))
    path = tmp_path_factory.mktemp("schemathesis") / "schemathesis.toml"
    known = {"name": "known", "corpus": "known", "clustering_id": clustering}
    values = "\n".join(f'"path.{name}" = "{value}"' for name, value in known.items())
    path.write_text(
        f'[[operations]]\ninclude-method = ["GET", "POST", "PUT", "PATCH"]\n[operations.parameters]\n{values}'
    )
    return path


@pytest.mark.parametrize("service", SERVICES)
def test_no_request_gives_a_5xx(services, config, service):
    url = getattr(services, f"{service}_url")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "--config-file",
        config,
        "run",
        f"{url}/openapi.json",
    ]
    command += [
        "--checks",
        "not_a_server_error",
        "--phases",
        "fuzzing",
        "--max-examples",
        "15",
        "--seed",
        "1",
    ]
    command += ["--suppress-health-check", "all", "--generation-database", "none", "--warnings", "off"]
    done = subprocess.run(command, cwd=config.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
