"""What is sent to a chat or a forum is in the session's language, whoever caused it."""

import pytest

from outbox.domain.news import Topic
from outbox.models import Destination
from tests.languages.test_made_up_language import assert_no_english, greek_scene
from tests.outbox.conftest import _only_loopback, clock, discord, discourse, local_network  # noqa: F401
from tests.outbox.support import add, deliver
from tests.privacy.scenes import KINDS

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("made_up")]


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_sent_in_english(kind, discord, discourse, clock):  # noqa: F811
    scene = greek_scene(kind)
    # The scene's own destinations have made-up addresses.
    Destination.objects.all().delete()
    add(scene.session, discord, *Topic.values)
    add(scene.series, discourse, *Topic.values)
    for stage in ("paused", "closed"):
        with scene.at(stage):
            while deliver() or Destination.objects.filter(deliveries__state="waiting").exists():
                clock.shift(60)
    assert min(len(discord.posts), len(discourse.posts)) > 5
    texts = [
        line for each in (discord, discourse) for p in each.posts for line in p.text.split("\n")
    ]
    assert_no_english((kind, text) for text in texts)
