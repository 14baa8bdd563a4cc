import asyncio
import threading

import pytest

from tests.support.front import FakeSite, in_event_loop, until


class Line:
    def __init__(self, *, works=True):
        self.works, self.written, self.finished = works, [], False

    def write(self, response):
        self.written += [response] * self.works
        return self.works

    def finish(self):
        self.finished = True


@in_event_loop
async def test_a_page_that_is_behind_is_answered_at_once():
    reply = await FakeSite().poll(0)
    assert (reply.status, reply.body) == (200, b"GAME at 1")
    assert reply.headers["x-poll-wait"] == "0"


@in_event_loop
async def test_one_view_call_serves_all_waiters_and_latecomers():
    site = FakeSite()
    polls = await site.hold(50)
    await site.read_again()
    assert not any(poll.sent for poll in polls)
    await asyncio.to_thread(site.commit)
    replies = [*await asyncio.gather(*polls), await site.poll(1), await site.poll(0)]
    assert {(reply.status, reply.body) for reply in replies} == {(200, b"GAME at 2")}
    assert len(site.feed_calls) == 2
    assert site.feed.held == 0


@in_event_loop
async def test_a_local_commit_does_not_wait_for_the_next_read():
    site = FakeSite(watch=600)
    (poll,) = await site.hold(1)
    threading.Thread(target=site.commit).start()
    assert (await poll).body == b"GAME at 2"


@in_event_loop
async def test_a_crowd_is_told_before_the_committing_thread_goes_on():
    site, lines = FakeSite(watch=600, give_way=600), [Line() for _ in range(250)]
    polls = [site.poll(1, line=line) for line in lines]
    await until(lambda: site.feed.held == 250)

    def commit_and_look():
        site.commit()
        return {tuple(line.written) for line in lines}

    ((written,),) = await asyncio.to_thread(commit_and_look)
    assert written.startswith(b"HTTP/1.1 200 OK\r\n")
    assert written.endswith(b"\r\n\r\nGAME at 2")
    assert await asyncio.gather(*polls) == [None] * 250, "nothing more goes through ASGI"
    assert all(line.finished for line in lines)


@in_event_loop
async def test_a_poll_whose_line_cannot_be_used_is_answered_through_asgi():
    site, line = FakeSite(), Line(works=False)
    (poll,) = await site.hold(1, line=line)
    await asyncio.to_thread(site.commit)
    assert (await poll).body == b"GAME at 2"
    assert not line.finished


@pytest.mark.parametrize(("crowd", "wait"), [(5, 1), (300, 30)])
@in_event_loop
async def test_a_larger_crowd_waits_longer_before_asking_again(crowd, wait):
    site, line = FakeSite(), Line()
    polls = await site.hold(crowd, line=line)
    await asyncio.to_thread(site.commit)
    await asyncio.gather(*polls)
    assert all(b"\r\nx-poll-wait: %d\r\n" % wait in written for written in line.written)
    assert len(line.written) == crowd


@in_event_loop
async def test_a_slow_feed_holds_the_host_up_only_briefly():
    site = FakeSite(give_way=0.01)
    (poll,) = await site.hold(1)
    site.feed_is_slow = True
    assert (await site.request("/organize/GAME/commit/", method="POST")).status == 200
    assert not poll.sent
    site.gate.set()
    assert (await poll).body == b"GAME at 2"


@in_event_loop
async def test_the_feed_is_built_once_for_each_language():
    site = FakeSite()
    queries = ["after=1", "after=1&lang=es", "lang=es&after=1", "after=1&lang=de"] * 5
    polls = [site.request(f"/g/GAME/live/?{query}") for query in queries]
    await until(lambda: site.feed.held == 20)
    await asyncio.to_thread(site.commit)
    bodies = [reply.body for reply in await asyncio.gather(*polls)]
    assert bodies == [b"GAME at 2", *[b"GAME at 2 lang=es"] * 2, b"GAME at 2 lang=de"] * 5
    assert len(site.feed_calls) == 2 * 3


@in_event_loop
async def test_one_read_covers_all_games_and_notices_another_process():
    site = FakeSite()
    site.revisions["OTHER"] = 1
    (here,), (there,) = await site.hold(1), await site.hold(1, code="OTHER")
    site.revisions["OTHER"] = 2
    assert (await there).body == b"OTHER at 2"
    assert site.reads[-1] == {"GAME", "OTHER"}
    assert not here.sent


@in_event_loop
async def test_a_page_that_heard_first_from_another_process_is_not_sent_back():
    site = FakeSite(watch=600)
    (behind,) = await site.hold(1)
    site.revisions["GAME"] = 2
    ahead = site.poll(2)
    assert (await behind).body == b"GAME at 2"
    await until(lambda: site.feed.held == 1)
    assert not ahead.sent


@in_event_loop
async def test_a_burst_of_commits_ends_on_the_last():
    site = FakeSite(watch=600)
    revision = 1
    await site.poll(0)
    threading.Thread(target=lambda: [site.commit() for _ in range(500)]).start()
    while revision < 501:
        heard = int((await site.poll(revision)).headers["x-revision"])
        assert heard > revision
        revision = heard


