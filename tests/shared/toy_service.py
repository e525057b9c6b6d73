"""A service whose tasks do what their payload says, for testing the plumbing with real processes."""

import os
import signal
import sys
import time
from pathlib import Path

from relmap.errors import InputError
from relmap.schemas.jobs import Job
from relmap.service.app import make_app
from relmap.service.context import Service
from relmap.service.jobs import JobKind, Submission
from relmap.service.routing import Submit, make_router
from relmap.settings import Settings


def run(task):
    action, _, argument = task.payload.decode().partition(" ")
    if action == "die":
        with Path(argument).open("a") as attempts:
            attempts.write("x")
        os.kill(os.getpid(), signal.SIGKILL)
    if action == "refuse":
        raise InputError("That cannot be done.", "Ask for less.")
    if action == "block":
        while not Path(argument).exists():
            task.progress("blocking", 0, None)
            time.sleep(0.05)
    if action == "hang":
        Path(argument).touch()
        time.sleep(3600)
    if action == "pid":
        Path(argument).write_text(str(os.getpid()))
    if action == "log":
        time.sleep(0.1)
        with Path(argument).open("a") as log:
            log.write(f"{task.job.id}\n")
    with task.commit("/result", done=1):
        pass


SERVICE = Service("toy", Path(__file__).parent / "no-migrations", {"toy": JobKind(run)})

router = make_router()


@router.post("/v1/toys", status_code=202)
def start(submit: Submit, actions: list[str]) -> Job:
    return submit(
        Submission("toy", [action.encode() for action in actions], uses=["box"], total=len(actions))
    )


def create_app(settings):
    return make_app(SERVICE, settings, router)


if __name__ == "__main__":
    from relmap.service.celery_queue import run_worker

    run_worker(SERVICE, Settings(), int(sys.argv[1]))
