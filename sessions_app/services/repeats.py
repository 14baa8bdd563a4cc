"""Telling a request that is sent again from one for the next move."""

from django.utils.translation import gettext as _

from common.errors import Refused


def require_hidden_fields(*values: str) -> None:
    """Without them, a request that is sent again could not be told from one for the next move."""
    if not all(values):
        raise Refused(
            _(
                "That request lacks the hidden fields of its form, so nothing was changed. Load "
                "the form, and send it again."
            )
        )
