import pytest

PAGES = ("standings.json", "seasons/1/", "log/", "")


@pytest.mark.slow
def test_a_restored_site_has_the_whole_series(make_server, postgres):
    """From PostgreSQL, whose backup is made row by row. SQLite's is a copy of the file."""
    server = make_server(database_url=postgres.new_database(migrated=True)).start()
    host = server.admin()
    host.post("/series/new/", {"title": "Net", "code": "FRIDAY", "mode": "radio"})
    for page, fields in [
        ("schedule/", {"weekdays": "4", "start_time": "19:00", "first_day": "2099-01-02"}),
        ("schedule/2099-01-09/", {"change": "skip"}),
        ("points/", {"name": "Bbo", "points": "3", "reason": "Ours."}),
        ("points/1/withdraw/", {"reason": "A slip."}),
        ("points/", {"name": "Bob", "points": "3", "reason": "Ours."}),
        ("points/", {"name": "Bobby", "points": "4", "reason": "Ours."}),
        ("names/", {"name": "Bobby", "into": "Bob"}),
        ("seasons/end/", {"name": "Winter"}),
        ("points/", {"name": "Bobby", "points": "2", "reason": "Cake."}),
        ("next/", {}),
    ]:
        shown = host.get(f"/series/FRIDAY/{page}").form(page) if page == "seasons/end/" else {}
        assert host.post(f"/series/FRIDAY/{page}", shown | fields, follow=False).status == 302
    assert server.run("backup", "copy").returncode == 0

    other = make_server()
    assert other.run("restore", "--moved", server.folder / "copy").returncode == 0
    other.start()

    def pages(site):
        texts = (site.client().get(f"/s/FRIDAY/{page}").text for page in PAGES)
        return [text.replace(f":{site.port}", "") for text in texts]

    assert pages(other) == pages(server)
    assert other.client().get("/s/FRIDAY/standings.json").json()["standings"][0]["name"] == "Bob"
