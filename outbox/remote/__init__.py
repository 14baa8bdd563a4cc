"""Requests to the services: the guarded connection, and one module for each kind."""
