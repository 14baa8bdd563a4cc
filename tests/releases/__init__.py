"""Sites as each release left them, kept in tests/data/releases for later releases to open."""
