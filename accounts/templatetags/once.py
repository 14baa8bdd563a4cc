import secrets

from django import template
from django.utils.html import format_html

from accounts.once import FIELD

register = template.Library()


@register.simple_tag
def once() -> str:
    """Put this in a form, and sending the form twice makes one change. See `accounts.once`."""
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, secrets.token_hex(16))
