import os
import subprocess

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from relmap.settings import Settings
from tests.programs import RELMAP, Postgres, free_port

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")

MODEL_SETTINGS = ("RELMAP_CACHE_DIR", "RELMAP_SPACY_MODEL", "RELMAP_ENCODER")


@pytest.fixture(scope="session", autouse=True)
def _leave_the_users_data_alone(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith("RELMAP_") and name not in MODEL_SETTINGS
        ]:
            patch.delenv(name)
        patch.setenv("RELMAP_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def store_settings(request, tmp_path_factory):
    """An empty store for the module, on each database in turn."""
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    absent = {
        f"{peer}_url": f"http://127.0.0.1:{free_port()}" for peer in ("extractor", "clusterer", "evaluator")
    }
    return Settings(data_dir=tmp_path_factory.mktemp("store"), database_url=url, workers=1, **absent)


@pytest.fixture(scope="module")
def services(store_settings):
    """The settings of all three services, running on `store_settings`."""
    from relmap_cli.embedded import SERVICES, serving

    with serving(dict.fromkeys(SERVICES, 0), "127.0.0.1", store_settings) as settings:
        yield settings


@pytest.fixture(scope="module")
def client(services):
    from relmap.client import Client

    with Client(services) as client:
        yield client


@pytest.fixture
def relmap(tmp_path):
    """Runs the command in a folder, and with a store, of the test's own."""

    def run(*arguments, input=None, **variables):
        environment = {**os.environ, "RELMAP_DATA_DIR": str(tmp_path / "store"), **variables}
        command = [*RELMAP, *map(str, arguments)]
        done = subprocess.run(
            command, input=input, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def pytest_terminal_summary(terminalreporter):
    if os.environ.get("CI") and terminalreporter.stats.get("skipped"):
        terminalreporter.write_line("CI allows no skipped test.", red=True)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
