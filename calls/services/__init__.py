"""The radio game's writers."""
