import pytest
from django.core.handlers.wsgi import WSGIRequest

from battleship_site.server.bodies import BodyBuffer
from tests.support.front import BODY_LIMIT, FakeSite, in_event_loop, until


@in_event_loop
async def test_django_gets_a_body_whole_even_without_a_declared_length():
    post = FakeSite().request("/join/", method="POST", body=b"name=", more=True)
    post.write(b"Ada")
    reply = await post
    assert (reply.body, reply.headers["content-length"]) == (b"name=Ada", "8")


@in_event_loop
async def test_half_sent_bodies_occupy_no_thread():
    site = FakeSite()
    halves = [site.request("/join/", method="POST", body=b"na", more=True) for _ in range(200)]
    assert (await site.request("/")).body == b"page"
    assert not any(half.sent for half in halves)


@in_event_loop
async def test_a_body_at_the_limit_is_accepted():
    body = b"x" * BODY_LIMIT
    assert (await FakeSite().request("/", method="POST", body=body)).body == body


@pytest.mark.parametrize(
    ("headers", "body"),
    [({"content-length": str(BODY_LIMIT + 1)}, b""), ({}, b"x" * (BODY_LIMIT + 1))],
    ids=["declared", "chunked"],
)
@in_event_loop
async def test_a_large_body_is_refused_before_it_ends_and_may_then_end(headers, body):
    post = FakeSite().request("/", method="POST", headers=headers, body=body, more=True)
    await until(lambda: len(post.sent) == 2)
    assert not post.task.done()
    post.write(b"the rest")
    reply = await post
    assert (reply.status, reply.headers["connection"]) == (413, "close")


@in_event_loop
async def test_a_body_that_never_ends_is_refused():
    site = FakeSite()
    site.front._bodies = BodyBuffer(BODY_LIMIT, seconds=0.01)
    reply = await site.request("/", method="POST", body=b"na", more=True)
    assert reply.status == 408
    assert not site.page_calls


@in_event_loop
async def test_half_a_form_is_never_acted_on():
    site = FakeSite()
    post = site.request("/", method="POST", body=b"coordinate=E1", more=True)
    post.leave()
    assert await post is None
    assert not site.page_calls


@in_event_loop
async def test_uploads_share_a_budget_that_small_forms_do_not_need():
    site = FakeSite()
    site.front._bodies = BodyBuffer(BODY_LIMIT, budget_bytes=BODY_LIMIT)
    upload = {"method": "POST", "body": b"x" * BODY_LIMIT}
    first = site.request("/", **upload, more=True)
    second = site.request("/", **upload, more=True)
    second.leave()
    assert (await second).status == 503
    assert (await site.request("/", method="POST", body=b"coordinate=E4")).status == 200
    first.leave()
    await first
    for _ in range(3):
        assert (await site.request("/", **upload)).status == 200


@in_event_loop
async def test_head_gets_no_body():
    assert (await FakeSite().request("/", method="HEAD")).body == b""


@in_event_loop
async def test_a_query_may_hold_raw_utf8():
    site = FakeSite()
    await site.request("/?name=Zoë&code=a%20b")
    assert WSGIRequest(site.page_calls[0]).GET.dict() == {"name": "Zoë", "code": "a b"}


@in_event_loop
async def test_a_header_with_underscores_cannot_pass_for_the_proxys():
    site = FakeSite()
    await site.request("/", headers={"x-forwarded-for": "proxy's", "x_forwarded_for": "forged"})
    assert site.page_calls[0]["HTTP_X_FORWARDED_FOR"] == "proxy's"
