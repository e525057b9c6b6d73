"""The typed client for all three services."""

from typing import Self

import httpx

from relmap.client.clusterer import ClustererClient
from relmap.client.evaluator import EvaluatorClient
from relmap.client.extractor import ExtractorClient
from relmap.client.references import ReferencesClient
from relmap.settings import Settings

__all__ = ["Client"]


class Client:
    """The services at the addresses in the settings: by default, those of `relmap serve`."""

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {settings.api_key}"} if settings.api_key else None,
            timeout=httpx.Timeout(600, connect=5),
            limits=httpx.Limits(keepalive_expiry=2),  # sooner than the server closes an idle connection
            trust_env=False,  # documents and the key must not go to a proxy that is set for the web
        )
        self.extractor = ExtractorClient(self._http, settings.extractor_url)
        self.clusterer = ClustererClient(self._http, settings.clusterer_url)
        self.evaluator = EvaluatorClient(self._http, settings.evaluator_url)
        self.references = ReferencesClient(self._http, settings.evaluator_url)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
