import json
from pathlib import Path

import pytest

from relmap.settings import Settings
from tests.programs import require

ARTICLES = Path(__file__).parents[3] / "examples" / "articles.jsonl"


@pytest.fixture(scope="package")
def workbench(tmp_path_factory):
    """All three services, shared by these modules so that the models load once."""
    from relmap.client import Client
    from relmap_cli.embedded import SERVICES, serving

    store = Settings(data_dir=tmp_path_factory.mktemp("workbench"), workers=1)
    with serving(dict.fromkeys(SERVICES, 0), "127.0.0.1", store) as settings, Client(settings) as client:
        yield client


@pytest.fixture(scope="package")
def articles():
    return [json.loads(line) for line in ARTICLES.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="package")
def make_map(workbench):
    def make(corpus, documents):
        workbench.extractor.wait(workbench.extractor.add_documents(corpus, documents))
        return workbench.clusterer.wait(workbench.clusterer.cluster(corpus, as_map=True)).result_id

    return make


@pytest.fixture(scope="package")
def tech(make_map, articles):
    """The id of the map of the corpus `tech`, which no test changes."""
    return make_map("tech", articles)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = require("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, workbench):
    """A tab on the workbench. A script error, a blocked resource or a request elsewhere fails the test."""
    context, faults = browser.new_context(base_url=workbench.evaluator.url), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(("http://127.0.0.1", "file:")) or faults.append(r.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert faults == []
