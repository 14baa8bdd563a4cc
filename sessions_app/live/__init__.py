"""How open pages keep up: the revision, the feed that tells of it, and the pages kept under it."""
