"""The clusterer as a web app."""

from fastapi import FastAPI

from relmap.service.app import make_app
from relmap.settings import Settings
from relmap_clusterer.routes import clusterings, explore, graphs, maps
from relmap_clusterer.tasks import SERVICE


def create_app(settings: Settings) -> FastAPI:
    return make_app(SERVICE, settings, clusterings.router, graphs.router, explore.router, maps.router)
