"""Settings, URLs, the server and the `battleship` command."""
