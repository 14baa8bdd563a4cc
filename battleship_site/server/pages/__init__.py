"""Every request that is not a held poll: reading its body, and giving it a turn in Django."""
