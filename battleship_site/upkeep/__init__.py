"""What lets a site be left alone: its health check, its status page, and care of its database."""
