"""The evaluator service, which also keeps the references and serves the workbench."""

from fastapi import FastAPI

from relmap.service.app import make_app
from relmap.settings import Settings
from relmap_evaluator.references import routes as references
from relmap_evaluator.routes import evaluations, scoring
from relmap_evaluator.tasks import SERVICE
from relmap_evaluator.workbench import site


def create_app(settings: Settings) -> FastAPI:
    app = make_app(SERVICE, settings, scoring.router, evaluations.router, references.router, has_pages=True)
    site.install(app)
    return app
