"""Who waits for whom. A slow request stays in Django until the test opens the gate."""

import asyncio

import pytest

from common.right_of_way import right_of_way
from tests.support.front import FakeSite, in_event_loop, until

CALL = ("/organize/CALM/call/", "POST", b"coordinate=E4")
DASHBOARD = ("/organize/CALM/", "GET", b"")
BOARD = ("/g/CALM/board/", "GET", b"")
JOIN = ("/g/CALM/join/", "POST", b"name=Ada")


def start(site, path, method, body):
    return site.request(path, method=method, body=body)


def paths_called(site):
    return [environ["PATH_INFO"] for environ in site.page_calls]


@pytest.mark.parametrize(
    ("paths", "method", "body", "others"),
    [
        (["/g/CALM/results/"], "GET", b"", [CALL, DASHBOARD, BOARD, JOIN]),
        ([f"/g/BUSY/{page}/" for page in "abcdef"], "GET", b"", [CALL, DASHBOARD, BOARD, JOIN]),
        ([f"/g/GAME{n}/join/" for n in range(9)], "POST", b"", [CALL, DASHBOARD, BOARD]),
        ([f"/organize/GAME{n}/" for n in range(9)], "GET", b"", [CALL, BOARD, JOIN]),
        ([f"/organize/GAME{n}/call/" for n in range(9)], "POST", b"", [DASHBOARD, BOARD]),
        ([f"/organize/BUSY/{page}/" for page in "abcdef"], "POST", b"", [CALL]),
        ([f"/organize/GAME{n}/add/" for n in range(9)], "POST", b"", [CALL, DASHBOARD, BOARD]),
        ([f"/organize/GAME{n}/x/" for n in range(9)], "POST", b"x" * 20_000, [CALL, DASHBOARD]),
        ([f"/admin/app{n}/1/delete/" for n in range(9)], "POST", b"", [CALL, DASHBOARD, BOARD]),
    ],
    ids=[
        "results",
        "one game's pages",
        "joins",
        "dashboards",
        "calls",
        "one game's actions",
        "lists",
        "uploads",
        "deletions",
    ],
)
@in_event_loop
async def test_slow_work_holds_up_neither_other_work_nor_the_feed(paths, method, body, others):
    site = FakeSite()
    (poll,) = await site.hold(1)
    slow = [start(site, f"{path}?slow", method, body) for path in paths * 5]
    try:
        await until(lambda: site.page_calls)
        for other in others:
            assert (await start(site, *other)).status == 200
        await asyncio.to_thread(site.commit)
        assert (await poll).body == b"GAME at 2"
        assert not any(request.sent for request in slow)
    finally:
        site.gate.set()
    assert {reply.status for reply in await asyncio.gather(*slow)} == {200}


@in_event_loop
async def test_when_every_thread_is_taken_the_games_take_turns():
    site = FakeSite()
    crowd = [site.request(f"/g/BUSY{n}/results/?slow") for n in range(4) for _ in range(20)]
    await until(lambda: len(site.page_calls) == 4)
    board = start(site, *BOARD)
    await asyncio.sleep(0)
    site.gate.set()
    await asyncio.gather(board, *crowd)
    assert paths_called(site).index("/g/CALM/board/") < 20


@in_event_loop
async def test_a_page_whose_reader_has_left_is_never_built():
    site = FakeSite()
    first, *leaving, last = (site.request("/g/GAME/results/?slow") for _ in range(50))
    await until(lambda: site.page_calls)
    for request in leaving:
        request.leave()
    assert await asyncio.gather(*leaving) == [None] * 48
    site.gate.set()
    assert (await first).status == (await last).status == 200
    assert len(site.page_calls) == 2


@in_event_loop
async def test_a_form_counts_even_if_its_sender_has_left():
    site = FakeSite()
    posts = [start(site, "/g/GAME/orders/?slow", "POST", b"shots=A1") for _ in range(3)]
    await until(lambda: site.page_calls)
    posts[-1].leave()
    site.gate.set()
    await asyncio.gather(*posts)
    assert len(site.page_calls) == 3


@in_event_loop
async def test_while_a_call_is_on_its_way_only_hosts_actions_and_crowds_feeds_start(monkeypatch):
    monkeypatch.setattr("common.right_of_way.LONGEST_WAIT_SECONDS", 30)
    site = FakeSite()
    site.revisions["0TRYOUT"] = 1
    with right_of_way():
        waiting = [start(site, *each) for each in (DASHBOARD, BOARD, JOIN)]
        waiting.append(site.poll(0, code="0TRYOUT"))
        assert (await start(site, *CALL)).status == (await site.poll(0)).status == 200
        assert paths_called(site) == [CALL[0]]
        assert [audience.code for audience in site.feed_calls] == ["GAME"]
    assert {reply.status for reply in await asyncio.gather(*waiting)} == {200}


@in_event_loop
async def test_a_page_gives_way_only_for_so_long():
    with right_of_way():
        assert (await start(FakeSite(), *BOARD)).status == 200
