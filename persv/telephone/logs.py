"""One JSON object a line on standard error, from persv and its libraries alike."""

import logging

import structlog


def log_as_json() -> None:
    stamp: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso", key="time"),
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        [*stamp, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    render = structlog.processors.JSONRenderer()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(render, foreign_pre_chain=stamp))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("persv").setLevel(logging.INFO)
