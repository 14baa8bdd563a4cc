"""Settings, URLs, the server and the `battleship` command."""

__version__ = "1.1.0"
