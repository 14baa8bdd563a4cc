"""Every write: what hosts do to destinations, and what a worker queues and records."""
