"""What `battleship serve` runs: gunicorn, the front that stands before Django, and the jobs.

The front knows no rules of the games. Every page, and the feed itself, is a Django view.
"""
