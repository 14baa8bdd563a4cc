"""The front under gunicorn, with real sockets. Nothing is timed: see benchmarks/live for speed."""

import re
import select
import signal
from contextlib import closing
from http.client import HTTPConnection, parse_headers

import pytest

from battleship_site.server.protocol import HEAD_BYTES
from tests.battleship_site.server.live_game import (
    Follower,
    LiveGame,
    half_send,
    history_in,
    probe,
    probed,
    wait_for_held,
)
from tests.battleship_site.server.nginx import Nginx
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER, Server, wait_until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with probed(lambda **options: Server(tmp_path_factory.mktemp("site"), **options)) as server:
        yield server


@pytest.fixture(scope="module")
def organizer(site):
    return site.admin()


@pytest.fixture
def game(site, organizer):
    wait_for_held(site, 0)
    return LiveGame(organizer, site.client)


@pytest.fixture
def follow():
    followers = []

    def start(new_client, game, count):
        followers.extend(Follower(new_client(), game) for _ in range(count))
        return followers

    yield start
    for follower in followers:
        follower.leave()


def histories(polls):
    return [history_in(poll.getresponse().read().decode()) for poll in polls]


def wait_for_all(followers, history):
    wait_until(lambda: all(f.history == history for f in followers), f"all to hear {history}")


def test_half_sent_requests_and_bodies_do_not_hold_up_a_call(site, game):
    polls = game.hold(site, 5)
    head = f"POST /organize/{game.code}/call/ HTTP/1.1\r\nHost: 127.0.0.1\r\n".encode()
    form = b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nco"
    cookie = f"Cookie: csrftoken={game.organizer.cookies['csrftoken']}\r\n".encode()
    halves = [half_send(site, sent) for sent in (head, head + cookie + form) for _ in range(200)]
    game.call("E4")
    assert histories(polls) == [["E4"]] * 5
    # The call did not wait for the server to give up on them: all are still open and unanswered.
    waiting = select.poll()
    for half in halves:
        waiting.register(half, select.POLLIN)
    assert waiting.poll(0) == []
    for half in halves:
        half.close()


def test_a_client_that_leaves_frees_its_waiter(site, game):
    polls = game.hold(site, 50)
    for poll in polls[1:]:
        poll.close()
    wait_for_held(site, 1)
    # Had the others merely run out of time, this one would have too.
    game.call("A1")
    assert histories(polls[:1]) == [["A1"]]


