import pytest


@pytest.mark.slow
def test_a_restore_leaves_no_tryout_waiting_for_a_host(make_server):
    server = make_server().start()
    visitor = server.client()
    board = visitor.post("/play/", {"mode": "salvo"}).path
    assert server.run("backup", "copy").returncode == 0
    other = make_server()
    assert other.run("restore", server.folder / "copy").returncode == 0
    visitor.port = other.start().port
    assert visitor.get(board).status == 404
    assert visitor.post("/play/", {"mode": "salvo"}).path.endswith("/board/")
