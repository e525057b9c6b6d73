"""A service whose tasks do what their payload says, for testing the plumbing with real processes."""

import ctypes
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
    if action == "fade" and not Path(argument).exists():  # dies once, slowly, as a large process does
        Path(argument).touch()
        os.closerange(3, 1024)
        time.sleep(2)
        os._exit(1)
    if action == "refuse":
        raise InputError("That cannot be done.", "Ask for less.")
    if action == "block":
        while not Path(argument).exists():
            task.progress("blocking", 0, None)
            time.sleep(0.05)
    if action == "hang":
        Path(argument).touch()
        ctypes.PyDLL(None).sleep(200)  # keeps the GIL, as compiled code may
    if action == "pid":
        Path(argument).write_text(str(os.getpid()))
    if action == "meet":  # ends only if so many processes work at once
        count, _, folder = argument.partition(" ")
        Path(folder, str(os.getpid())).touch()
        while len(list(Path(folder).iterdir())) < int(count):
            time.sleep(0.05)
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
