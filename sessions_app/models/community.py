"""Whose site this is, and the rules that it adds (R16)."""

from django.conf import settings
from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext as _

# Raise this when the built-in rules change: each entry stores the version that it accepted.
GAME_RULES_VERSION = 2

_COLUMNS = ["id", "name", "independence", "tryouts"]

# Release 1.0.0 stored its default whenever the admin saved the community's name.
_FORMER_DEFAULT = (
    "This community is independent and run by its members. Poclink, Meta, Bluehost, Google, "
    "radio makers and mobile carriers have no part in the game and judge no result."
)


def default_independence() -> str:
    return _(
        "This community is independent and run by its members. Poclink, Meta, Bluehost, Google, "
        "radio makers and mobile carriers do not sponsor, endorse or administer this game, are "
        "not associated with it, and have no part in judging or verifying its results."
    )


class Community(models.Model):
    """One row at most. Without it, the defaults apply."""

    name = models.CharField(max_length=80, default="Ask The World")
    independence = models.TextField(
        max_length=1000, blank=True, help_text="The admin's own words. Empty for the default."
    )
    tryouts = models.BooleanField(
        "Play now",
        default=True,
        help_text="Lets any visitor play a private try-out against the computer, from the home "
        "page. Those in play go on when this is switched off.",
    )

    class Meta:
        verbose_name_plural = "community"

    def __str__(self) -> str:
        return self.name

    @property
    def disclaimer(self) -> str:
        """The admin's own words as they were written, or the default in the reader's language."""
        is_default = self.independence in ("", _FORMER_DEFAULT)
        return default_independence() if is_default else self.independence

    @classmethod
    def load(cls) -> "Community":
        """Every page's footer reads it. Through the ORM, a board took 5.6 ms, not 5.2."""
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {', '.join(_COLUMNS)} FROM sessions_app_community ORDER BY id")
            row = cursor.fetchone()
        return cls.from_db(connection.alias, _COLUMNS, row) if row else cls()


class CommunityRules(models.Model):
    """One published version of the community's own rules. A change is a new version."""

    version = models.PositiveIntegerField(unique=True, editable=False)
    text = models.TextField(max_length=10_000)
    published_at = models.DateTimeField(default=timezone.now, editable=False)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", editable=False
    )

    class Meta:
        ordering = ["-version"]
        verbose_name = verbose_name_plural = "community rules"

    def __str__(self) -> str:
        return f"Version {self.version}"

    @classmethod
    def current_version(cls) -> int:
        """0 until some are published."""
        return cls.objects.values_list("version", flat=True).first() or 0
