"""The community's name, its statement of independence and its own rules (R16)."""

from django.db import IntegrityError, transaction

from accounts.models import User
from sessions_app.models import Community, CommunityRules
from sessions_app.models.community import default_independence


def describe_community(name: str, independence: str, *, tryouts: bool = True) -> Community:
    # The default is not stored, so that each reader goes on getting it in their own language.
    if independence == default_independence():
        independence = ""
    # A fixed key keeps it to one row, even when two admins save the first one together.
    values = {"name": name, "independence": independence, "tryouts": tryouts}
    return Community.objects.update_or_create(pk=Community.load().pk or 1, defaults=values)[0]


def publish_rules(by: User, text: str) -> CommunityRules:
    """Make `text` the current version, unless it already is."""
    while True:
        current = CommunityRules.objects.first()
        if current and current.text == text:
            return current
        version = current.version + 1 if current else 1
        try:
            with transaction.atomic():
                return CommunityRules.objects.create(version=version, text=text, published_by=by)
        except IntegrityError:
            # Unless another admin has just taken that number, trying again would not help.
            if CommunityRules.current_version() < version:
                raise
