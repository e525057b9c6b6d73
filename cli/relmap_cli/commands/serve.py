"""`relmap serve`."""

from typing import Annotated, Literal

import typer

from relmap_cli.terminal import note

ServiceName = Literal["extractor", "clusterer", "evaluator"]


def serve(
    service: Annotated[ServiceName | None, typer.Argument(help="One service. By default, all three.")] = None,
    host: Annotated[str, typer.Option(help="Any address but loopback needs RELMAP_API_KEY.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65533, help="The port, or the first of three.", show_default="8001, 8002, 8003"
        ),
    ] = None,
) -> None:
    """Serve the REST APIs and the workbench."""
    from relmap.service import logs
    from relmap.settings import Settings
    from relmap_cli.embedded import SERVICES, serving, wait_for_interrupt

    logs.configure()
    if service:
        ports = {str(service): port or 8001 + SERVICES.index(service)}
    else:
        ports = {name: (port or 8001) + offset for offset, name in enumerate(SERVICES)}
    with serving(ports, host, Settings()) as settings:
        for name in ports:
            note(f"{name:<10} {getattr(settings, f'{name}_url')}/docs")
        if "evaluator" in ports:
            note(f"workbench  {settings.evaluator_url}")
        wait_for_interrupt()
