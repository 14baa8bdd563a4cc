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
