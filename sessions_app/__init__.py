"""What both games share: sessions, seats, the roster, the log and the feed."""
