import logging
import re

import pytest
from django.db import IntegrityError, OperationalError

from battleship_site import urls
from battleship_site.config.logs import Formatter


def line(message, error=None):
    exc_info = error and (type(error), error, None)
    return Formatter().format(logging.makeLogRecord({"msg": message, "exc_info": exc_info}))


@pytest.mark.parametrize(
    "text",
    [
        "POST /accounts/setup/s3cret/ 302",
        "POST /accounts/invitation/s3cret 404",
        "POST /accounts/new-password/host/s3cret/ 200",
        "Internal Server Error: /g/ABCD/seat/s3cret/",
        "POST /accounts/Invitation/s3cret/ 404",
        "POST /G/ab-cd/SEAT/s3cret/ 404",
        "POST /g/seat/seat/s3cret/ 302",
        "Bad request line 'GET /accounts/login/?next=%2Fg%2FABCD%2Fseat%2Fs3cret%2F'",
        "postgres://me:s3cret@db/club",
    ],
)
def test_tokens_are_hidden_in_messages_and_tracebacks(text):
    for logged in (line(text), line("Failed", ValueError(text))):
        assert "s3cret" not in logged
        assert "[hidden]" in logged


def test_a_row_that_postgresql_quotes_is_hidden():
    error = IntegrityError("null value\nDETAIL:  Failing row contains (1, two\nlines, s3cret).")
    logged = line("Failed", error)
    assert "null value" in logged
    assert "s3cret" not in logged


def test_an_outage_takes_one_line():
    error = OperationalError("connection refused\n\tIs the server running?")
    assert line("Failed at 100%", error) == "Failed at 100% (connection refused)"


@pytest.mark.parametrize("path", ["/organize/SEAT/call/", "/g/seat/join/", "/g/setup/join/"])
def test_other_paths_are_left_whole(path):
    assert line(f"POST {path} 302") == f"POST {path} 302"


def test_every_route_that_takes_a_token_is_hidden():
    def routes(patterns, prefix="/"):
        for each in patterns:
            route = prefix + str(each.pattern)
            yield from (
                routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]
            )

    private = [route for route in routes(urls.urlpatterns) if "token>" in route]
    assert private
    for route in private:
        assert "s3cret" not in line(
            re.sub("<.+?>", "ABCD", re.sub(r"<\w*:?token>", "s3cret", route))
        )
