"""Every change to hosts and invitations.

Passwords are hashed before a transaction begins: hashing is slow on purpose, and on SQLite a
transaction delays every call in every game.
"""

from accounts.services.hosts import (
    PASSWORD_LINK_SPENT,
    change_password,
    is_password_token,
    password_path,
    rename_host,
    reset_password,
)
from accounts.services.invitations import (
    LinkSpent,
    accept_invitation,
    check_invitation,
    create_first_admin,
    invite_host,
    revoke_invitations,
    setup_path,
)

__all__ = [
    "PASSWORD_LINK_SPENT",
    "LinkSpent",
    "accept_invitation",
    "change_password",
    "check_invitation",
    "create_first_admin",
    "invite_host",
    "is_password_token",
    "password_path",
    "rename_host",
    "reset_password",
    "revoke_invitations",
    "setup_path",
]
