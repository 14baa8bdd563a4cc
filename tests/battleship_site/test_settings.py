from importlib.resources import files


def test_zones_come_from_the_pinned_package_whatever_the_system_has(make_server, tmp_path):
    (tmp_path / "America").mkdir()
    out_of_date = files("tzdata").joinpath("zoneinfo/America/Los_Angeles").read_bytes()
    (tmp_path / "America" / "Vancouver").write_bytes(out_of_date)
    site = make_server(env={"PYTHONTZPATH": str(tmp_path)})
    code = (
        "import datetime, zoneinfo;"
        "print(datetime.datetime(2027, 1, 8, tzinfo=zoneinfo.ZoneInfo('America/Vancouver')))"
    )
    assert site.python(code) == "2027-01-08 00:00:00-07:00"


def test_https_is_demanded_for_the_sites_own_name_only(make_server):
    site = make_server(env={"BATTLESHIP_PUBLIC_URL": "https://club.example"}).start()
    page = site.client(headers={"X-Forwarded-Proto": "https"}).get("/rules/")
    assert page.headers["Strict-Transport-Security"] == "max-age=15552000"
