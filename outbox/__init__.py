"""Delivery of public events to Discord, Discourse and webhooks."""
