"""One format for every log line, Django's and gunicorn's, with secrets taken out."""

import logging
import re
import time

from django.db import InterfaceError, OperationalError

_SLASH = "(?:/|%2F)"
_PRIVATE_LINK = (
    rf"{_SLASH}(?:accounts{_SLASH}+(?:setup|invitation|new-password)|g{_SLASH}\S+?{_SLASH}seat)"
)
_SECRETS = (
    # A private link carries its token in the path, even when it was typed with stray capitals.
    re.compile(rf"({_PRIVATE_LINK}{_SLASH})[^\s'\"]+", re.IGNORECASE),
    # PostgreSQL quotes the row or key that it refused, perhaps over several lines.
    re.compile(r"^(DETAIL:\s+).*?(?=\n\nThe above exception|\Z)", re.MULTILINE | re.DOTALL),
    # A password in a URL.
    re.compile(r"(://[^:/@\s]+:)[^@\s]+(?=@)"),
)


class Formatter(logging.Formatter):
    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:  # noqa: N802
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, OperationalError | InterfaceError):
            # An outage fails every request alike: its cause is news, its traceback is not.
            brief = {"msg": f"{record.getMessage()} ({first_line(error)})", "args": None}
            record = logging.makeLogRecord(
                {**vars(record), **brief, "exc_info": None, "exc_text": None}
            )
        text = super().format(record)
        for pattern in _SECRETS:
            text = pattern.sub(r"\1[hidden]", text)
        return text


def first_line(error: BaseException) -> str:
    return " ".join(str(error).strip().partition("\n")[0].split())
