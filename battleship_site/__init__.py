"""Settings, URLs, the server and the `battleship` command."""

__version__ = "2.0.0"
