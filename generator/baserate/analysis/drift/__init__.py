"""Each period's own counts, and whether they drift."""
