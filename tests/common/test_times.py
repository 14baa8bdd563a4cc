from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from common.times import believable, format_time


@pytest.mark.parametrize(
    ("zone", "ending"),
    [
        ("UTC", "12:00 UTC"),
        ("America/Chicago", "06:00 CST"),
        ("America/Sao_Paulo", "09:00 Sao Paulo (UTC-3)"),
        ("America/Argentina/Buenos_Aires", "09:00 Buenos Aires (UTC-3)"),
        ("Asia/Kathmandu", "17:45 Kathmandu (UTC+5:45)"),
        ("Etc/GMT+3", "09:00 UTC-3"),
    ],
)
def test_every_zone_is_named(zone, ending):
    noon = datetime(2031, 1, 10, 12, tzinfo=UTC)
    assert format_time(noon, ZoneInfo(zone)) == f"Fri 10 Jan 2031, {ending}"


@pytest.mark.parametrize(("minutes", "believed"), [(-9000, -9000), (10, 10), (11, 11), (12, 0)])
def test_a_time_further_ahead_than_the_code_sets_it_counts_as_now(minutes, believed):
    now, minute = datetime(2031, 1, 10, 12, tzinfo=UTC), timedelta(minutes=1)
    assert believable(now + minutes * minute, now, ahead=10 * minute) == now + believed * minute
