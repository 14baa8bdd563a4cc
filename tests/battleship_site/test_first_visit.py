"""What a new player's phone must fetch before it can play."""

import gzip
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from benchmarks.crowd.pages import files_imported_by, files_linked_by
from tests.support.games import phone_of
from tests.support.radio import radio


@pytest.mark.django_db
def test_a_first_visit_loads_few_files_and_few_bytes(client, host):
    session = radio(host, locked=False)
    pages = [client.get(session.get_absolute_url()), phone_of("Ada").get(session.board_url)]
    assert [page.status_code for page in pages] == [200, 200]

    files = {}
    wanted = [path for page in pages for path in files_linked_by(page.text)]
    while wanted:
        if (path := wanted.pop()) not in files:
            files[path] = Path(finders.find(path.removeprefix("/static/"))).read_bytes()
            wanted += files_imported_by(path, files[path].decode())

    assert "/static/js/poll.js" in files
    assert len(files) <= 12, sorted(files)
    bodies = [*files.values(), *(page.content for page in pages)]
    assert sum(len(gzip.compress(body)) for body in bodies) < 100_000
