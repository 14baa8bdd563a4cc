"""How long the outbox waits for things."""

from datetime import timedelta

# The most that one request may take, from looking up the name to the end of the answer.
REQUEST_LIMIT = timedelta(seconds=15)
# A worker's lease is renewed before each request. If the worker is killed, another takes over
# when the lease runs out.
LEASE = 2 * REQUEST_LIMIT
GIVE_UP_AFTER = timedelta(days=1)
# A post to a destination, such as Discord.
REMIND_BEFORE_START = timedelta(hours=1)
# A notification on a player's phone. Its wording says "ten minutes".
PUSH_BEFORE_START = timedelta(minutes=10)
# A notification of something that happened longer ago than this would be late.
NEWS_LASTS = timedelta(days=1)
MOST_BEFORE_DEADLINE = timedelta(hours=12)
# Only a service that has turned a request down can ask for a longer pause than this.
LONGEST_PAUSE = timedelta(minutes=5)


def back_off(failures: int) -> timedelta:
    """The wait after this many failures in a row: a second, and then twice as long each time."""
    return min(timedelta(seconds=2 ** min(failures - 1, 16)), LONGEST_PAUSE)


def remind_before_deadline(round_length: timedelta) -> timedelta:
    return min(round_length / 4, MOST_BEFORE_DEADLINE)


def asked_wait(*stated: object) -> timedelta | None:
    """The longest of the waits that an answer states in seconds. Anything else is ignored."""
    waits = []
    for value in stated:
        try:
            seconds = float(str(value))
        except ValueError:
            continue
        if seconds >= 0:
            waits.append(timedelta(seconds=min(seconds, GIVE_UP_AFTER.total_seconds())))
    return max(waits, default=None)
