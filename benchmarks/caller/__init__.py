"""The logical caller's benchmark: `python -m benchmarks.caller`."""
