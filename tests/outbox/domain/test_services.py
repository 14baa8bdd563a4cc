from contextlib import nullcontext

import httpx
import pytest

from common.errors import Refused
from outbox.domain.services.discord import Discord
from outbox.domain.services.discourse import Discourse


@pytest.mark.parametrize(
    ("path", "is_one"),
    [
        ("/api/webhooks/1/token", True),
        ("/api/v10/webhooks/1/to-ken_/?thread_id=5", True),
        ("/proxy/api/webhooks/1/token", True),
        ("/api/webhooks/1", False),
        ("/api/webhooks/1/token/slack", False),
        ("/channels/1/2", False),
    ],
)
def test_a_discord_webhook_is_known_by_its_path_alone(path, is_one):
    address = f"https://proxy.example{path}"
    with nullcontext() if is_one else pytest.raises(Refused, match="Copy Webhook URL"):
        assert Discord.clean_address(httpx.URL(address)) == address


@pytest.mark.parametrize(
    "path",
    ["salvo/42", "salvo/42/7?u=ada", "42", "42/7", "-/42/", "2027-salvo/42.json", "%C3%BC/42"],
)
@pytest.mark.parametrize("forum", ["https://forum.example", "https://club.example:8443/talk"])
def test_a_topic_is_found_in_any_of_its_addresses(forum, path):
    assert Discourse.clean_address(httpx.URL(f"{forum}/t/{path}")) == f"{forum}/t/42"