@in_event_loop
async def test_a_quiet_poll_ends_with_the_revision_and_the_epoch():
    reply = await FakeSite(hold=0.01).poll(1, headers={"accept-encoding": "gzip"})
    assert (reply.status, reply.body) == (204, b"")
    assert reply.headers == {"x-revision": "1", "x-epoch": "e1", "x-poll-wait": "0"}


@in_event_loop
async def test_a_page_from_the_future_gets_the_present_and_a_pause():
    reply = await FakeSite().poll(10**17)
    assert (reply.body, reply.headers["x-poll-wait"]) == (b"GAME at 1", "2000")


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("gzip, br", "gzip"), ("gzip;q=0.5", "gzip"), ("gzip;q=0", None), ("identity", None)],
)
@in_event_loop
async def test_only_those_who_accept_gzip_get_it(accepted, encoding):
    site = FakeSite()
    await site.hold(1, headers={"accept-encoding": "gzip"})
    await site.hold(1)
    reply = await site.poll(0, headers={"accept-encoding": accepted})
    assert reply.headers.get("content-encoding") == encoding


@in_event_loop
async def test_the_shared_feed_is_told_nothing_personal():
    site = FakeSite()
    await site.poll(0, headers={"cookie": "seat=secret", "x-forwarded-proto": "https"})
    assert site.feed_calls == [("GAME", "", False, b"")]


@pytest.mark.parametrize("after", [0, 1])
@in_event_loop
async def test_an_unknown_host_shares_nothing(after):
    site = FakeSite()
    await site.hold(1)
    assert (await site.poll(after, headers={"host": "elsewhere.test"})).status == 400


@pytest.mark.parametrize(
    "target",
    [
        "/g/game/live/?after=1",
        "/g/GAME/live/",
        "/g/GAME/live/?after=x",
        "/g/GAME/live/?after=1&lang=xx",
        f"/g/GAME/live/?after={'9' * 99}",
    ],
)
@in_event_loop
async def test_a_poll_spelled_otherwise_is_left_to_django(target):
    reply = await FakeSite().request(target)
    assert reply.headers["x-poll-wait"] == "2000"


@in_event_loop
async def test_a_client_that_leaves_frees_its_waiter_and_then_the_game():
    site = FakeSite(linger=0)
    leaving, staying = await site.hold(2)
    leaving.leave()
    await leaving
    assert site.feed.held == 1
    staying.task.cancel()
    await until(lambda: not site.feed._channels and not site.feed._watcher._task)
    assert site.feed.held == 0


@in_event_loop
async def test_unknown_codes_leave_nothing_behind():
    site = FakeSite()
    replies = await asyncio.gather(*(site.poll(0, code=f"NONE{n}") for n in range(100)))
    assert {reply.status for reply in replies} == {404}
    assert not site.feed._channels
    await until(lambda: not site.feed._watcher._task)


@in_event_loop
async def test_waiters_hear_that_their_game_was_deleted():
    site = FakeSite()
    (poll,) = await site.hold(1)
    del site.revisions["GAME"]
    assert (await poll).status == 404


@in_event_loop
async def test_a_client_that_is_not_reading_holds_up_nobody():
    site = FakeSite()
    first, stalled, last = await site.hold(3)
    stalled.reading.clear()
    await asyncio.to_thread(site.commit)
    assert (await first).body == (await last).body == b"GAME at 2"
    stalled.reading.set()
    assert (await stalled).body == b"GAME at 2"
    assert len(last.sent) == 2


@in_event_loop
async def test_a_stop_releases_everybody_with_spread_out_waits():
    site = FakeSite()
    polls = await site.hold(200)
    site.feed.stop()
    replies = [*await asyncio.gather(*polls), await site.poll(1)]
    waits = [int(reply.headers["x-poll-wait"]) for reply in replies]
    assert {reply.status for reply in replies} == {204}
    assert 1000 <= min(waits) < 2000
    assert 3000 < max(waits) < 4000
    assert site.feed.held == 0


@in_event_loop
async def test_beyond_its_open_files_the_feed_is_polled_at_intervals():
    site = FakeSite(capacity=2)
    await site.hold(2)
    reply = await site.poll(1)
    assert reply.status == 204
    assert (reply.headers["x-poll-wait"], reply.headers["connection"]) == ("2000", "close")


@in_event_loop
async def test_the_feed_outlasts_the_database(caplog):
    site = FakeSite()
    (held,) = await site.hold(1)
    site.database_is_up = False
    assert (await site.poll(0)).status == 503
    await site.read_again(2)
    site.database_is_up = True
    site.revisions["GAME"] = 2
    assert (await held).body == b"GAME at 2"
    assert caplog.text.count("cannot read the database") == 1


@in_event_loop
async def test_no_poll_is_told_that_nothing_changed_while_nobody_can_know():
    site = FakeSite()
    (held,) = await site.hold(1)
    site.database_is_up = False
    await site.poll(0)
    site.feed.stop()
    assert (await held).status == 503


@in_event_loop
async def test_a_failing_feed_is_rendered_once_for_all_and_is_not_remembered():
    site = FakeSite()
    polls = await site.hold(20)
    site.feed_works = False
    await asyncio.to_thread(site.commit)
    assert {reply.status for reply in await asyncio.gather(*polls)} == {503}
    await site.read_again()
    assert len(site.feed_calls) == 2
    site.feed_works = True
    assert (await site.poll(1)).body == b"GAME at 2"
