"""The thin ASGI layer between gunicorn and Django.

It holds up-to-date polls until the feed moves, and keeps slow clients away from Django's threads.
It knows no rules: every page, and the feed itself, is an ordinary Django view.
"""
