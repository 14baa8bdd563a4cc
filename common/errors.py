class Refused(Exception):
    """An action that the rules do not allow. Its text is a sentence for the person who tried."""
