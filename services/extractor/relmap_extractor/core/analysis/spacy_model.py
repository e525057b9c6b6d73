"""Finding spaCy's model: an installed package, a folder, or a download made once."""

import asyncio
import re
import shutil
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

from filelock import FileLock

from relmap.errors import UnavailableError
from relmap.settings import Settings

CHANNEL = "conda-forge"
VERSIONS = "3.8.*"  # a model works with the minor release of spaCy that made it


def locate(settings: Settings) -> Path:
    """The folder of `settings.spacy_model`, downloaded into the cache if it is nowhere else."""
    name = settings.spacy_model
    is_name = re.fullmatch(r"\w+", name)
    if is_name and (package := find_spec(name)) and package.origin:
        places = [Path(package.origin).parent]
    else:
        places = [Path(name).expanduser()]
    cached = settings.cache_dir / "spacy" / name
    for place in [*places, cached] if is_name else places:
        if folder := _pipeline_in(place):
            return folder
    if not is_name:
        raise UnavailableError(
            f"RELMAP_SPACY_MODEL names {name}, which holds no spaCy model.",
            "Name the folder that holds the model's config.cfg, or a model such as en_core_web_lg.",
        )
    _download(name, cached)
    return cached


def _pipeline_in(folder: Path) -> Path | None:
    """A package keeps its pipeline one level down."""
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"))]
    return configs[0].parent if configs else None


def _download(name: str, target: Path) -> None:
    """One process downloads while the others wait, and the folder appears whole or not at all."""
    scratch = target.with_suffix(".partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if _pipeline_in(target):
                return
            shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
            try:
                _run(_fetch(name, scratch))
                shutil.rmtree(target, ignore_errors=True)
                next(scratch.glob(f"site-packages/{name}/*/config.cfg")).parent.rename(target)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except UnavailableError:
        raise
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).strip().splitlines() or [type(error).__name__]
        raise UnavailableError(
            f"spaCy's model {name} could not be downloaded into {target.parent} ({reason[0]}).",
            "Run `relmap download` with a network, or set RELMAP_SPACY_MODEL to a copy of its folder.",
        ) from error


def _run(work: Coroutine[None, None, None]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as thread:  # a notebook's thread has a loop already
        return thread.submit(asyncio.run, work).result()


async def _fetch(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer, extract
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    spec = f"spacy-model-{name} {VERSIONS}"
    found = await Gateway(folder / "index").query([CHANNEL], ["noarch"], [spec], recursive=False)
    records = [record for records in found for record in records if record.file_name.endswith(".conda")]
    if not records:
        raise UnavailableError(
            f"There is no spaCy model named {name}, installed or on {CHANNEL}.",
            "Set RELMAP_SPACY_MODEL to a model such as en_core_web_lg, or to a model's folder.",
        )
    record = max(records, key=lambda record: (record.version, record.build_number))
    archive = folder / "model.conda"
    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns(), DownloadColumn(), console=console, redirect_stdout=False)
    with bar, archive.open("wb") as file:
        task = bar.add_task(f"Downloading {name}", total=record.size)
        counted = SimpleNamespace(write=lambda chunk: bar.advance(task, file.write(chunk)))
        await download_to_writer(Client(), record.url, counted)
    if extract(archive, folder)[0] != record.sha256:
        raise ValueError("the file's hash is wrong")
