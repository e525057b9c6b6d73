"""Finding spaCy's model: an installed package, a folder, or a download made once."""

import asyncio
import re
import tempfile
from importlib.util import find_spec
from pathlib import Path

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
    from concurrent.futures import ThreadPoolExecutor

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if _pipeline_in(target):
                return
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch, ThreadPoolExecutor(1) as thread:
                # In its own thread, because a notebook's already runs an event loop.
                thread.submit(asyncio.run, _fetch(name, Path(scratch))).result()
                next(Path(scratch).glob(f"site-packages/{name}/*/config.cfg")).parent.rename(target)
    except Exception as error:  # rattler's errors share no base class
        raise UnavailableError(
            f"spaCy's model {name} is not installed and could not be downloaded ({error}).",
            "Connect to the network and run `relmap download`, or set RELMAP_SPACY_MODEL to the model's folder.",
        ) from error


async def _fetch(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(folder / "index").query(
        [CHANNEL], ["noarch"], [f"spacy-model-{name} {VERSIONS}"], recursive=False
    )
    record = max((r for records in found for r in records), key=lambda r: (r.version, r.build_number))
    await download_and_extract(Client(), record.url, folder, record.sha256)
