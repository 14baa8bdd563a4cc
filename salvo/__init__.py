"""Salvo: the moderated forum game on one shared ocean."""
