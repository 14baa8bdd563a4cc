from datetime import UTC, datetime

import pytest

from sessions_app.forms import settings as settings_forms


@pytest.fixture
def still_clock(time_machine):
    time_machine.move_to(datetime(2030, 5, 17, 19, tzinfo=UTC), tick=False)


@pytest.fixture(autouse=True)
def _few_time_zones(monkeypatch):
    """Drawing the list of all 600 would take a third of a walk's time."""
    monkeypatch.setattr(settings_forms, "available_timezones", lambda: {"Europe/Oslo"})
    settings_forms._zone_choices.cache_clear()
    yield
    settings_forms._zone_choices.cache_clear()
