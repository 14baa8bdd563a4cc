from django.contrib.auth.hashers import PBKDF2PasswordHasher


class QuickHasher(PBKDF2PasswordHasher):
    """Writes hashes that cost nothing, in the real format. It reads real ones, and leaves them."""

    iterations = 1

    def must_update(self, encoded):
        return False
