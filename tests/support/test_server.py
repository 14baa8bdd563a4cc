from datetime import UTC, datetime, timedelta


def test_a_servers_clock_can_be_moved(server):
    host = server.admin()
    fields = {"title": "Net", "mode": "radio", "time_zone": "UTC"}
    deadline = datetime.now(UTC) + timedelta(days=2)
    fields["registration_deadline"] = f"{deadline:%Y-%m-%dT%H:%M}"
    code = host.post("/organize/new/", fields).path.split("/")[2]

    def join(name):
        return server.client().post(f"/g/{code}/join/", {"name": name}).path

    server.move_clock(deadline - timedelta(hours=1))
    assert join("Ada").endswith("/board/")
    server.move_clock(timedelta(hours=2))
    assert not join("Bo").endswith("/board/")


def test_commands_are_forked_unless_that_would_miss_a_variable(make_server):
    # multiprocessing says nothing when it fails to import what it was to preload.
    is_preloaded = "import sys; print('tests.support.preloaded' in sys.modules)"
    assert make_server().python(is_preloaded) == "True"
    assert make_server(env={"PYTHONHASHSEED": "1234"}).python(is_preloaded) == "False"
