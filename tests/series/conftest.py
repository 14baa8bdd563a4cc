from datetime import UTC, datetime

import pytest
import time_machine


@pytest.fixture
def clock():
    """Stopped at noon in Chicago on Wednesday 3 March 2027. The clocks change on the 14th."""
    with time_machine.travel(datetime(2027, 3, 3, 18, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def cohost(django_user_model):
    return django_user_model.objects.create_user("helper", display_name="Helper")
