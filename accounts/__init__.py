"""Hosts: their accounts, invitations and sign-in."""
