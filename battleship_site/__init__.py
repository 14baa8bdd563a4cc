"""Settings, URLs, the server and the `battleship` command."""

__version__ = "1.0.0"
