"""A session in forms that travel: words to paste, a QR code, a calendar file."""
