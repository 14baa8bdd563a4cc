"""Helpers for requests, forms and downloads."""
