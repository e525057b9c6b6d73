"""The `RELMAP_*` environment variables."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_cache_path, user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

Address = Annotated[str, Field(pattern=r"^https?://")]


class Settings(BaseSettings):
    """What an operator decides. Nothing here can be set by a request."""

    model_config = SettingsConfigDict(env_prefix="RELMAP_", env_ignore_empty=True, hide_input_in_errors=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("relmap"))
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("relmap"))
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?(\+\w+)?://")
    broker_url: str | None = Field(None, pattern=r"^(rediss?|redis\+socket)://")
    api_key: str | None = Field(None, pattern=r"^[!-~]+$")  # what a header can carry

    extractor_url: Address = "http://127.0.0.1:8001"
    clusterer_url: Address = "http://127.0.0.1:8002"
    evaluator_url: Address = "http://127.0.0.1:8003"

    spacy_model: str = "en_core_web_lg"
    stanza_dir: Path | None = None
    filter_model: Path | None = None
    encoder: str = "Xenova/all-MiniLM-L6-v2"

    workers: int | None = Field(None, ge=1)
    warm: bool = False
    lease_seconds: float = Field(30, gt=0)
    max_body_bytes: int = Field(512 * 2**20, gt=0)
    max_queued_jobs: int = Field(1000, gt=0)
    max_graph_bytes: int = Field(4 * 2**30, gt=0)
    max_per_wording: int = Field(30, gt=0)
