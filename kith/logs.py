"""Privacy rule 6: a log line says what failed and where in the code, never for what."""

import logging
import traceback

from kith import outages


class DiscreetFormatter(logging.Formatter):
    """Leaves out request paths and exception messages, which quote queries and tokens."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_summary(record)}"]
        error = record.exc_info[1] if record.exc_info else None
        if error is not None:
            lines.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__)
        if explanation := outages.explain(error):
            lines.append(explanation)
        return "\n".join(lines)


def _summary(record: logging.LogRecord) -> str:
    request = getattr(record, "request", None)
    if request is None:
        return record.getMessage()
    match = getattr(request, "resolver_match", None)
    route = f"/{match.route}" if match else "an unknown page"
    return f"{request.method} {route} answered {getattr(record, 'status_code', 'badly')}"
