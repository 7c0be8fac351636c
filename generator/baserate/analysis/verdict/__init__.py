"""From the figures to comparisons, the verdict's code and the warnings' codes."""
