"""The pages for teachers."""
