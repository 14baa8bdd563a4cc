import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship_site.config import data_folder, environment, release
from battleship_site.config.environment import SetupProblem


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("", ""),
        ("https://club.example/", "https://club.example"),
        (" HTTPS://Club.Example:443 ", "https://club.example"),
        ("http://192.168.1.20:8000/", "http://192.168.1.20:8000"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_public_url_is_spelled_as_a_browser_spells_an_origin(text, origin):
    assert environment.public_url(text) == origin


@pytest.mark.parametrize(
    "text",
    [
        "club.example",
        "ftp://club.example",
        "https://",
        "https://*",
        "https://club.example/game",
        "https://club.example:port",
        "https://me@club.example",
        "https://club.example?x=1",
    ],
)
def test_an_unusable_public_url_is_refused(text):
    with pytest.raises(SetupProblem, match="BATTLESHIP_PUBLIC_URL"):
        environment.public_url(text)


def test_a_postgresql_url_keeps_its_own_options():
    url = "postgresql://me:p%40ss@db.example:5433/club?sslmode=require&connect_timeout=9"
    config = environment.database(url, Path("unused"))
    assert [config[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")] == [
        "me",
        "p@ss",
        "db.example",
        5433,
        "club",
    ]
    assert config["OPTIONS"]["sslmode"] == "require"
    assert config["OPTIONS"]["connect_timeout"] == 9
    assert config["CONN_HEALTH_CHECKS"]


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://me:hunter2@db/club",
        "postgres://me:hunter2@db",
        "postgres://me:hunter2@db:port/club",
        "postgres://me:hunter2/x@db/club",
        "postgres://me:12/hunter2@db/club",
        "sqlite://:memory:",
    ],
)
def test_a_wrong_database_url_is_refused_without_repeating_it(url):
    with pytest.raises(SetupProblem, match="DATABASE_URL") as refusal:
        environment.database(url, Path("unused"))
    assert "hunter2" not in str(refusal.value)


@given(st.sampled_from(["https://", "postgres://"]), st.text("ab1:/@?#[]%.,= é", max_size=20))
def test_any_url_gives_settings_or_a_sentence(scheme, rest):
    for read in (environment.public_url, lambda url: environment.database(url, Path("unused"))):
        try:
            answer = read(scheme + rest)
        except SetupProblem as problem:
            answer = str(problem)
        assert answer


def test_a_wrong_proxy_is_refused():
    with pytest.raises(SetupProblem, match="BATTLESHIP_TRUSTED_PROXIES"):
        environment.proxy_networks(["nginx"])


def test_starts_that_race_agree_on_one_private_secret(tmp_path):
    folder = tmp_path / "new" / "data"
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(data_folder.secret, [folder] * 8))
    assert len(key) >= 50
    assert data_folder.secret(folder) == key != data_folder.secret(tmp_path / "other")
    (file,) = folder.iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.parametrize("changed", ["calls/views.py", "templates/a.html", "static/js/a.js"])
def test_the_release_follows_code_templates_and_static_files(tmp_path, monkeypatch, changed):
    monkeypatch.setattr(release, "ROOT", tmp_path)
    monkeypatch.setattr(release, "TEMPLATES", tmp_path / "templates")
    monkeypatch.setattr(release, "STATIC", tmp_path / "static")
    file = tmp_path / changed
    file.parent.mkdir(parents=True)
    file.write_text("one")
    before = release.release_digest()
    assert release.release_digest() == before
    file.write_text("two")
    assert release.release_digest() != before
