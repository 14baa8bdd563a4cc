import re

import pytest

from salvo.models import Orders
from sessions_app.domain import lifecycle
from tests.support.salvo import (
    closed_salvo,
    locked_salvo,
    publish_round,
    send,
    ship_cells,
    sink,
    undo_round,
    words,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host)


class TestAdmin:
    MODELS = ("round", "publication", "orders", "elimination", "retraction")

    def pages(self, admin_client):
        texts = []
        for model in self.MODELS:
            listing = admin_client.get(f"/admin/salvo/{model}/")
            links = re.findall(rf'href="(/admin/salvo/{model}/\d+/change/)"', listing.text)
            assert links
            texts += [words(listing), words(admin_client.get(links[0]))]
        return " ".join(texts)

    def test_ships_and_shooters_show_only_after_the_close(self, game, host, admin_client):
        ship = ", ".join(ship_cells(game, 2)[:3])
        undo_round(sink(game, 2), "Again.")
        publish_round(game)
        send(game, 1, ["K13", "K14"])
        running = self.pages(admin_client)
        assert "Eliminated: Bo" in running
        assert ship not in running
        assert "K13, K14" not in running
        lifecycle.cancel(game, host, "Enough.")
        assert f"{ship}: sunk in round 1 by Ada" in self.pages(admin_client)

    def test_it_is_read_only(self, host, admin_client):
        closed_salvo(host)
        row = Orders.objects.first()
        for action in ("change", "delete"):
            assert admin_client.post(f"/admin/salvo/orders/{row.pk}/{action}/").status_code == 403
