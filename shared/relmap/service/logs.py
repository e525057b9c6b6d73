"""Logs as one JSON object a line on standard error, each with its request's id."""

import logging

import structlog
from structlog.typing import EventDict

from relmap import tracing


def configure(level: int = logging.INFO) -> None:
    """Log relmap's own events from `level` up, and libraries' warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.stdlib.ExtraAdder(),
                structlog.processors.format_exc_info,
                _add_request_id,
            ],
            processor=structlog.processors.JSONRenderer(),
        )
    )
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    logging.getLogger("relmap").setLevel(level)
    logging.captureWarnings(True)


def _add_request_id(_: object, __: str, event: EventDict) -> EventDict:
    return {**event, "request_id": tracing.request_id.get()}
