import asyncio

import pytest

from tests.support.front import FakeSite, in_event_loop

FILE = "/static/site.hash.css"


@in_event_loop
async def test_a_crowd_costs_django_one_request_for_each_encoding():
    site, encodings = FakeSite(), ["gzip", "br"] * 20
    for _ in range(2):
        replies = await asyncio.gather(
            *(site.request(FILE, headers={"accept-encoding": name}) for name in encodings)
        )
        assert [reply.body.decode().split()[1] for reply in replies] == encodings
    assert site.file_calls == [FILE] * 2


@in_event_loop
async def test_an_answer_that_may_change_goes_only_to_whoever_asked():
    site, cookies = FakeSite(), ["ada", "bob", "cy"]
    replies = await asyncio.gather(
        *(site.request("/static/site.css", headers={"cookie": cookie}) for cookie in cookies)
    )
    assert [reply.body.decode().split()[2] for reply in replies] == cookies


@in_event_loop
async def test_a_refusal_is_not_kept():
    site = FakeSite()
    assert (await site.request(FILE, headers={"host": "elsewhere.test"})).status == 400
    for _ in range(2):
        assert (await site.request(FILE)).status == 200
    assert site.file_calls == [FILE]


@pytest.mark.parametrize("header", ["range", "if-none-match"])
@in_event_loop
async def test_a_request_for_less_than_the_whole_file_goes_to_django(header):
    site = FakeSite()
    await site.request(FILE)
    assert (await site.request(FILE, headers={header: "x"})).status == 206


@in_event_loop
async def test_only_the_files_in_recent_use_are_kept():
    site = FakeSite()
    for number in [*range(300), 0]:
        await site.request(f"/static/{number}.hash.css")
        await site.request(FILE)
    assert site.file_calls.count(FILE) == 1
    assert site.file_calls.count("/static/0.hash.css") == 2
