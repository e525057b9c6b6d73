"""Put the workbench on the evaluator's app."""

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from relmap.errors import NotFoundError
from relmap.service.problems import explain, problem_response
from relmap_evaluator.workbench.pages import render
from relmap_evaluator.workbench.routes import builder, corpora, evaluations, jobs, maps, references, session
from relmap_evaluator.workbench.templating import HERE


def install(app: FastAPI) -> None:
    for pages in (corpora, jobs, references, builder, evaluations, session):
        app.include_router(pages.router)
    for prefix in ("/corpora/{corpus}", "/maps/{clustering}"):
        app.include_router(maps.router, prefix=prefix)
    app.mount("/static", StaticFiles(directory=HERE / "static"))
    app.add_exception_handler(404, _not_found)


def _not_found(request: Request, error: Exception) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return problem_response(explain(error))
    return render(request, "error.html", 404, error=NotFoundError("There is no page at this address."))
