"""Visiting, in a browser, one page of every kind that links lead to."""

from urllib.parse import urlsplit

from django.urls import resolve

# These change with the game and its stage, so they are visited in every session.
_STAGED = {"announcement", "board", "dashboard", "display", "results"}
# A file's address has an ending, such as .json, but for these.
_DOWNLOADS = {"download_backup"}
_FETCH = "path => fetch(path).then(r => [r.status, r.headers.get('Content-Type')])"
# Links to the same page in another language are left out.
_LINKS = """() => [...document.querySelectorAll("a[href]")]
    .filter(a => a.origin == location.origin && !a.hreflang)
    .map(a => a.pathname + a.search)"""


def kind_of(path):
    match = resolve(urlsplit(path).path)
    staged = match.namespace == "sessions" and match.url_name in _STAGED
    return match.view_name, match.kwargs["code"] if staged else None


def crawl(page, starts, *, wanted=lambda path: True):
    """Yield each path while `page` shows it. Files are fetched, but not shown."""
    seen, waiting = set(), list(starts)
    while waiting:
        path = waiting.pop(0)
        if kind_of(path) in seen or not wanted(path):
            continue
        seen.add(kind_of(path))
        if "." in urlsplit(path).path or kind_of(path)[0] in _DOWNLOADS:
            status, content_type = page.evaluate(_FETCH, path)
            assert status == 200, f"A link leads to {path}, which answers {status}."
            assert not content_type.startswith("text/html"), f"{path} was taken for a file."
        else:
            status = page.goto(path).status
            assert status == 200, f"A link leads to {path}, which answers {status}."
            waiting += page.evaluate(_LINKS)
            yield path
