"""Each model's threshold, and what it does in a period."""
