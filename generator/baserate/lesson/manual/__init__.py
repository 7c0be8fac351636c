"""What the manual's pages compute."""
