"""The checks of tests/privacy, applied to everything that is delivered."""

import re
from types import SimpleNamespace

import pytest
from django.http import HttpResponse
from django.utils import timezone

from outbox.domain import news
from outbox.domain.news import Topic
from outbox.models import Destination
from tests.outbox.support import add, deliver
from tests.privacy.checks import Secrets
from tests.privacy.scenes import Scene

pytestmark = pytest.mark.django_db


@pytest.fixture
def stand_ins(discord, discourse, bot):
    return discord, discourse, bot


def scene_for(kind, stand_ins):
    scene = Scene(kind)
    # The scene's own destinations have made-up addresses.
    Destination.objects.all().delete()
    for each in stand_ins:
        add(scene.session, each, *Topic.values)
    return scene


def delivered(scene, stage, stand_ins, clock, caplog, twin=False):
    """Every body that is sent up to that stage, and the leaks in them."""
    with scene.at(stage, twin=twin):
        secrets = Secrets(scene)
        # Late enough for a round's reminder.
        clock.shift(40 * 3600)
        while Destination.objects.filter(deliveries__state="waiting").exists() or deliver():
            clock.shift(60)
            deliver()
        assert not Destination.objects.filter(deliveries__state="failed").exists()
    sent = [(post.text, post.picture) for each in stand_ins for post in each.posts]
    bodies = b"".join(request.body for each in stand_ins for request in each.requests)
    visit = SimpleNamespace(
        request=SimpleNamespace(role="stranger", route="delivery", path=""),
        response=HttpResponse(),
        body=bodies.decode(errors="replace"),
        log=caplog.text,
    )
    return sent, list(secrets.leaked(visit))


@pytest.mark.parametrize("stage", ["playing", pytest.param("closed", marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["radio", "short", "salvo"])
def test_no_secret_is_sent_and_nothing_depends_on_what_is_hidden(
    kind, stage, stand_ins, clock, caplog
):
    scene, start, twins = scene_for(kind, stand_ins), timezone.now(), []
    for twin in (False, True):
        clock.move_to(start)
        for each in stand_ins:
            each.forget()
        sent, leaks = delivered(scene, stage, stand_ins, clock, caplog, twin)
        assert leaks == []
        # The closing fingerprint is a hash of the record, which by then is public.
        twins.append([(re.sub(r"[0-9a-f]{64}", "", text), picture) for text, picture in sent])
    assert len(twins[0]) > 15
    assert twins[0] == twins[1]


def test_a_planted_leak_is_found(stand_ins, clock, caplog, monkeypatch):
    monkeypatch.setattr(news, "sentence_of", lambda row: f"{row.text} {row.private_note}")
    _, leaks = delivered(scene_for("salvo", stand_ins), "finished", stand_ins, clock, caplog)
    assert leaks == ["gave away a private reason"]
