"""`battleship install`: putting a site on a server or on shared hosting. It needs no settings."""
