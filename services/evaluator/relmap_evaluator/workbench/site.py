"""Put the workbench on the evaluator's app."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from relmap_evaluator.workbench.routes import builder, corpora, evaluations, jobs, maps, references, session
from relmap_evaluator.workbench.templating import HERE


def install(app: FastAPI) -> None:
    for pages in (corpora, jobs, references, builder, evaluations, session):
        app.include_router(pages.router)
    for prefix in ("/corpora/{corpus}", "/maps/{clustering}"):
        app.include_router(maps.router, prefix=prefix)
    app.mount("/static", StaticFiles(directory=HERE / "static"))
