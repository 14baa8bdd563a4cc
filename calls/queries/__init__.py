"""Reads. `Position` holds the whole game, and the other modules take what a viewer may see."""
