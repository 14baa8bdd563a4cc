"""Checks on what a real server sends."""

import gzip
import re
from urllib.parse import urljoin


def assert_static_files_are_built(client, pages):
    """Every script and style of those pages, and every module they import, is ready for phones."""
    pattern = r'"(/static/[^"]+\.(?:css|js))"'
    waiting = {file for page in pages for file in re.findall(pattern, client.get(page).text)}
    assert waiting
    seen = set()
    while waiting:
        seen.add(file := waiting.pop())
        response = client.get(file, headers={"Accept-Encoding": "gzip"})
        assert response.status == 200, file
        assert "immutable" in response.headers["Cache-Control"], file
        if response.headers["Content-Encoding"] == "gzip":
            text = gzip.decompress(response.body).decode()
        else:
            text = response.text
            assert len(text) < 500, f"{file} is not compressed"
        imports = re.findall(r"""(?:from|import)[ (]*["'](\.[^"']+)["']""", text)
        waiting |= {urljoin(file, name) for name in imports} - seen
