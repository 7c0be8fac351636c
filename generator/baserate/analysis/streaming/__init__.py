"""The cases, read once and then counted in passes over blocks."""
