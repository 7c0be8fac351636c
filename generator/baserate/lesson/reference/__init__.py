"""The questions, and the published results that we reproduce."""
