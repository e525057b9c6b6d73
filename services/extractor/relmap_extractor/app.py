"""The extractor as a web app."""

from fastapi import FastAPI

from relmap.service.app import make_app
from relmap.settings import Settings
from relmap_extractor.routes import corpora, documents, extract, search
from relmap_extractor.tasks import SERVICE


def create_app(settings: Settings) -> FastAPI:
    return make_app(SERVICE, settings, extract.router, corpora.router, documents.router, search.router)
