"""What `battleship serve` runs: gunicorn, the long-poll front and the background jobs."""
