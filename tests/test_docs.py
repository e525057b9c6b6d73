"""The manual's examples run, and it leaves out no setting, command or page."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from relmap.settings import Settings
from relmap_cli.embedded import SERVICES
from relmap_cli.main import COMMANDS
from tests.programs import require

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("page", "language", "expected"),
    [
        ("README.md", "sh", ["ORG-ORG", "YouTube", '"added": 40', '"size"']),
        ("README.md", "python", ["sued", "1.0"]),
        ("docs/methods.md", "python", ["better='second'"]),
        ("docs/api.md", "sh", ["bought by", '"recall": 1']),
        ("docs/api.md", "python", ["Google bought YouTube", "Microsoft acquired Skype"]),
    ],
)
def test_examples_run(services, page, language, expected):
    require("curl"), require("jq")
    urls = {service: getattr(services, f"{service}_url") for service in SERVICES}
    code = "\n".join(block for block in examples(page, language) if not block.startswith("make"))
    for port, url in enumerate(urls.values(), 8001):
        code = code.replace(f"localhost:{port}", url)
    environment = os.environ | {f"RELMAP_{service.upper()}_URL": url for service, url in urls.items()}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    command = ["bash", "-euo", "pipefail", "-c"] if language == "sh" else [sys.executable, "-c"]
    output = subprocess.check_output([*command, code], cwd=ROOT, env=environment, text=True)
    assert [words for words in expected if words not in output] == []


def test_every_setting_and_command_is_documented():
    documented = set(re.findall(r"RELMAP_(\w+)", (ROOT / "docs/deployment.md").read_text()))
    assert documented == {name.upper() for name in Settings.model_fields}
    manual = (ROOT / "docs/cli.md").read_text()
    assert [
        name for names in COMMANDS.values() for name in names if f"`{name.replace('_', '-')}" not in manual
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
