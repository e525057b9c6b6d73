"""Signing in with the API key."""

from fastapi import Request, Response

from relmap.service import access
from relmap.service.routing import Ctx
from relmap_evaluator.workbench.pages import Form, filled, local, make_pages, render, see

router = make_pages()


@router.get(access.SIGN_IN)
def sign_in_page(request: Request, context: Ctx, next: str = "/") -> Response:
    return render(request, "sign-in.html", wrong=False) if context.settings.api_key else see(local(next))


@router.post(access.SIGN_IN)
def sign_in(request: Request, context: Ctx, form: Form, next: str = "/") -> Response:
    key, response = context.settings.api_key, see(local(next))
    if key:
        if not access.matches(filled(form).get("key", ""), key):
            return render(request, "sign-in.html", 401, wrong=True)
        access.sign_in(request, response, key)
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = see(access.SIGN_IN)
    response.delete_cookie(access.COOKIE)
    return response