@pytest.mark.slow
def test_unknown_codes_and_absurd_revisions_use_no_lasting_memory(site, game):
    def ask(numbers):
        with closing(HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:
            for number in numbers:
                for path, status in {
                    f"/g/NONE{number}/live/?after=1": 404,
                    f"{game.feed_path}?after={10**15 + number}": 200,
                    f"{game.feed_path}?after={10**40 + number}": 200,
                }.items():
                    connection.request("GET", path)
                    reply = connection.getresponse()
                    assert (reply.status, bool(reply.read())) == (status, True)
        wait_until(lambda: probe(site)["channels"] == 0, "the game to be forgotten")
        return probe(site, collect=True)["blocks"]

    warm = ask(range(300))
    # Keeping as little as one object for each of either kind would show as 1,000 blocks.
    assert ask(range(300, 1300)) - warm < 1000


def test_a_poll_for_an_unknown_host_is_refused_while_others_share_an_answer(site, game):
    (poll,) = game.hold(site, 1)
    stranger = site.client(headers={"Host": "elsewhere.test"})
    for after in (0, game.revision()):
        assert stranger.get(f"{game.feed_path}?after={after}").status == 400
    poll.close()


def test_an_upload_over_the_limit_gets_a_page_that_names_it(site):
    reply = site.client().request("POST", "/organize/new/", b"x" * 10 * 2**20)
    assert reply.status == 413
    assert "2 MB" in reply.text


@pytest.mark.parametrize(
    "stop",
    [
        signal.SIGTERM,
        *(pytest.param(each, marks=pytest.mark.slow) for each in (signal.SIGINT, signal.SIGHUP)),
    ],
    ids=str,
)
def test_a_stop_or_restart_releases_polls_and_spreads_their_return(make_server, stop):
    server = probed(make_server).start()
    game = LiveGame(server.admin(), server.client)
    polls = game.hold(server, 100)
    server.process.send_signal(stop)
    replies = [poll.getresponse() for poll in polls]
    # A poll that ran out of time would say 0, and one cut off would have no answer.
    waits = sorted(int(reply.headers["X-Poll-Wait"]) for reply in replies)
    assert {reply.status for reply in replies} == {204}
    assert 1000 <= waits[0] < waits[-1] - 1500
    if stop != signal.SIGHUP:
        assert server.process.wait(60) == 0
        server.kill()
        server.start()
    polls = game.hold(server, 3)
    game.call("E4")
    assert histories(polls) == [["E4"]] * 3


def test_a_connection_serves_poll_after_poll_and_then_a_page(site, game):
    (connection,) = game.hold(site, 1)
    for calls in (["A1"], ["A1", "B2"]):
        game.call(calls[-1])
        reply = connection.getresponse()
        assert history_in(reply.read().decode()) == calls
        assert int(reply.headers["X-Poll-Wait"]) > 0
        connection.request("GET", f"{game.feed_path}?after={reply.headers['X-Revision']}")
        wait_for_held(site, 1)
    game.undo()
    connection.getresponse().read()
    connection.request("GET", "/rules/")
    assert connection.getresponse().status == 200


def test_a_poll_that_asks_to_close_its_connection_gets_its_answer_first(site, game):
    request = f"GET {game.feed_path}?after={game.revision()} HTTP/1.0\r\nHost: localhost\r\n\r\n"
    with half_send(site, request.encode()) as connection:
        wait_for_held(site, 1)
        game.call("A1")
        assert history_in(connection.makefile().read()) == ["A1"]


def test_requests_that_are_sent_at_once_are_answered_whole_and_in_order(site):
    file = re.search(r'href="(/static/[^"]+)"', site.client().get("/").text)[1]
    asked = [f"GET {file}", "HEAD /rules/", "GET /nowhere/", f"GET {file}", "GET /rules/"]
    heads = [f"{line} HTTP/1.1\r\nHost: localhost\r\n" for line in asked]
    requests = "\r\n".join([*heads[:-1], f"{heads[-1]}Connection: close\r\n\r\n"])
    statuses, lengths = [], []
    with half_send(site, requests.encode()) as connection, connection.makefile("rb") as replies:
        for line in asked:
            statuses.append(int(replies.readline().split()[1]))
            length = int(parse_headers(replies)["Content-Length"])
            lengths.append(0 if line.startswith("HEAD") else len(replies.read(length)))
        assert replies.read() == b""
    assert statuses == [200, 200, 404, 200, 200]
    assert lengths[0] == lengths[3] > 0


def test_headers_that_never_end_are_cut_off(site):
    head = b"GET / HTTP/1.1\r\nX-Long: "
    with half_send(site, head.ljust(HEAD_BYTES + 1, b"x")) as connection:
        assert "too long" in connection.makefile().read()


@pytest.mark.slow
def test_a_stop_does_not_wait_for_idle_connections(make_server):
    server = make_server().start()
    with half_send(server, b"GET / HT"):
        server.client().get("/healthz")
        assert server.stop() == 0
    assert " ERROR " not in server.log
    assert "SIGKILL" not in server.log


@pytest.mark.slow
def test_every_worker_hears_of_a_call(make_server, follow):
    server = make_server(arguments=["--workers", "3"]).start()
    game = LiveGame(server.admin(), server.client)
    followers = follow(server.client, game, 12)
    for calls in (["A1"], ["A1", "B2"], ["A1", "B2", "C3"]):
        game.call(calls[-1])
        wait_for_all(followers, calls)
    assert all(f.revisions == sorted(set(f.revisions)) and not f.failures for f in followers)


@pytest.mark.slow
def test_the_feed_recovers_by_itself_after_postgresql_restarts(make_server, postgres):
    server = probed(make_server, database_url=postgres.new_database(migrated=True)).start()
    game = LiveGame(server.admin(), server.client)
    polls = game.hold(server, 5)
    postgres.stop()
    try:
        assert server.client().get(f"{game.feed_path}?after=0").status == 503
    finally:
        postgres.start()
    game.call("E4")
    for poll in polls:
        reply = poll.getresponse()
        if reply.status != 200:  # On a slow machine the restart outlasts the hold.
            reply.read()
            poll.request("GET", f"{game.feed_path}?after=0")
            reply = poll.getresponse()
        assert history_in(reply.read().decode()) == ["E4"]


@pytest.mark.slow
def test_two_instances_behind_nginx_serve_one_game_while_one_is_killed(
    make_server, postgres, tmp_path, follow
):
    nginx = Nginx(tmp_path)
    env = {"BATTLESHIP_PUBLIC_URL": nginx.public_url, "BATTLESHIP_SECRET_KEY": "shared" * 10}
    url = postgres.new_database()
    doomed, survivor = (probed(make_server, env, database_url=url).start() for _ in range(2))
    with nginx.to(doomed, survivor):
        game = LiveGame(nginx.client().sign_in(ADMIN_USER, ADMIN_PASSWORD), nginx.client)
        followers = follow(nginx.client, game, 20)
        game.call("A1")
        game.call("B2")
        wait_for_all(followers, ["A1", "B2"])
        wait_until(lambda: probe(doomed)["held"] and probe(survivor)["held"], "polls on both")
        doomed.kill()
        game.undo()
        game.call("C3")
        wait_for_all(followers, ["A1", "C3"])
        assert game.official_history() == ["A1", "C3"]
        assert all(f.revisions == sorted(set(f.revisions)) and not f.failures for f in followers)
        assert game.players[0].get(f"/g/{game.code}/board/").text.count("data-ship") >= 17


@pytest.mark.slow
def test_eight_tabs_in_one_browser_all_work(site, game, devices):
    context = devices.phone(site).context
    cookies = game.players[0].cookies.items()
    context.add_cookies([{"name": n, "value": v, "url": site.public_url} for n, v in cookies])
    tabs = [context.new_page() for _ in range(8)]
    for tab in tabs:
        tab.goto(f"/g/{game.code}/board/")
    # All count as visible here, and a browser has six connections for a site: some must stay free.
    assert 0 < probe(site)["held"] < 6
    for calls in (["E4"], ["E4", "J10"]):
        game.call(calls[-1])
        for tab in tabs:
            wait_until(lambda: history_in(tab.content()) == calls, "the tab")  # noqa: B023


def test_a_tryouts_held_poll_answers_only_its_own_device(site):
    visitor = site.client()
    path = visitor.post("/play/", {"mode": "salvo"}).path.replace("board", "live")
    revision = visitor.get(path).headers["X-Revision"]
    assert visitor.get(f"{path}?after=0").status == 200
    for after in (0, revision):
        assert site.client().get(f"{path}?after={after}").status == 404
    assert visitor.get(f"{path}?after=0").status == 200
