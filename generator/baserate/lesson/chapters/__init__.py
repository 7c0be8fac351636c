"""The seven chapters, and what their pages share."""
