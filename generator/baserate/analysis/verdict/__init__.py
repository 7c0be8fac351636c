"""From the figures to comparisons, a verdict and warnings, in words."""
