"""Django admin for accounts. Importing a module registers its pages."""

from accounts.admin import hosts, invitations

__all__ = ["hosts", "invitations"]
