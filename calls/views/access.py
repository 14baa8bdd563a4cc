"""The shared decorators, for pages that only a radio session has."""

from functools import partial

from sessions_app.views import access

public_page = partial(access.public_page, mode="radio")
host_page = partial(access.host_page, mode="radio")
player_page = partial(access.player_page, mode="radio")
