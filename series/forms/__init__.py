"""Forms: what hosts type, read and checked."""
