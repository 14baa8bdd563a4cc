"""A real site on loopback, and ways to drive it, for the tests, benchmarks and other tools."""
