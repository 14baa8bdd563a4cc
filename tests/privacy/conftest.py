from datetime import UTC, datetime

import pytest
from django.forms import Select


@pytest.fixture
def still_clock(time_machine):
    time_machine.move_to(datetime(2030, 5, 17, 19, tzinfo=UTC), tick=False)


@pytest.fixture(autouse=True)
def _no_template_contexts(monkeypatch):
    """Django's test client would copy the context of every template, and no walk reads them."""
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *_, **__: None)


@pytest.fixture(autouse=True)
def _few_time_zones(monkeypatch):
    """Drawing the list of all 600 would take a third of a walk's time."""
    every_option = Select.optgroups

    def some_options(widget, name, value, attrs=None):
        if name.endswith("time_zone"):
            widget.choices = [("UTC", "UTC")]
        return every_option(widget, name, value, attrs)

    monkeypatch.setattr(Select, "optgroups", some_options)
